#pragma once

#include <vector>

#include "serve/optimizer/flatten.h"

namespace tenrill::optimizer {

/// Adds the nodes of a graph that touch variables and tables, or that can fail, and finds out which
/// resources they write.
class Effects {
 public:
  /// What the next node with an effect has to wait for.
  struct Order {
    Node* last_write = nullptr;
    std::vector<Node*> reads = {};
  };

  /// Takes every variable for a constant but those in `changing`.
  Effects(Flattened& result, const State& state, const Names& changing)
      : result_(result), state_(state), changing_(changing) {}

  /// The handle of a resource, or the value of a TensorFlow 1 variable.
  Value resource(const proto::NodeDef& definition);
  /// Adds a stateful op.
  Values add(Node node, Effect effect);
  /// Adds a node that runs functions, and whose outputs are given.
  Node& add_opaque(Node node, Effect effect, bool changes_state);

  Order order;

 private:
  Value frozen(const std::string& name);
  void wait(Node& node, Effect effect) const;
  void note(Node& node, Effect effect, bool changes_state);

  Flattened& result_;
  const State& state_;
  const Names& changing_;
  proto::Map<Value> handles_;
  proto::Map<Value> values_;
};

}  // namespace tenrill::optimizer
