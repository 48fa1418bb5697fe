// Kernels work along the last axis, and crawl if it is short.

#include <algorithm>

#include "serve/optimizer/kernels.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

constexpr double least_elements = 10'000;

// Axes after the last padded one become part of it.
std::optional<Value> pad_whole_rows(Dataflow& flow, const Node& pad) {
  std::optional<Ints> amounts = pad.inputs[1].ints();
  if (!amounts) return std::nullopt;
  Ints sizes(pad.inputs[0].shape().begin(), pad.inputs[0].shape().end());
  std::int64_t row = 1;
  while (sizes.size() > 1 && sizes.back() > 0 && amounts->back() == 0 && amounts->end()[-2] == 0) {
    row *= sizes.back();
    sizes.pop_back();
    amounts->resize(2 * sizes.size());
  }
  if (sizes.size() == pad.inputs[0].shape().rank() || sizes.back() <= 0) return std::nullopt;
  for (std::int64_t* each : {&sizes.back(), &amounts->back(), &amounts->end()[-2]}) *each *= row;
  const Shape rows = Shape::from_dims(sizes);
  if (!is_reshape_target(rows)) return std::nullopt;
  return flow.add(pad.name, "Pad",
                  {reshaped(flow, pad.name, pad.inputs[0], rows),
                   reshaped(flow, pad.name, flow.int32_vector(*amounts), {sizes.size(), 2})});
}

// Single channels are joined end to end and then transposed, not copied one number at a time.
std::optional<Value> join_by_transposing(Dataflow& flow, const Node& join) {
  const Shape& result = join.outputs[0].shape;
  const std::span<const Value> parts = std::span(join.inputs).first(join.inputs.size() - 1);
  const std::optional<Ints> axis = join.inputs.back().ints();
  const auto is_channel = [&](Value part) {
    return part.shape() == parts[0].shape() && part.shape().has_rank() && part.shape()[-1] == 1;
  };
  if (!axis || (axis->at(0) != -1 && axis->at(0) != std::ssize(result.dims()) - 1) ||
      !std::ranges::all_of(parts, is_channel)) {
    return std::nullopt;
  }
  Values flat;
  for (const Value part : parts) flat.push_back(reshaped(flow, join.name, part, {Shape::unknown}));
  return flow.add(join.name, "Transpose",
                  {flow.add(join.name, "Pack", flat, {{"N", flat.size()}, {"axis", 0}}),
                   flow.int32_vector(Ints{1, 0})});
}

// The bias and the data both get rows of many pixels.
std::optional<Value> bias_whole_rows(Dataflow& flow, const Node& bias) {
  constexpr std::int64_t long_enough = 64;
  const Shape& shape = bias.outputs[0].shape;
  if (shape.rank() < 3 || shape[-1] < 1 || shape[-1] >= long_enough || shape[-2] < 2 ||
      !has_channels_last(bias) || bias.inputs[1].constant() == nullptr ||
      bias.inputs[0].node->op.starts_with("Conv") || bias.inputs[0].node->op.starts_with("Depth")) {
    return std::nullopt;
  }
  const Value row =
      flow.add(bias.name, "Tile", {bias.inputs[1], flow.int32_vector(Ints{shape[-2]})});
  return flow.add(
      bias.name, "BiasAdd",
      {reshaped(flow, bias.name, bias.inputs[0], {Shape::unknown, shape[-2] * shape[-1]}), row});
}

}  // namespace

std::optional<Value> lengthen_last_axis(Rewriter& pass, Node& node) {
  if (!is_among(node.op, "Pad ConcatV2 BiasAdd") || node.outputs[0].dtype != DType::float32 ||
      !is_reshape_target(node.outputs[0].shape) || elements_of(node.outputs[0]) < least_elements ||
      !node.inputs[0].shape().has_rank()) {
    return std::nullopt;
  }
  std::optional<Value> better;
  if (node.op == "Pad") better = pad_whole_rows(pass.flow, node);
  if (node.op == "ConcatV2") better = join_by_transposing(pass.flow, node);
  if (node.op == "BiasAdd") better = bias_whole_rows(pass.flow, node);
  if (!better) return std::nullopt;
  return reshaped(pass.flow, node.name, *better, node.outputs[0].shape);
}

}  // namespace tenrill::optimizer
