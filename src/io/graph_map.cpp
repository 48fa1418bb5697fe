#include "io/graph_map.h"

#include "base/fail.h"

namespace tenrill::io {

GraphMap::GraphMap(const proto::GraphDef& graph) {
  add_nodes(nullptr, graph.node);
  if (!graph.library) return;
  for (const proto::FunctionDef& function : graph.library->function) {
    const auto [first, is_new] = functions_.emplace(function.signature.name, &function);
    if (is_new) {
      add_nodes(&function, function.node_def);
    } else if (proto::serialize(*first->second) != proto::serialize(function)) {
      fail("it has two functions \"{}\"", function.signature.name);
    }
  }
  for (const Place& place : places_) note_use(place, place.node->op, place.node->attr);
}

void GraphMap::add_nodes(Scope scope, const std::vector<proto::NodeDef>& nodes) {
  auto& by_name = nodes_[scope];
  for (const proto::NodeDef& node : nodes) {
    if (!by_name.emplace(node.name, &node).second) fail("it has two nodes \"{}\"", node.name);
    places_.push_back({scope, &node});
  }
}

// A function in an attribute has attributes too, which can name more.
void GraphMap::note_use(const Place& place, std::string_view name,
                        const proto::Map<proto::AttrValue>& attr) {
  if (const auto found = functions_.find(name); found != functions_.end()) {
    users_[found->second].push_back(place);
    callees_[place.node].push_back(found->second);
  }
  for (const auto& [key, value] : attr) {
    for (const auto& named : value.func) note_use(place, named.name, named.attr);
    if (!value.list) continue;
    for (const auto& named : value.list->func) note_use(place, named.name, named.attr);
  }
}

const proto::NodeDef* GraphMap::find(Scope scope, std::string_view input) const {
  const auto& by_name = nodes_.at(scope);
  const auto found = by_name.find(proto::source_node(input));
  return found == by_name.end() ? nullptr : found->second;
}

std::span<const GraphMap::Place> GraphMap::users_of(Scope function) const {
  const auto found = users_.find(function);
  return found == users_.end() ? std::span<const Place>() : found->second;
}

std::unordered_set<const proto::NodeDef*> GraphMap::reach(
    std::span<const std::string> roots) const {
  std::unordered_set<const proto::NodeDef*> reached;
  std::unordered_set<Scope> entered;
  std::vector<Place> pending;
  const auto visit = [&](Scope scope, const proto::NodeDef* node) {
    if (node != nullptr && reached.insert(node).second) pending.push_back({scope, node});
  };
  const auto enter = [&](Scope function) {
    if (!entered.insert(function).second) return;
    for (const proto::NodeDef& node : function->node_def) visit(function, &node);
  };
  for (const std::string& root : roots) visit(nullptr, find(nullptr, root));
  // TensorFlow may put such a function in the place of another.
  for (const auto& [name, function] : functions_) {
    if (function->attr.contains("api_implements")) enter(function);
  }
  while (!pending.empty()) {
    const auto [scope, node] = pending.back();
    pending.pop_back();
    for (const std::string& input : node->input) visit(scope, find(scope, input));
    if (const auto found = callees_.find(node); found != callees_.end()) {
      for (const Scope callee : found->second) enter(callee);
    }
  }
  return reached;
}

}  // namespace tenrill::io
