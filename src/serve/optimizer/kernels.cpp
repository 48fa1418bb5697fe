#include "serve/optimizer/kernels.h"

#include <algorithm>

#include "core/detour.h"
#include "graph/onednn.h"
#include "serve/optimizer/cost.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

bool is_onednn_convolution(const Node& node) {
  return node.op.starts_with("_MklNative") && node.after.empty();
}

std::optional<Value> convolution_by_onednn(Dataflow& flow, const Node& node) {
  const Shape& image = node.inputs[0].shape();
  // The kernels abort on another rank, and know nothing of groups.
  if (floats_of(node.inputs[1]).empty() || !has_channels_last(node) || image.dims().size() != 4 ||
      image[3] != node.inputs[1].shape()[2] || node.get<std::string>("padding") == "EXPLICIT") {
    return std::nullopt;
  }
  const bool has_unknown_size = image[1] == Shape::unknown || image[2] == Shape::unknown;
  if (!has_unknown_size && multiplications_of(node) < worth_onednn) return std::nullopt;
  Attributes attributes{{"_kernel", "MklNameChangeOp"}, {"is_filter_const", true}};
  for (const char* name : {"strides", "padding", "dilations"})
    attributes.emplace(name, node.attributes.at(name));
  return flow.add(node.name, "_MklNative" + node.op, node.inputs, attributes);
}

// The convolution with one more step fused in.
Value followed_by(Dataflow& flow, const Node& convolution, const std::string& step,
                  std::optional<Value> argument) {
  const bool is_depthwise = convolution.op.ends_with("DepthwiseConv2dNative");
  Values inputs = convolution.inputs;
  if (argument) inputs.push_back(*argument);
  Attributes attributes = convolution.attributes;
  auto steps = convolution.list<std::string>("fused_ops");
  steps.push_back(step);
  attributes["fused_ops"] = steps;
  attributes["num_args"] = inputs.size() - 2;
  attributes.erase("explicit_paddings");
  if (!is_depthwise) attributes["TArgs"] = std::vector(inputs.size() - 2, DType::float32);
  return flow.add(convolution.name,
                  is_depthwise ? "_MklNativeFusedDepthwiseConv2dNative" : "_MklNativeFusedConv2D",
                  inputs, attributes);
}

// `reshaped` would see nothing to do.
Value reshaped_anyway(Dataflow& flow, Node& node, Value sizes) {
  return flow.add(node.name, "Reshape", {node.output(), sizes});
}

const Node* fusable(const Rewriter& pass, Value value, const std::vector<std::string>& steps) {
  const Node* node = pass.sole(value, value.node->op);
  return node != nullptr && is_onednn_convolution(*node) &&
                 node->list<std::string>("fused_ops") == steps
             ? node
             : nullptr;
}

}  // namespace

std::optional<Value> fuse_onednn(Rewriter& pass, Node& node) {
  if (is_among(node.op, "Conv2D DepthwiseConv2dNative"))
    return convolution_by_onednn(pass.flow, node);
  if (node.op == "BiasAdd" && has_channels_last(node) && node.inputs[1].constant() != nullptr) {
    if (const Node* convolution = fusable(pass, node.inputs[0], {}))
      return followed_by(pass.flow, *convolution, node.op, node.inputs[1]);
  }
  if (is_among(node.op, "Relu Relu6 Elu")) {
    if (const Node* convolution = fusable(pass, node.inputs[0], {"BiasAdd"}))
      return followed_by(pass.flow, *convolution, node.op, std::nullopt);
  }
  return std::nullopt;
}

std::optional<Value> allow_empty_batch(Rewriter& pass, Node& node) {
  if (!is_onednn_convolution(node)) return std::nullopt;
  Dataflow& flow = pass.flow;
  const Shape& result = node.outputs[0].shape;
  if (result.is_fully_defined() && result.num_elements() > 0) return std::nullopt;
  if (is_reshape_target(result))
    return reshaped_anyway(flow, node, flow.int32_vector(result.dims()));
  const Shape& filter = node.inputs[1].shape();
  const Ints strides = node.integers("strides");
  const Ints dilations = node.integers("dilations");
  const bool is_depthwise = node.op.ends_with("DepthwiseConv2dNative");
  Ints gained{0, 0, 0, (is_depthwise ? filter[2] * filter[3] : filter[3]) - filter[2]};
  for (const int axis : {1, 2}) {
    const auto at = static_cast<std::size_t>(axis);
    gained[at] = strides.at(at) - 1;
    if (node.get<std::string>("padding") == "VALID")
      gained[at] -= (filter[axis - 1] - 1) * dilations.at(at);
  }
  const Value sizes = flow.add(node.name, "Shape", {node.inputs[0]});
  const Value reach = flow.add(node.name, "AddV2", {sizes, flow.int32_vector(gained)});
  const Value wanted = flow.add(node.name, "FloorDiv", {reach, flow.int32_vector(strides)});
  // The result is empty too if an image is smaller than the filter.
  const Value zero = flow.int32_vector(Ints{0});
  const Value count = flow.add(node.name, "Prod", {wanted, zero}, {{"keep_dims", true}});
  const Value all = reshaped_anyway(flow, node, flow.int32_vector(Ints{-1}));
  return flow.add(node.name, "Reshape", {flow.add(node.name, "Slice", {all, zero, count}), wanted});
}

std::optional<Value> take_detour(Rewriter& pass, Node& node) {
  if (!can_need_detour(node.op) || node.inputs.size() != 2) return std::nullopt;
  const std::optional<Detour> detour = detour_of(node.op, node.attributes, node.inputs[0].dtype(),
                                                 node.inputs[0].shape(), node.inputs[1].shape());
  if (!detour) return std::nullopt;
  return pass.flow.add(node.name, detour->op, node.inputs, detour->attributes);
}

// BatchMatMulV3 has MatMul's kernel, and is the one product that TensorFlow never hands to oneDNN.
std::optional<Value> keep_small_product_plain(Rewriter& pass, Node& node) {
  if (node.op != "MatMul" || node.outputs[0].dtype != DType::float32 ||
      multiplications_of(node) >= worth_onednn || !node.inputs[1].shape().is_fully_defined() ||
      !node.inputs[0].shape().has_rank()) {
    return std::nullopt;
  }
  return pass.flow.add(node.name, "BatchMatMulV3", node.inputs,
                       {{"Tout", DType::float32},
                        {"adj_x", node.get<bool>("transpose_a")},
                        {"adj_y", node.get<bool>("transpose_b")}});
}

}  // namespace tenrill::optimizer
