#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "proto/graph.h"

namespace tenrill::io {

/// The nodes of a graph and of its functions, and who calls whom. It assumes nothing of the graph,
/// which may be hostile, and which outlives it.
class GraphMap {
 public:
  /// The function that a node is in, or null for the graph itself.
  using Scope = const proto::FunctionDef*;

  struct Place {
    Scope scope;
    const proto::NodeDef* node;
  };

  /// Throws if a name stands for two nodes of one scope, or for two functions.
  explicit GraphMap(const proto::GraphDef& graph);

  [[nodiscard]] const std::vector<Place>& places() const { return places_; }

  /// The node that an input such as "node:1" comes from; null if there is none.
  [[nodiscard]] const proto::NodeDef* find(Scope scope, std::string_view input) const;

  /// The nodes that name a function in any way.
  [[nodiscard]] std::span<const Place> users_of(Scope function) const;

  /// Every node that may run when these of the graph's tensors and operations are asked for.
  [[nodiscard]] std::unordered_set<const proto::NodeDef*> reach(
      std::span<const std::string> roots) const;

 private:
  void add_nodes(Scope scope, const std::vector<proto::NodeDef>& nodes);
  void note_use(const Place& place, std::string_view name,
                const proto::Map<proto::AttrValue>& attr);

  std::vector<Place> places_;
  std::unordered_map<Scope, std::unordered_map<std::string_view, const proto::NodeDef*>> nodes_;
  std::unordered_map<std::string_view, Scope> functions_;
  std::unordered_map<Scope, std::vector<Place>> users_;
  std::unordered_map<const proto::NodeDef*, std::vector<Scope>> callees_;
};

}  // namespace tenrill::io
