#include "graph/onednn.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "graph/op_cost.h"

namespace tenrill {
namespace {

const Tensor& only(const Operand& operand) { return operand.tensors().front(); }

// The kernels abort on another rank, and give an empty batch the wrong shape.
bool is_sized_image(const Shape& shape) {
  return shape.is_fully_defined() && shape.rank() == 4 && shape.num_elements() > 0;
}

// In place of the tensor that it is the gradient for, a kernel takes its sizes.
Shape shape_meant(const Tensor& x) {
  if (x.dtype() != DType::int32) return x.shape();
  if (x.is_symbolic()) return Shape::unknown_rank();
  const std::vector<std::int32_t> sizes = x.to_vector<std::int32_t>();
  if (std::ranges::any_of(sizes, [](std::int32_t size) { return size < 1; }))
    return Shape::unknown_rank();
  return std::vector<std::int64_t>(sizes.begin(), sizes.end());
}

// What the kernels take of a call's attributes; nothing if they cannot do as those say.
std::optional<Attributes> window_attributes(const Attributes& given) {
  Attributes kept{{"_kernel", "MklNameChangeOp"}};
  for (const auto& [name, value] : given) {
    if (name == "padding" && value == Attribute("EXPLICIT")) return std::nullopt;
    if (name == "data_format" && value != Attribute("NHWC")) return std::nullopt;
    if (name == "dilations" && value == Attribute({1, 1, 1, 1})) continue;
    if (name == "padding" || name == "strides" || name == "dilations" || name == "ksize")
      kept.emplace(name, value);
  }
  return kept;
}

// Whether a window's sizes or steps leave the batch and the channels alone, and are at most these.
bool is_spatial(const Attributes& attributes, const char* name, std::int64_t rows,
                std::int64_t columns) {
  const auto sizes = attributes.at(name).as_list<std::int64_t>();
  return sizes.size() == 4 && sizes[0] == 1 && sizes[1] <= rows && sizes[2] <= columns &&
         sizes[3] == 1;
}

// Whether a convolution of such an image, or a gradient of it, is large and of the usual kind.
bool suits_convolution(const Shape& image, const Shape& filter, const Attributes& attributes) {
  return is_sized_image(image) && is_sized_image(filter) && filter[0] <= image[1] &&
         filter[1] <= image[2] && filter[2] == image[3] && !attributes.contains("dilations") &&
         is_spatial(attributes, "strides", filter[0], filter[1]) &&
         elements_of(image) / static_cast<double>(image[3]) * elements_of(filter) >= worth_onednn;
}

bool suits_pooling(const Shape& image, const Attributes& attributes) {
  constexpr double least_elements = 20'000;
  return elements_of(image) >= least_elements &&
         is_spatial(attributes, "ksize", image[1], image[2]) &&
         is_spatial(attributes, "strides", image[1], image[2]);
}

}  // namespace

bool can_use_onednn() {
  static constexpr auto off = std::to_array<std::string_view>({"0", "false", "False", "FALSE"});
  const char* setting = std::getenv("TF_ENABLE_ONEDNN_OPTS");
  return (setting == nullptr || std::ranges::count(off, setting) == 0) &&
         find_op("_MklNativeFusedConv2D") != nullptr;
}

const OneDnnKernels::Call* OneDnnKernels::maker_of(const Operand& result) const {
  const auto found = calls_.find(TensorKey(only(result)));
  return found == calls_.end() ? nullptr : &found->second;
}

// The unfused convolution is left with no use, unless another op takes its result too.
std::optional<OneDnnKernels::Call> OneDnnKernels::fused(const std::string& op,
                                                        std::span<const Operand> inputs) const {
  const Call* before = maker_of(inputs[0]);
  if (before == nullptr) return std::nullopt;
  Call call{"FusedConv2D", before->inputs, before->attributes};
  if (op == "Relu") {
    if (before->op != call.op || call.attributes.at("fused_ops") != Attribute({"BiasAdd"}))
      return std::nullopt;
    call.attributes["fused_ops"] = Attribute({"BiasAdd", "Relu"});
    return call;
  }
  if (before->op != "Conv2D" || only(inputs[1]).shape() != Shape{only(inputs[0]).shape()[3]})
    return std::nullopt;
  call.inputs.insert(call.inputs.end(), {std::vector{only(inputs[1])}, std::vector<Tensor>()});
  call.attributes.insert({{"fused_ops", Attribute({"BiasAdd"})}, {"num_args", 1}});
  return call;
}

// The gradient of a relu that is pooled. Only the maxima get any, so the mask can be taken of the
// pooled values, which are far fewer.
std::optional<OneDnnKernels::Call> OneDnnKernels::masked_first(
    Tracer& tracer, std::span<const Operand> inputs) const {
  const Call* pooling = maker_of(inputs[0]);
  if (pooling == nullptr || pooling->op != "MaxPoolGrad" ||
      TensorKey(only(pooling->inputs[0])) != TensorKey(only(inputs[1]))) {
    return std::nullopt;
  }
  Call call = *pooling;
  const std::vector pooled{call.inputs[2], call.inputs[1]};
  call.inputs[2] = tracer.trace(*find_op("ReluGrad"), pooled, {}).front();
  return call;
}

std::optional<OneDnnKernels::Call> OneDnnKernels::call_for(const std::string& op,
                                                           std::span<const Operand> inputs,
                                                           const Attributes& attributes) const {
  const bool is_convolution =
      op == "Conv2D" || op == "Conv2DBackpropInput" || op == "Conv2DBackpropFilter";
  const bool can_be_fused = op == "BiasAdd" || op == "Relu";
  if (!is_convolution && !can_be_fused && op != "MaxPool" && op != "MaxPoolGrad")
    return std::nullopt;
  std::optional<Attributes> window = window_attributes(attributes);
  if (!window || only(inputs.back()).dtype() != DType::float32) return std::nullopt;
  if (can_be_fused) return fused(op, inputs);
  if (!is_sized_image(only(inputs.back()).shape())) return std::nullopt;

  Call call{op, {inputs.begin(), inputs.end()}, *std::move(window)};
  if (is_convolution) {
    const bool suits = suits_convolution(shape_meant(only(inputs[0])), shape_meant(only(inputs[1])),
                                         call.attributes);
    return suits ? std::optional(call) : std::nullopt;
  }
  // The forward kernel notes where the maxima were, so that the gradient need not look again.
  call.attributes.emplace("workspace_enabled", true);
  if (op == "MaxPool")
    return suits_pooling(only(inputs[0]).shape(), call.attributes) ? std::optional(call)
                                                                   : std::nullopt;
  const Call* forward = maker_of(inputs[1]);
  if (forward == nullptr || forward->op != "MaxPool" || forward->attributes != call.attributes ||
      TensorKey(only(forward->inputs[0])) != TensorKey(only(inputs[0])) ||
      only(inputs[2]).shape() != only(inputs[1]).shape()) {
    return std::nullopt;
  }
  call.inputs.emplace_back(forward->outputs[1]);
  return call;
}

std::optional<Tensor> OneDnnKernels::replace(Tracer& tracer, const std::string& op,
                                             std::span<const Operand> inputs,
                                             const Attributes& attributes) {
  std::optional<Call> call =
      op == "ReluGrad" ? masked_first(tracer, inputs) : call_for(op, inputs, attributes);
  if (!call) return std::nullopt;
  const Op* kernel = find_op("_MklNative" + call->op);
  if (kernel == nullptr || kernel->def.input_arg.size() != call->inputs.size()) return std::nullopt;
  call->outputs = tracer.trace(*kernel, call->inputs, call->attributes);
  Tensor result = call->outputs.front();
  calls_.emplace(TensorKey(result), *std::move(call));
  return result;
}

}  // namespace tenrill
