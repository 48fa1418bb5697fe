#pragma once

#include "serve/optimizer/rewrite.h"

// Rewrites that suit one runtime's kernels, and so are made at each load and never saved.
namespace tenrill::optimizer {

/// Makes one padded convolution of a Pad and a convolution.
std::optional<Value> absorb_padding(Rewriter& pass, Node& node);
/// Gives a convolution with few channels more of them, by treating neighbours in a row as one.
std::optional<Value> widen_convolution(Rewriter& pass, Node& node);
/// Pads, joins or shifts images that have few channels by whole rows.
std::optional<Value> lengthen_last_axis(Rewriter& pass, Node& node);
/// Gives a large convolution to oneDNN, with its bias and activation.
std::optional<Value> fuse_onednn(Rewriter& pass, Node& node);
/// Corrects the shape of such a convolution, whose kernel gives its input's for an empty batch.
std::optional<Value> allow_empty_batch(Rewriter& pass, Node& node);
/// Keeps a product from a kernel that would get it wrong.
std::optional<Value> take_detour(Rewriter& pass, Node& node);
/// Keeps a small product from oneDNN, which takes longer to start than it takes to compute.
std::optional<Value> keep_small_product_plain(Rewriter& pass, Node& node);

}  // namespace tenrill::optimizer
