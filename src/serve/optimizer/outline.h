#pragma once

#include <tenrill/core/attribute.h>
#include <tenrill/serve/signature.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/fail.h"
#include "proto/graph.h"

// Finding one's way in a GraphDef as it was saved.
namespace tenrill::optimizer {

/// Gives up optimising, and says why. The model then runs as it was saved.
template <class... Args>
[[noreturn]] void give_up(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorCode::unimplemented, format, std::forward<Args>(args)...);
}

using NodeDefs = std::vector<const proto::NodeDef*>;

/// The nodes of a graph or of a function, by name.
class NodeIndex {
 public:
  explicit NodeIndex(const std::vector<proto::NodeDef>& nodes);

  /// The node that an input such as "^node" or "node:1" comes from; null if there is none.
  [[nodiscard]] const proto::NodeDef* find(std::string_view input) const;

  /// The nodes that `roots` need, each after those that it needs. The search stops at inputs for
  /// which `is_given` holds. In a cycle, the order is arbitrary.
  [[nodiscard]] NodeDefs needed(std::span<const std::string> roots,
                                const std::function<bool(std::string_view)>& is_given = {}) const;

 private:
  std::unordered_map<std::string_view, const proto::NodeDef*> by_name_;
};

/// A GraphDef with its nodes and functions at hand. The GraphDef outlives it.
class Outline : public NodeIndex {
 public:
  explicit Outline(const proto::GraphDef& graph);

  /// Null if the library has none of that name.
  [[nodiscard]] const proto::FunctionDef* function(std::string_view name) const;
  /// The functions that the nodes refer to, directly or not.
  [[nodiscard]] std::vector<const proto::FunctionDef*> functions_of(const NodeDefs& nodes) const;
  /// The nodes, and those of their functions.
  [[nodiscard]] NodeDefs with_callees(NodeDefs nodes) const;
  /// A graph of these nodes, with the functions that they need.
  [[nodiscard]] proto::GraphDef extract(const NodeDefs& nodes) const;

  [[nodiscard]] const proto::GraphDef& definition() const { return *graph_; }

 private:
  const proto::GraphDef* graph_;
  std::unordered_map<std::string_view, const proto::FunctionDef*> functions_;
};

/// The tensors and operations that a signature computes.
std::vector<std::string> roots_of(const SignatureInfo& signature);

/// A node's attributes, without the hints that refer to the graph around it.
Attributes attributes_of(const proto::NodeDef& node);

/// Whether a node makes a variable or a lookup table of a kind whose state can be read and set.
bool is_resource(const proto::NodeDef& node);

/// Whether an op changes a variable, a table or the like.
bool changes_state(const proto::NodeDef& node);

/// Gives up unless all that a node does is known, and does not depend on its place in the graph.
void require_understood(const proto::NodeDef& node);

}  // namespace tenrill::optimizer
