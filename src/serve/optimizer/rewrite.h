#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>

#include "serve/optimizer/dataflow.h"

// Rewrites of a whole Dataflow, which need to know who else uses a value.
namespace tenrill::optimizer {

/// One pass over the entries' nodes, inputs first.
class Rewriter {
 public:
  /// Gives what replaces a node's first output, if anything does.
  using Rule = std::function<std::optional<Value>(Rewriter&, Node&)>;

  Rewriter(Dataflow& dataflow, std::span<Entry> entries) : flow(dataflow), entries_(entries) {}

  /// Shows the rule each node that waits for nothing and whose other outputs are unused. Returns
  /// how many it replaced.
  std::size_t apply(const Rule& rule);

  /// The node that gives `value`, if it is one of `ops` and nothing else uses or orders it.
  [[nodiscard]] Node* sole(Value value, std::string_view ops) const;

  /// The nodes that were there when the pass began.
  [[nodiscard]] const std::vector<Node*>& nodes() const { return nodes_; }

  Dataflow& flow;

 private:
  std::span<Entry> entries_;
  std::vector<Node*> nodes_;
  std::unordered_map<const Node*, std::size_t> uses_;
};

/// The elements of a float32 constant; empty for anything else.
std::span<const float> floats_of(Value value);

/// Whether a node's data has its channels last.
bool has_channels_last(const Node& node);

/// Turns products with constant weights, in whatever form, into MatMul.
std::optional<Value> to_matmul(Rewriter& pass, Node& node);
/// Makes one MatMul of those that the steps of an unrolled loop apply to their inputs.
std::optional<Value> hoist_matmul(Rewriter& pass, Node& node);
/// Folds scaling, shifting and batch normalisation into the convolution or product before them.
std::optional<Value> fold_affine(Rewriter& pass, Node& node);

}  // namespace tenrill::optimizer
