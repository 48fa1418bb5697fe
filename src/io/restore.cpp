#include "io/restore.h"

#include <tenrill/core/literal.h>

#include <algorithm>

#include "base/fail.h"
#include "graph/endpoints.h"
#include "io/checkpoint.h"
#include "io/variable_shapes.h"

namespace tenrill::io {
namespace {

void run_with_paths(const SessionState& session, std::string_view target,
                    const std::vector<Asset>& paths) {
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

void read_variables(const SessionState& session, const Restore& restore,
                    const CheckpointPrefix& variables) {
  std::vector<Asset> paths = restore.assets;
  paths.push_back({restore.saver.filename_tensor_name, variables.string()});
  try {
    run_with_paths(session, restore.saver.restore_op_name, paths);
    require_saved_shapes(restore.object_graph, variables);
  } catch (const Error& error) {
    const bool blame_files = error.code() == ErrorCode::data_loss ||
                             error.code() == ErrorCode::out_of_range ||
                             error.code() == ErrorCode::not_found;
    if (!blame_files) throw;
    fail(ErrorCode::data_loss,
         "the files in variables/ are truncated, damaged or from another model: {}", error.what());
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

bool needs_checkpoint(const proto::MetaGraphDef& meta_graph, const proto::GraphDef& definition) {
  return !meta_graph.saver_def.restore_op_name.empty() &&
         std::ranges::any_of(definition.node, [](const proto::NodeDef& node) {
           return is_variable(node) || node.op.find("Mutable") != std::string::npos;
         });
}

Restore restore_of(const std::filesystem::path& folder, const proto::MetaGraphDef& graph,
                   const proto::GraphDef& definition) {
  Restore restore{.saver = graph.saver_def,
                  .object_graph = graph.object_graph_def,
                  .init_op = init_op_of(graph),
                  .assets = find_assets(folder, graph)};
  const bool has_saver = !graph.saver_def.restore_op_name.empty();
  if (needs_checkpoint(graph, definition) || (has_saver && has_variables(folder)))
    restore.variables = find_variables(folder);
  return restore;
}

Restore restore_from_memory(SavedModelContents& contents) {
  Restore restore{.assign_op = "tenrill.restore", .init_op = "tenrill.init"};
  std::vector<proto::NodeDef>& nodes = contents.graph.node;
  std::vector<std::string> writers;
  for (const auto& [name, variable] : contents.state) {
    const std::string writer = fmt::format("{}/{}", restore.assign_op, writers.size());
    const auto asset = contents.assets.find(name);
    std::vector<std::string> feeds;
    for (const Tensor& value : variable.values) {
      const std::string& feed = feeds.emplace_back(fmt::format("{}/{}", writer, feeds.size()));
      nodes.push_back(make_node(feed, "Placeholder", {}, {{"dtype", value.dtype()}}));
      restore.values[feed] =
          asset == contents.assets.end() ? value : tensor(asset->second.string());
    }
    nodes.push_back(writer_of(variable, writer, feeds));
    writers.push_back('^' + writer);
  }
  nodes.push_back(make_node(restore.assign_op, "NoOp", writers));
  for (std::string& node : contents.initializers) node.insert(0, "^");
  nodes.push_back(make_node(restore.init_op, "NoOp", contents.initializers));
  return restore;
}

void run_restore(const SessionState& session, const Restore& restore) {
  if (!restore.assign_op.empty()) {
    std::vector<FedValue> feeds;
    for (const auto& [name, value] : restore.values)
      feeds.push_back({{session.graph().output(name), InputUse::keeps}, &value});
    const capi::Operation assign = session.graph().operation(restore.assign_op);
    session.run(feeds, {}, {}, {&assign, 1}, {.timeout = std::chrono::milliseconds(0)});
  }
  if (restore.variables) read_variables(session, restore, CheckpointPrefix(*restore.variables));
  if (restore.init_op.empty()) return;
  with_context("initialising its tables",
               [&] { run_with_paths(session, restore.init_op, restore.assets); });
}

}  // namespace tenrill::io
