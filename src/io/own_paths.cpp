// Python hands an asset's path to a table through a placeholder, a variable and nested calls.

#include "io/own_paths.h"

#include <algorithm>

namespace tenrill::io {
namespace {

std::string shared_name_in(const proto::NodeDef& node) {
  const auto found = node.attr.find("shared_name");
  return found == node.attr.end() ? "" : found->second.s.value_or("");
}

std::string_view without_output_zero(std::string_view tensor) {
  return tensor.ends_with(":0") ? tensor.substr(0, tensor.size() - 2) : tensor;
}

bool calls_directly(const proto::NodeDef& node, std::string_view function) {
  if (node.op == function) return true;
  const auto callee = node.attr.find("f");
  return (node.op == "PartitionedCall" || node.op == "StatefulPartitionedCall") &&
         callee != node.attr.end() && callee->second.func.size() == 1 &&
         callee->second.func[0].name == function && callee->second.func[0].attr.empty();
}

}  // namespace

OwnPaths::OwnPaths(const GraphMap& graph, std::span<const std::string> fed) : graph_(&graph) {
  for (const std::string& tensor : fed) fed_.insert(without_output_zero(tensor));
  for (const auto& [scope, node] : graph.places()) {
    if (node->op == "VarHandleOp") ++variables_named_[shared_name_in(*node)];
    if (scope != nullptr) continue;
    for (const std::string& input : node->input) {
      if (!input.starts_with('^')) consumers_.emplace(proto::source_node(input), node);
    }
  }
}

bool OwnPaths::holds_one(GraphMap::Scope scope, std::string_view input, int depth) {
  constexpr int longest_way = 100;
  const auto [entry, is_new] = known_.try_emplace({scope, input}, false);
  if (is_new && depth < longest_way) entry->second = trace(scope, input, depth + 1);
  return entry->second;
}

bool OwnPaths::trace(GraphMap::Scope scope, std::string_view input, int depth) {
  if (scope == nullptr && fed_.contains(without_output_zero(input))) return true;
  const proto::NodeDef* node = graph_->find(scope, input);
  if (node == nullptr) return scope != nullptr && is_given_one(scope, input, depth);
  if (node->op == "VarHandleOp") return scope == nullptr && is_assigned_only_one(*node, depth);
  // In a function, a name with no output after it is an argument's, even if a node has it too.
  if (scope != nullptr && input.find(':') == input.npos) return false;
  return (node->op == "Identity" || node->op == "ReadVariableOp") && !node->input.empty() &&
         holds_one(scope, node->input[0], depth);
}

bool OwnPaths::is_given_one(GraphMap::Scope function, std::string_view argument, int depth) {
  const auto& arguments = function->signature.input_arg;
  const auto found = std::ranges::find(arguments, argument, &proto::ArgDef::name);
  const auto position = static_cast<std::size_t>(found - arguments.begin());
  // An argument that is a list would move those after it.
  const bool is_plain = std::ranges::all_of(arguments, [](const proto::ArgDef& each) {
    return each.number_attr.empty() && each.type_list_attr.empty();
  });
  return found != arguments.end() && is_plain &&
         std::ranges::all_of(graph_->users_of(function), [&](const GraphMap::Place& user) {
           return calls_directly(*user.node, function->signature.name) &&
                  position < user.node->input.size() &&
                  holds_one(user.scope, user.node->input[position], depth);
         });
}

bool OwnPaths::is_assigned_only_one(const proto::NodeDef& variable, int depth) {
  const std::string name = shared_name_in(variable);
  const auto [first, last] = consumers_.equal_range(variable.name);
  return !name.empty() && variables_named_[name] == 1 &&
         std::all_of(first, last, [&](const auto& consumer) {
           const proto::NodeDef& node = *consumer.second;
           return node.op == "ReadVariableOp" || node.op == "VarIsInitializedOp" ||
                  (node.op == "AssignVariableOp" && node.input.size() > 1 &&
                   holds_one(nullptr, node.input[1], depth));
         });
}

}  // namespace tenrill::io
