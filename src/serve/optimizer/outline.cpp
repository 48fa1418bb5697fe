#include "serve/optimizer/outline.h"

#include <algorithm>
#include <unordered_set>

#include "core/op.h"
#include "core/tracer.h"
#include "serve/optimizer/dataflow.h"

namespace tenrill::optimizer {
namespace {

using proto::NodeDef;

bool starts_with_any(std::string_view op, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [op](std::string_view p) { return op.starts_with(p); });
}

bool has_reference(const std::vector<proto::ArgDef>& arguments) {
  return std::ranges::any_of(arguments, &proto::ArgDef::is_ref);
}

bool is_seeded(const NodeDef& node) {
  return std::ranges::any_of(node.attr, [](const auto& attribute) {
    return is_among(attribute.first, "seed seed2") && attribute.second.i.value_or(0) != 0;
  });
}

// Stateful ops that never wait for another op, and have no state but in variables and tables.
bool is_plain_stateful(const Op& op) {
  return op.effect <= Effect::checks || op.has_seed ||
         starts_with_any(op.def.name,
                         {"Assign", "ResourceApply", "ResourceSparseApply", "ResourceScatter",
                          "ResourceStridedSlice", "LookupTable", "InitializeTable", "Print"}) ||
         is_among(op.def.name,
                  "ReadFile RestoreV2 RestoreSlice Restore RngReadAndSkip Timestamp "
                  "DisableCopyOnRead");
}

}  // namespace

NodeIndex::NodeIndex(const std::vector<NodeDef>& nodes) {
  for (const NodeDef& node : nodes) {
    if (!by_name_.emplace(node.name, &node).second) fail("it has two nodes \"{}\"", node.name);
  }
}

const NodeDef* NodeIndex::find(std::string_view input) const {
  const auto found = by_name_.find(proto::source_node(input));
  return found == by_name_.end() ? nullptr : found->second;
}

NodeDefs NodeIndex::needed(std::span<const std::string> roots,
                           const std::function<bool(std::string_view)>& is_given) const {
  NodeDefs order;
  std::unordered_set<const NodeDef*> seen;
  std::vector<std::pair<const NodeDef*, std::size_t>> path;
  const auto enter = [&](std::string_view input) {
    const NodeDef* node = find(input);
    if (node != nullptr && !(is_given && is_given(input)) && seen.insert(node).second) {
      path.emplace_back(node, 0);
    }
  };
  for (const std::string& root : roots) {
    for (enter(root); !path.empty();) {
      const NodeDef& node = *path.back().first;
      const std::size_t next = path.back().second++;
      if (next < node.input.size()) {
        enter(node.input[next]);
      } else {
        order.push_back(&node);
        path.pop_back();
      }
    }
  }
  return order;
}

Outline::Outline(const proto::GraphDef& graph) : NodeIndex(graph.node), graph_(&graph) {
  if (!graph.library) return;
  for (const proto::FunctionDef& function : graph.library->function) {
    functions_[function.signature.name] = &function;
  }
}

const proto::FunctionDef* Outline::function(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

std::vector<const proto::FunctionDef*> Outline::functions_of(const NodeDefs& nodes) const {
  std::vector<const proto::FunctionDef*> all;
  std::unordered_set<const proto::FunctionDef*> seen;
  const auto note = [&](std::string_view name) {
    const proto::FunctionDef* callee = function(name);
    if (callee != nullptr && seen.insert(callee).second) all.push_back(callee);
  };
  const auto look_at = [&](const NodeDef& node) {
    note(node.op);
    for (const auto& [key, value] : node.attr) {
      for (const auto& named : value.list ? value.list->func : value.func) note(named.name);
    }
  };
  for (const NodeDef* node : nodes) look_at(*node);
  for (std::size_t done = 0; done < all.size();)
    std::ranges::for_each(all[done++]->node_def, look_at);
  return all;
}

NodeDefs Outline::with_callees(NodeDefs nodes) const {
  for (const proto::FunctionDef* callee : functions_of(nodes)) {
    for (const NodeDef& node : callee->node_def) nodes.push_back(&node);
  }
  return nodes;
}

proto::GraphDef Outline::extract(const NodeDefs& nodes) const {
  proto::GraphDef part;
  part.versions = graph_->versions;
  part.library.emplace();
  for (const proto::FunctionDef* callee : functions_of(nodes))
    part.library->function.push_back(*callee);
  for (const NodeDef* node : nodes) {
    NodeDef& copy = part.node.emplace_back(*node);
    copy.attr.erase("_class");  // it may name a node that is left out
  }
  return part;
}

std::vector<std::string> roots_of(const SignatureInfo& signature) {
  std::vector<std::string> roots;
  roots.reserve(signature.outputs.size() + signature.targets.size());
  for (const TensorInfo& output : signature.outputs) roots.push_back(output.graph_name);
  for (const std::string& target : signature.targets) roots.push_back('^' + target);
  return roots;
}

Attributes attributes_of(const NodeDef& node) {
  Attributes all;
  for (const auto& [name, value] : node.attr) {
    if (!name.starts_with('_') || name == "_kernel")
      all.emplace(name, AttributeAccess::make(value));
  }
  return all;
}

bool is_resource(const NodeDef& node) {
  return is_among(node.op,
                  "VarHandleOp VariableV2 Variable HashTableV2 MutableHashTableV2 "
                  "MutableHashTableOfTensorsV2");
}

bool changes_state(const NodeDef& node) {
  const Op* op = find_op(node.op);
  if (op == nullptr || is_resource(node)) return false;  // a function's nodes speak for it
  const auto takes_resource = [](const proto::ArgDef& argument) {
    return argument.type == DType::resource;
  };
  return has_reference(op->def.input_arg) ||
         (op->effect == Effect::writes && (std::ranges::any_of(op->def.input_arg, takes_resource) ||
                                           !is_plain_stateful(*op) || is_seeded(node)));
}

void require_understood(const NodeDef& node) {
  const Op* op = find_op(node.op);
  if (op == nullptr || is_resource(node)) return;
  if (is_among(node.op, "Switch RefSwitch Merge RefMerge Enter RefEnter _SwitchN")) {
    give_up("it has TensorFlow 1's control flow, at \"{}\"", node.name);
  }
  // A copy of the node, or a move to another session, would repeat its numbers.
  if (op->has_seed && is_seeded(node)) give_up("\"{}\" draws seeded random numbers", node.name);
  if (node.op.starts_with("Inplace") || (op->def.is_stateful && !is_plain_stateful(*op))) {
    give_up("it has the op {}, at \"{}\"", node.op, node.name);
  }
}

}  // namespace tenrill::optimizer
