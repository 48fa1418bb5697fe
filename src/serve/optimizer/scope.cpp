#include "serve/optimizer/scope.h"

#include <algorithm>

#include "graph/graph_state.h"

namespace tenrill::optimizer {

std::size_t length_of(const proto::ArgDef& argument, const proto::NodeDef& node) {
  if (!is_list(argument)) return 1;
  const auto found = node.attr.find(argument.number_attr + argument.type_list_attr);
  if (found == node.attr.end()) give_up("\"{}\" leaves the length of a list open", node.name);
  const proto::AttrValue& value = found->second;
  return value.list ? value.list->type.size() : static_cast<std::size_t>(value.i.value_or(0));
}

std::string Scope::full_name(std::string_view input) const {
  if (input.starts_with('^')) input.remove_prefix(1);
  const bool is_short = function_ == nullptr && input.find(':') == input.npos;
  return std::string(input) + (is_short ? ":0" : "");
}

void Scope::give(std::string_view name, Value value) {
  if (!given_.emplace(full_name(name), value).second) give_up("\"{}\" is fed twice", name);
}

bool Scope::is_given(std::string_view input) const {
  if (!given_.contains(full_name(input))) return false;
  // A node that is fed still runs for those that wait for it, unless it is a placeholder.
  const proto::NodeDef* node = function_ == nullptr ? graph_.find(input) : nullptr;
  return !input.starts_with('^') || node == nullptr || node->op.starts_with("Placeholder");
}

void Scope::record(const proto::NodeDef& node, Outcome outcome) {
  nodes_.emplace(node.name, Recorded{&node, std::move(outcome)});
}

const Scope::Recorded& Scope::recorded(std::string_view input) const {
  const auto found = nodes_.find(proto::source_node(input));
  if (found == nodes_.end()) give_up("\"{}\" is missing, or part of a cycle", input);
  return found->second;
}

// "node:output" or "node:output:index".
Values Scope::find_in_function(std::string_view input) const {
  const auto& [node, outcome] = recorded(input);
  const proto::FunctionDef* callee = graph_.function(node->op);
  const proto::OpDef& op = callee != nullptr ? callee->signature : require_op(node->op).def;
  const std::string_view rest = input.substr(std::min(node->name.size() + 1, input.size()));
  const auto [name, index] = split_tensor_name(rest);
  std::span<const Value> values = outcome.values;
  for (const proto::ArgDef& output : op.output_arg) {
    const std::size_t length = length_of(output, *node);
    if (length > values.size()) break;
    if (output.name == name && rest == name) return {values.begin(), values.first(length).end()};
    if (output.name == name && std::cmp_less(index, length))
      return {values[static_cast<std::size_t>(index)]};
    values = values.subspan(length);
  }
  fail("it has no tensor \"{}\"", input);
}

Values Scope::find(std::string_view input) const {
  if (const auto fed = given_.find(full_name(input)); fed != given_.end()) return {fed->second};
  if (function_ != nullptr) return find_in_function(input);
  const Values& values = recorded(input).outcome.values;
  const auto index = static_cast<std::size_t>(split_tensor_name(input).second);
  if (index >= values.size()) fail("it has no tensor \"{}\"", input);
  return {values[index]};
}

const std::vector<Node*>& Scope::checks_of(std::string_view node) const {
  return recorded(node).outcome.checks;
}

Outcome Scope::inputs_of(const proto::NodeDef& node) const {
  Outcome all;
  for (const std::string& input : node.input) {
    if (!input.starts_with('^')) {
      std::ranges::copy(find(input), std::back_inserter(all.values));
    } else if (!is_given(input)) {
      std::ranges::copy_if(checks_of(input), std::back_inserter(all.checks),
                           [&](Node* check) { return std::ranges::count(all.checks, check) == 0; });
    }
  }
  return all;
}

}  // namespace tenrill::optimizer
