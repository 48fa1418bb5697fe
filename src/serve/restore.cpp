#include "serve/restore.h"

#include <tenrill/core/literal.h>

#include <algorithm>
#include <set>

#include "serve/optimizer/dataflow.h"

namespace tenrill {
namespace {

using optimizer::give_up;

void run_with_paths(const SessionState& session, std::string_view target,
                    const std::vector<io::Asset>& paths) {
  std::vector<Tensor> values(paths.size());
  std::vector<FedValue> feeds(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    values[i] = tensor(paths[i].path.string());
    feeds[i] = {session.graph().feed_point(session.graph().output(paths[i].tensor_name)),
                &values[i]};
  }
  const capi::Operation operation = session.graph().operation(proto::source_node(target));
  session.run(feeds, {}, {}, {&operation, 1}, {.timeout = std::chrono::milliseconds(0)});
}

void read_variables(const SessionState& session, const proto::SaverDef& saver,
                    const io::CheckpointPrefix& variables, std::vector<io::Asset> paths) {
  paths.push_back({saver.filename_tensor_name, variables.string()});
  try {
    run_with_paths(session, saver.restore_op_name, paths);
  } catch (const Error& error) {
    const bool blame_files = error.code() == ErrorCode::data_loss ||
                             error.code() == ErrorCode::out_of_range ||
                             error.code() == ErrorCode::not_found;
    if (!blame_files) throw;
    fail(ErrorCode::data_loss,
         "the files in variables/ are truncated, damaged or from another model: {}", error.what());
  }
}

// The optimiser tells resources apart by their nodes.
void require_distinct(const io::State& state) {
  std::set<std::string> names;
  for (const auto& [name, resource] : state) {
    const auto found = resource.node.attr.find("shared_name");
    std::string shared = found == resource.node.attr.end() ? "" : found->second.s.value_or("");
    if (shared.empty() && resource.node.op != "VarHandleOp") shared = name;
    if (shared == anonymous_resource || !names.insert(shared).second) {
      give_up("\"{}\" has no name of its own", name);
    }
    const std::vector<DType> dtypes = io::dtypes_of(resource);
    if (size_of(dtypes.back()) == 0 && dtypes.back() != DType::string) {
      give_up("\"{}\" holds a {}", name, to_string(dtypes.back()));
    }
  }
}

}  // namespace

// Its place has moved twice.
std::string init_op_of(const proto::MetaGraphDef& graph) {
  constexpr std::string_view key = "__saved_model_init_op";
  if (const auto found = graph.signature_def.find(key); found != graph.signature_def.end()) {
    const auto output = found->second.outputs.find(key);
    if (output != found->second.outputs.end()) return output->second.name;
  }
  for (const char* name : {"saved_model_main_op", "legacy_init_op"}) {
    const auto found = graph.collection_def.find(name);
    if (found != graph.collection_def.end() && !found->second.node_list.value.empty()) {
      return found->second.node_list.value[0];
    }
  }
  return "";
}

Restore restore_from_memory(io::SavedModelContents& contents) {
  Restore restore{.assign_op = "tenrill.restore", .init_op = "tenrill.init"};
  std::vector<proto::NodeDef>& nodes = contents.graph.node;
  std::vector<std::string> writers;
  for (const auto& [name, variable] : contents.state) {
    const std::string value = fmt::format("{}/{}", restore.assign_op, writers.size());
    nodes.push_back(
        io::make_node(value, "Placeholder", {}, {{"dtype", variable.values.at(0).dtype()}}));
    nodes.push_back(io::writer_of(variable, value + "/write", {value}));
    writers.push_back('^' + nodes.back().name);
    const auto asset = contents.assets.find(name);
    restore.values[value] =
        asset == contents.assets.end() ? variable.values[0] : tensor(asset->second.string());
  }
  nodes.push_back(io::make_node(restore.assign_op, "NoOp", writers));
  for (std::string& node : contents.initializers) node.insert(0, "^");
  nodes.push_back(io::make_node(restore.init_op, "NoOp", contents.initializers));
  return restore;
}

void run_restore(const SessionState& session, const Restore& restore, const Source& source) {
  if (!restore.assign_op.empty()) {
    std::vector<FedValue> feeds;
    for (const auto& [name, value] : restore.values)
      feeds.push_back({{session.graph().output(name), InputUse::keeps}, &value});
    const capi::Operation assign = session.graph().operation(restore.assign_op);
    session.run(feeds, {}, {}, {&assign, 1}, {.timeout = std::chrono::milliseconds(0)});
  }
  if (restore.variables) read_variables(session, restore.saver, *restore.variables, source.assets);
  if (restore.init_op.empty()) return;
  with_context("initialising its tables",
               [&] { run_with_paths(session, restore.init_op, source.assets); });
}

io::State restored_state(const optimizer::Outline& graph, const Restore& restore,
                         const Source& source) {
  if (!restore.variables && restore.init_op.empty()) return {};
  std::vector<std::string> roots{restore.init_op, restore.assign_op};
  if (restore.variables)
    roots.insert(roots.end(), {restore.saver.restore_op_name, restore.saver.filename_tensor_name});
  for (const io::Asset& asset : source.assets) roots.push_back(asset.tensor_name);
  const optimizer::NodeDefs nodes = graph.needed(roots);
  io::State state;
  for (const proto::NodeDef* node : graph.with_callees(nodes)) {
    optimizer::require_understood(*node);
    if (!optimizer::is_resource(*node)) continue;
    if (graph.find(node->name) != node) give_up("a function makes \"{}\"", node->name);
    state[node->name].node = *node;
    state[node->name].node.attr.erase("_class");
    state[node->name].node.device.clear();
  }
  require_distinct(state);

  proto::GraphDef part = graph.extract(nodes);
  std::ranges::move(io::accessors(state).node, std::back_inserter(part.node));
  const SessionState session(std::make_shared<GraphState>(proto::serialize(part), part),
                             source.options, {.grappler = false, .is_final = true});
  run_restore(session, restore, source);
  io::read_state(session, state);
  return state;
}

}  // namespace tenrill
