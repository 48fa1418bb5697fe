#pragma once

#include <map>

#include "nn/layer_state.h"
#include "nn/node.h"

namespace tenrill::nn {

/// The calls that lead from some symbols to others.
class Wiring {
 public:
  /// Throws if an output needs an Input that is not among the inputs.
  Wiring(std::vector<Symbol> inputs, std::vector<Symbol> outputs);

  /// Each after those whose outputs it takes.
  [[nodiscard]] const std::vector<const Node*>& calls() const { return calls_; }
  /// The layers, inputs included, in Keras's order, which is that of their weights in its files.
  [[nodiscard]] std::vector<Layer> layers() const;
  /// The same, with the operations among them.
  [[nodiscard]] std::vector<Layer> steps() const;
  /// The inputs that go straight to a layer that takes their masks off.
  [[nodiscard]] std::vector<std::size_t> unmasked_inputs() const;
  /// The outputs for these inputs.
  [[nodiscard]] Tensors run(const Tensors& inputs) const;

 private:
  using Key = std::pair<const Node*, std::size_t>;

  static Key key_of(const Symbol& symbol);
  // How far each is from the outputs, and the nodes in the order in which Keras learns that.
  struct Depths {
    std::map<const Node*, std::size_t> nodes;
    std::map<const LayerState*, std::size_t> layers;
    std::vector<const Node*> order;
  };

  void visit(const Symbol& output, std::map<Key, std::size_t>& slots);
  [[nodiscard]] Depths depths() const;
  void order_as_keras();

  std::vector<Symbol> inputs_;
  std::vector<Symbol> outputs_;
  std::vector<const Node*> calls_;
  std::vector<const Node*> met_;  // as a walk from the outputs first meets them
  // A run keeps its tensors in slots: the inputs, and then each call's outputs.
  std::vector<std::vector<std::size_t>> argument_slots_;
  std::vector<std::size_t> first_slots_;  // of each call's outputs
  std::vector<std::size_t> order_;        // of the calls in a run
  std::vector<std::size_t> output_slots_;
  std::vector<std::size_t> uses_;
  bool masks_change_ = false;  // by calls, whose order then matters
};

/// A tensor with the dtype and the rank of the input that it is given for. Throws if it cannot be.
Tensor conformed(const Tensor& x, const Symbol& input);

}  // namespace tenrill::nn
