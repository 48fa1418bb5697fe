#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "serve/optimizer/dataflow.h"
#include "serve/optimizer/outline.h"

namespace tenrill::optimizer {

/// What a saved node has become.
struct Outcome {
  Values values;
  std::vector<Node*> checks = {};  ///< The assertions that a control dependency on it stands for.
};

/// The tensors of the graph itself, or of one call of a function, under the names that its nodes
/// have for them.
class Scope {
 public:
  /// `function` is null for the graph itself.
  Scope(const Outline& graph, const proto::FunctionDef* function)
      : graph_(graph), function_(function) {}

  /// Makes a name, such as an argument's or "x:0", stand for a value.
  void give(std::string_view name, Value value);
  /// Whether an input needs no node to be computed.
  [[nodiscard]] bool is_given(std::string_view input) const;
  void record(const proto::NodeDef& node, Outcome outcome);

  /// The tensors that an input refers to.
  [[nodiscard]] Values find(std::string_view input) const;
  /// A node's inputs, and the assertions that it waits for.
  [[nodiscard]] Outcome inputs_of(const proto::NodeDef& node) const;
  [[nodiscard]] const std::vector<Node*>& checks_of(std::string_view node) const;

 private:
  struct Recorded {
    const proto::NodeDef* definition;
    Outcome outcome;
  };

  [[nodiscard]] std::string full_name(std::string_view input) const;
  [[nodiscard]] const Recorded& recorded(std::string_view input) const;
  [[nodiscard]] Values find_in_function(std::string_view input) const;

  const Outline& graph_;
  const proto::FunctionDef* function_;
  std::unordered_map<std::string, Value> given_;
  std::unordered_map<std::string_view, Recorded> nodes_;
};

/// How many tensors an argument of a node's op stands for.
std::size_t length_of(const proto::ArgDef& argument, const proto::NodeDef& node);

}  // namespace tenrill::optimizer
