// Arithmetic on shapes. With the batch unknown, most of it still has a constant result.

#include <algorithm>
#include <limits>

#include "serve/optimizer/evaluate.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

// Stands for an unknown size while ops that only move elements are evaluated.
constexpr std::int64_t unknown_size = std::numeric_limits<std::int32_t>::min();

bool is_index_type(DType dtype) { return dtype == DType::int32 || dtype == DType::int64; }

std::optional<Tensor> index_tensor(const Ints& values, DType dtype, const Shape& shape) {
  if (dtype == DType::int64) return Tensor::copy(values, shape);
  if (!std::ranges::all_of(values, [](std::int64_t n) { return std::in_range<std::int32_t>(n); }))
    return std::nullopt;
  return Tensor::copy(std::vector<std::int32_t>(values.begin(), values.end()), shape);
}

// A constant if all of `known` is known. Otherwise `value`, which remembers what is.
Value settled(Dataflow& flow, Value value, const std::optional<Tensor>& known) {
  if (!known) return value;
  if (std::ranges::count(ints_of(*known).value_or(Ints()), unknown_size) == 0)
    return flow.constant(*known);
  value.node->outputs[value.index].partly_known = *known;
  return value;
}

std::optional<Tensor> measured(const Node& node, std::size_t index) {
  const Shape& shape = node.inputs[index].shape();
  const DType dtype = node.outputs[index].dtype;
  if (!shape.has_rank() || !is_index_type(dtype)) return std::nullopt;
  if (node.op == "Rank") return index_tensor({std::ssize(shape.dims())}, dtype, {});
  if (node.op == "Size") {
    if (!shape.is_fully_defined()) return std::nullopt;
    return index_tensor({static_cast<std::int64_t>(shape.num_elements())}, dtype, {});
  }
  Ints sizes(shape.begin(), shape.end());
  std::ranges::replace(sizes, Shape::unknown, unknown_size);
  return index_tensor(sizes, dtype, {sizes.size()});
}

// Inputs to evaluate a node with, if it moves elements of which some are known.
std::optional<std::vector<Tensor>> stand_ins(const Node& node) {
  constexpr std::size_t most_sizes = 64;
  const std::size_t moved = node.op == "Pack"       ? node.inputs.size()
                            : node.op == "ConcatV2" ? node.inputs.size() - 1
                                                    : 1;
  std::vector<Tensor> tensors;
  bool is_any_known = false;
  for (const Value& input : node.inputs) {
    const bool is_moved = tensors.size() < moved;
    const Tensor& known = input.constant() != nullptr
                              ? *input.constant()
                              : input.node->outputs[input.index].partly_known;
    if (!is_moved && input.constant() == nullptr) return std::nullopt;
    if (!is_index_type(input.dtype()) || !input.shape().is_fully_defined() ||
        input.shape().num_elements() > most_sizes) {
      return std::nullopt;
    }
    is_any_known = is_any_known || (is_moved && known.defined());
    const Ints unknown(input.shape().num_elements(), unknown_size);
    tensors.push_back(known.defined()
                          ? known
                          : index_tensor(unknown, input.dtype(), input.shape()).value_or(Tensor()));
  }
  return is_any_known ? std::optional(tensors) : std::nullopt;
}

}  // namespace

std::optional<Values> simplify_sizes(Dataflow& flow, Node& node) {
  Values values(node.outputs.size());
  if (is_among(node.op, "Shape ShapeN Rank Size")) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = settled(flow, node.output(i), measured(node, i));
    return values;
  }
  if (!is_among(node.op, "Pack ConcatV2 StridedSlice Slice GatherV2 Unpack Cast") ||
      !is_index_type(node.outputs[0].dtype)) {
    return std::nullopt;
  }
  const std::optional<std::vector<Tensor>> inputs = stand_ins(node);
  const auto results = inputs ? evaluate(node, *inputs) : std::nullopt;
  if (!results) return std::nullopt;
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = settled(flow, node.output(i), (*results)[i]);
  return values;
}

}  // namespace tenrill::optimizer
