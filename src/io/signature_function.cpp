#include "io/signature_function.h"

#include <tenrill/graph/graph.h>
#include <tenrill/ops/creation.h>
#include <tenrill/state/lookup_table.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "base/fail.h"
#include "base/natural_order.h"
#include "graph/access.h"
#include "graph/function_state.h"
#include "io/io_ops.h"
#include "io/model_file.h"
#include "io/restore.h"
#include "proto/object_graph.h"

namespace tenrill::io {
namespace {

const proto::SignatureDef& choose_signature(const proto::MetaGraphDef& graph,
                                            const std::string& wanted) {
  std::vector<std::string> names;
  for (const auto& [each, declared] : graph.signature_def) {
    if (!each.starts_with("__saved_model_")) names.push_back(each);
  }
  std::string name = wanted;
  if (name.empty()) name = names.size() == 1 ? names[0] : "serving_default";
  if (std::ranges::count(names, name) == 0)
    fail(ErrorCode::not_found, "no signature \"{}\". It has: {}.", name, quoted_list(names));
  return graph.signature_def.at(name);
}

// The chosen inputs or outputs, and their tensors in the graph.
struct SignatureEnds {
  SignatureEnds(const Graph& graph, const proto::Map<proto::TensorInfo>& declared,
                std::vector<std::string> names) {
    if (names.empty()) {
      for (const auto& [name, info] : declared) names.push_back(name);
      std::ranges::sort(names, natural_less);
    }
    for (const std::string& name : names) {
      const auto found = declared.find(name);
      if (found == declared.end())
        fail(ErrorCode::not_found, "no output \"{}\". It has: {}.", name, quoted_list(declared));
      const proto::TensorInfo& info = found->second;
      if (info.name.empty())
        fail(ErrorCode::unimplemented, "\"{}\" is sparse or ragged, which a layer cannot be", name);
      tensors.push_back(graph.tensor(info.name));
      specs.push_back(
          {name, tensors.back().dtype(),
           info.tensor_shape ? proto::to_shape(*info.tensor_shape) : tensors.back().shape()});
    }
  }

  std::vector<InputSpec> specs;
  std::vector<Tensor> tensors;
};

// Two models that meet in one trace must not have a function's name in common. Gives the prefix.
std::string rename_functions(proto::GraphDef& graph) {
  static std::atomic<std::uint64_t> loads = 0;
  std::string prefix = fmt::format("loaded{}", ++loads);
  if (!graph.library) return prefix;
  graph.library->unknown_fields.clear();  // Python's gradients, by the old names
  std::set<std::string> names;
  for (const proto::FunctionDef& function : graph.library->function)
    names.insert(function.signature.name);
  const auto rename = [&](std::string& name) {
    if (names.contains(name)) name.insert(0, prefix);
  };
  for_each_reference(graph.node, rename);
  for (proto::FunctionDef& function : graph.library->function) {
    rename(function.signature.name);
    for_each_reference(function.node_def, rename);
  }
  return prefix;
}

// The nodes that make the resources which the outputs need, in the order of their use.
std::vector<Operation> resources_for(const std::vector<Tensor>& outputs) {
  std::vector<Operation> resources;
  std::set<std::string> seen;
  std::vector<Tensor> stack(outputs.rbegin(), outputs.rend());
  while (!stack.empty()) {
    const Operation node = producer(stack.back());
    stack.pop_back();
    if (!seen.insert(node.name()).second) continue;
    if (node.type() == "VariableV2" || node.type() == "Variable") {
      fail(ErrorCode::unimplemented,
           "\"{}\" is a variable of TensorFlow 1. Model::load can still run the model.",
           node.name());
    }
    const std::vector<Tensor> inputs = node.inputs();
    stack.insert(stack.end(), inputs.rbegin(), inputs.rend());
    if (!inputs.empty() || node.output().dtype() != DType::resource) continue;
    if (node.type() != "VarHandleOp" && node.type().find("HashTable") == std::string::npos)
      fail(ErrorCode::unimplemented, "it uses a {}, which is no variable or table", node.type());
    resources.push_back(node);
  }
  return resources;
}

// What Python knows of the variables, by their nodes. A call's last inputs are its function's
// captures, whose objects say it.
proto::Map<proto::SavedVariable> described_variables(const proto::MetaGraphDef& meta_graph,
                                                     const proto::GraphDef& graph) {
  const auto objects = proto::parse<proto::SavedObjectGraph>(meta_graph.object_graph_def);
  proto::Map<proto::SavedVariable> described;
  for (const proto::NodeDef& node : graph.node) {
    const auto called = node.attr.find("f");
    if (called == node.attr.end() || called->second.func.empty()) continue;
    const auto function = objects.concrete_functions.find(called->second.func[0].name);
    if (function == objects.concrete_functions.end()) continue;
    const std::vector<std::int32_t>& bound = function->second.bound_inputs;
    for (std::size_t i = 1; i <= std::min(bound.size(), node.input.size()); ++i) {
      const auto id = static_cast<std::size_t>(bound[bound.size() - i]);
      if (id >= objects.nodes.size()) continue;
      if (const auto& variable = objects.nodes[id].variable)
        described[std::string(proto::source_node(node.input[node.input.size() - i]))] = *variable;
    }
  }
  return described;
}

State restored_values(proto::GraphDef graph, const std::vector<Operation>& resources,
                      const Restore& restore) {
  State state;
  for (const Operation& node : resources)
    state[node.name()].node = proto::parse<proto::NodeDef>(node.to_node_def());
  std::ranges::move(accessors(state).node, std::back_inserter(graph.node));
  const SessionState session(std::make_shared<GraphState>(proto::serialize(graph), graph),
                             {.device = "cpu"}, {.grappler = false, .is_final = true});
  run_restore(session, restore);
  if (!state.empty()) read_state(session, state);
  return state;
}

Tensor eager_table(const Resource& table) {
  const Tensor& keys = table.values.at(0);
  const Tensor& values = table.values.at(1);
  // Each lookup brings its own value for a missing key.
  const LookupTable made(keys.dtype(),
                         zeros(Shape::from_dims(values.shape().dims().subspan(1)), values.dtype()));
  made.insert(keys, values);
  return made.handle();
}

// Such a variable only hands the path over, and the function then takes that in its place.
bool holds_asset(const Operation& node, const Tensor& value, const Restore& restore) {
  const std::vector<Consumer> uses = consumers(node.output());
  return value.dtype() == DType::string && value.rank() == 0 &&
         std::ranges::count(restore.assets, std::filesystem::path(value.item<std::string>()),
                            &Asset::path) > 0 &&
         std::ranges::any_of(
             uses, [](const Consumer& use) { return use.operation.type() == "ReadVariableOp"; });
}

void require_no_hidden_state(const FunctionState& function) {
  for (const proto::NodeDef& node : function.definition().node_def) {
    if (node.op == "VarHandleOp" || node.op.find("HashTable") != std::string::npos)
      fail(ErrorCode::unimplemented, "one of its functions makes its own {}", node.op);
  }
  for (const auto& callee : function.callees()) require_no_hidden_state(*callee);
}

}  // namespace

SignatureFunction load_signature(const std::filesystem::path& folder,
                                 const std::vector<std::string>& tags, const std::string& signature,
                                 const std::vector<std::string>& outputs, bool refuses_io) {
  const ModelFile file = read_model_file(folder);
  if (!file.saved_model) fail("it is a frozen graph, which has no variables to train");
  const proto::MetaGraphDef& meta_graph = choose_graph(*file.saved_model, tags);
  const proto::SignatureDef& declared = choose_signature(meta_graph, signature);
  proto::GraphDef definition = parse_graph_def(meta_graph.graph_def);
  if (refuses_io) refuse_io(io_ops_in(definition, meta_graph));
  const Restore restore = restore_of(file.path.parent_path(), meta_graph, definition);
  const auto described = described_variables(meta_graph, definition);
  const std::string prefix = rename_functions(definition);
  const Graph graph;
  graph.import(proto::serialize(definition));

  const SignatureEnds taken(graph, declared.inputs, {});
  const SignatureEnds given(graph, declared.outputs, outputs);
  if (taken.specs.empty() || given.specs.empty()) fail("a layer needs inputs and outputs");
  const std::vector<Operation> resources = resources_for(given.tensors);
  const State state = restored_values(std::move(definition), resources, restore);
  std::vector<Tensor> arguments = taken.tensors;
  std::vector<Tensor> held;
  for (const Operation& node : resources) {
    const Resource& resource = state.at(node.name());
    const Tensor& value = resource.values.front();
    if (!resource.is_table() && holds_asset(node, value, restore)) {
      for (const auto& [reader, position] : consumers(node.output())) {
        if (reader.type() != "ReadVariableOp") continue;
        arguments.push_back(reader.output());
        held.push_back(asset(value.item<std::string>()));
      }
      continue;
    }
    arguments.push_back(node.output());
    const auto found = described.find(node.name());
    const bool is_described = found != described.end();
    held.push_back(resource.is_table()
                       ? eager_table(resource)
                       : Variable(value, {.trainable = !is_described || found->second.trainable,
                                          .name = is_described ? found->second.name : node.name(),
                                          .shape = node.attribute("shape").as<Shape>()})
                             .handle());
    TensorAccess::state(arguments.back()).variable = TensorAccess::state(held.back()).variable;
  }
  const Function function = Function::from_graph(prefix, arguments, given.tensors);
  require_no_hidden_state(*GraphAccess::state(function));
  return {taken.specs, given.specs, held, function};
}

}  // namespace tenrill::io
