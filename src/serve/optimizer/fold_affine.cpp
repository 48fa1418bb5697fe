// A scale and a shift for each channel cost nothing once they are part of the weights and the bias.

#include <algorithm>
#include <cmath>

#include "serve/optimizer/rewrite.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

// x * scale + shift, along the last axis.
struct Affine {
  Value x;
  std::vector<double> scale;
  std::vector<double> shift;
};

std::int64_t channels_of(Value x) { return x.shape().dims().empty() ? -1 : x.shape()[-1]; }

// A constant that varies along the last axis at most, and does not broadcast `x`.
std::optional<std::vector<double>> per_channel(Value constant, Value x) {
  const std::span<const float> values = floats_of(constant);
  const std::int64_t channels = channels_of(x);
  if (values.empty() || channels <= 0 || constant.shape().rank() > x.shape().rank())
    return std::nullopt;
  if (values.size() == 1) return std::vector<double>(static_cast<std::size_t>(channels), values[0]);
  if (std::ssize(values) != channels || constant.shape()[-1] != channels) return std::nullopt;
  return std::vector<double>(values.begin(), values.end());
}

std::optional<Affine> normalization(const Node& node) {
  if (node.get("is_training", true) || !has_channels_last(node)) return std::nullopt;
  const Value x = node.inputs[0];
  auto scale = per_channel(node.inputs[1], x);
  auto shift = per_channel(node.inputs[2], x);
  const auto mean = per_channel(node.inputs[3], x);
  const auto variance = per_channel(node.inputs[4], x);
  if (!scale || !shift || !mean || !variance) return std::nullopt;
  const double epsilon = node.get<float>("epsilon");
  for (std::size_t i = 0; i < scale->size(); ++i) {
    (*scale)[i] /= std::sqrt((*variance)[i] + epsilon);
    (*shift)[i] -= (*mean)[i] * (*scale)[i];
  }
  return Affine{x, *scale, *shift};
}

std::optional<Affine> as_affine(const Node& node) {
  if (node.op.starts_with("FusedBatchNorm") && node.inputs.size() == 5) return normalization(node);
  if (!is_among(node.op, "BiasAdd Add AddV2 Sub Mul RealDiv") || !has_channels_last(node))
    return std::nullopt;
  const bool swaps = is_among(node.op, "Add AddV2 Mul") && node.inputs[0].constant() != nullptr;
  const Value x = node.inputs[swaps ? 1 : 0];
  auto values = per_channel(node.inputs[swaps ? 0 : 1], x);
  if (!values) return std::nullopt;
  for (double& value : *values) {
    if (node.op == "Sub") value = -value;
    if (node.op == "RealDiv") value = 1 / value;
  }
  if (is_among(node.op, "Mul RealDiv"))
    return Affine{x, *values, std::vector<double>(values->size(), 0)};
  return Affine{x, std::vector<double>(values->size(), 1), *values};
}

// Far from 1, a factor could take weights out of the range of a float where it would not the
// result.
bool is_moderate(double factor) {
  constexpr double limit = 1e12;
  return factor == 0 || (std::abs(factor) < limit && std::abs(factor) > 1 / limit);
}

bool has_foldable_weights(const Node& linear) {
  return !floats_of(linear.inputs[1]).empty() && has_channels_last(linear) &&
         !linear.get<bool>("transpose_b");
}

Value vector_constant(Dataflow& flow, const std::vector<double>& values, const Shape& shape) {
  return flow.constant(Tensor::copy(std::vector<float>(values.begin(), values.end()), shape));
}

std::optional<Value> scaled(Dataflow& flow, Node& linear, const std::vector<double>& scale) {
  constexpr std::size_t most_weights = std::size_t{4} << 20;
  if (std::ranges::count(scale, 1.0) == std::ssize(scale)) return linear.output();
  const Value weights = linear.inputs[1];
  // The saved weights stay in memory, and beside so many, scaling the result costs little.
  if (floats_of(weights).size() > most_weights) return std::nullopt;
  const Shape& shape = weights.shape();
  const Value factors = vector_constant(
      flow, scale,
      linear.op == "DepthwiseConv2dNative" ? Shape{shape[2], shape[3]} : Shape{scale.size()});
  const Value folded = flow.add(weights.node->name, "Mul", {weights, factors});
  return flow.add(linear.name, linear.op, {linear.inputs[0], folded}, linear.attributes);
}

std::optional<Value> fold_into(Rewriter& pass, const std::string& name, Affine affine) {
  if (const Node* bias = pass.sole(affine.x, "BiasAdd")) {
    const std::optional<Affine> inner = as_affine(*bias);
    if (!inner) return std::nullopt;
    for (std::size_t i = 0; i < affine.shift.size(); ++i)
      affine.shift[i] += inner->shift[i] * affine.scale[i];
    affine.x = inner->x;
  }
  Node* linear = pass.sole(affine.x, "Conv2D DepthwiseConv2dNative MatMul");
  if (linear == nullptr || !has_foldable_weights(*linear) ||
      !std::ranges::all_of(affine.scale, is_moderate) ||
      !std::ranges::all_of(affine.shift, [](double shift) { return std::isfinite(shift); })) {
    return std::nullopt;
  }
  const std::optional<Value> product = scaled(pass.flow, *linear, affine.scale);
  if (!product) return std::nullopt;
  return pass.flow.add(name, "BiasAdd",
                       {*product, vector_constant(pass.flow, affine.shift, {affine.shift.size()})});
}

}  // namespace

std::optional<Value> fold_affine(Rewriter& pass, Node& node) {
  std::optional<Affine> affine = as_affine(node);
  const bool is_activation = is_among(node.op, "Relu Relu6 Elu");
  if (!affine && !is_activation) return std::nullopt;
  const Value x = affine ? affine->x : node.inputs[0];
  const Node* reshape = pass.sole(x, "Reshape");
  // Normalising one channel is far slower than multiplying by one number.
  if (affine && affine->scale.size() == 1 && node.op.starts_with("FusedBatchNorm") &&
      x.dtype() == DType::float32) {
    Dataflow& flow = pass.flow;
    if (const std::optional<Value> folded = fold_into(pass, node.name, *affine)) return folded;
    return flow.add(node.name, "AddV2",
                    {flow.add(node.name, "Mul", {x, vector_constant(flow, affine->scale, {})}),
                     vector_constant(flow, affine->shift, {})});
  }
  if (reshape == nullptr) return affine ? fold_into(pass, node.name, *affine) : std::nullopt;

  // Through a Reshape, where the activation can then be fused as well.
  const Value flat = reshape->inputs[0];
  std::optional<Value> moved;
  if (affine && channels_of(flat) == channels_of(x)) {
    affine->x = flat;
    moved = fold_into(pass, node.name, *affine);
  } else if (is_activation && pass.sole(flat, "BiasAdd") != nullptr) {
    moved = pass.flow.add(node.name, node.op, {flat});
  }
  if (!moved) return std::nullopt;
  return pass.flow.add(reshape->name, "Reshape", {*moved, reshape->inputs[1]});
}

}  // namespace tenrill::optimizer
