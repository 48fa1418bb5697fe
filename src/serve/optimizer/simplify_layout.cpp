// Ops that rearrange. Those that leave the elements in order become one Reshape, or nothing.

#include <algorithm>

#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

bool is_all(Value value, std::int64_t number) {
  const std::optional<Ints> known = value.ints();
  return known && std::ranges::count(*known, number) == std::ssize(*known);
}

bool moves_only_ones(const Node& transpose) {
  std::optional<Ints> order = transpose.inputs[1].ints();
  const Shape& shape = transpose.inputs[0].shape();
  if (!order || !shape.has_rank() ||
      std::ranges::any_of(*order, [](std::int64_t axis) { return axis < 0; })) {
    return false;
  }
  std::erase_if(*order, [&](std::int64_t axis) { return shape[axis] == 1; });
  return std::ranges::is_sorted(*order);
}

bool has_all_elements(const Node& node) {
  const Shape& given = node.inputs[0].shape();
  const Shape& made = node.outputs[0].shape;
  return given.is_fully_defined() && made.is_fully_defined() &&
         given.num_elements() == made.num_elements();
}

bool slices_nothing_off(const Node& slice) {
  if (!is_all(slice.inputs[3], 1)) return false;
  const auto mask = [&](const char* name) {
    return static_cast<std::uint64_t>(slice.integer(name));
  };
  const std::uint64_t whole = (mask("begin_mask") & mask("end_mask") & ~mask("shrink_axis_mask")) |
                              mask("ellipsis_mask") | mask("new_axis_mask");
  const std::size_t count = slice.inputs[3].shape().num_elements();
  return has_all_elements(slice) || std::cmp_greater_equal(std::countr_one(whole), count);
}

// A size that is computed in the call also checks the input, which a -1 in its place would not.
bool is_constant_reshape(const Node& node) {
  return node.op == "Reshape" && node.inputs[1].constant() != nullptr && node.after.empty();
}

bool keeps_order(const Node& node) {
  if (node.op == "Reshape") return is_constant_reshape(node);
  // A Reshape would not check that an axis which goes has one element.
  if (node.inputs.empty() || !node.inputs[0].shape().has_rank() ||
      unknown_count(node.inputs[0].shape()) != unknown_count(node.outputs[0].shape)) {
    return false;
  }
  if (is_among(node.op, "Squeeze ExpandDims")) return true;
  if (node.op == "Pack") return node.inputs.size() == 1;
  if (node.op == "ConcatV2") return node.inputs.size() == 2;
  if (node.op == "Unpack") return node.outputs.size() == 1;
  if (node.op == "Transpose") return moves_only_ones(node);
  if (node.op == "StridedSlice") return slices_nothing_off(node);
  if (node.op == "Pad") return is_all(node.inputs[1], 0);
  return is_among(node.op, "Slice Tile BroadcastTo") && has_all_elements(node);
}

std::optional<Values> merged_transposes(Dataflow& flow, const Node& second) {
  const Node* first = second.inputs[0].from("Transpose");
  if (first == nullptr || !first->after.empty()) return std::nullopt;
  const std::optional<Ints> inner = first->inputs[1].ints();
  std::optional<Ints> order = second.inputs[1].ints();
  if (!inner || !order || std::ranges::any_of(*inner, [](std::int64_t axis) { return axis < 0; }))
    return std::nullopt;
  for (std::int64_t& axis : *order) {
    if (axis < 0 || axis >= std::ssize(*inner)) return std::nullopt;
    axis = (*inner)[static_cast<std::size_t>(axis)];
  }
  if (std::ranges::is_sorted(*order)) return Values{first->inputs[0]};
  return Values{
      simplified(flow, second.name, "Transpose", {first->inputs[0], flow.int32_vector(*order)})};
}

// Weights that are too large to fold are read across, as tied embeddings are.
std::optional<Values> without_transpose(Dataflow& flow, const Node& product) {
  const Node* transpose = product.inputs[1].from("Transpose");
  if (transpose == nullptr || transpose->inputs[0].constant() == nullptr ||
      transpose->inputs[1].ints() != Ints{1, 0} || product.outputs[0].dtype != DType::float32) {
    return std::nullopt;
  }
  const char* flag = product.op == "MatMul" ? "transpose_b" : "adj_y";
  Attributes attributes = product.attributes;
  attributes[flag] = !product.get<bool>(flag);
  return Values{
      flow.add(product.name, product.op, {product.inputs[0], transpose->inputs[0]}, attributes)};
}

// What Unpack, or `x[i]`, takes out of a Pack along the first axis.
std::optional<Values> unpacked(const Node& node) {
  const Node* pack = node.inputs[0].from("Pack");
  if (pack == nullptr || pack->integer("axis") != 0 || !pack->after.empty()) return std::nullopt;
  if (node.op == "Unpack") {
    return node.integer("axis") == 0 ? std::optional(pack->inputs) : std::nullopt;
  }
  const std::optional<Ints> begin = node.inputs[1].ints();
  const auto count = std::ssize(pack->inputs);
  if (!begin || begin->size() != 1 || !is_all(node.inputs[3], 1) ||
      node.integer("shrink_axis_mask") != 1 || node.integer("ellipsis_mask") != 0 ||
      node.integer("new_axis_mask") != 0 || node.integer("begin_mask") != 0 ||
      (*begin)[0] < -count || (*begin)[0] >= count) {
    return std::nullopt;
  }
  return Values{pack->inputs[static_cast<std::size_t>(((*begin)[0] + count) % count)]};
}

}  // namespace

bool is_reshape_target(const Shape& shape) {
  return shape.has_rank() && unknown_count(shape) <= 1 && std::ranges::count(shape, 0) == 0 &&
         std::ranges::all_of(shape, [](std::int64_t n) { return std::in_range<std::int32_t>(n); });
}

Value reshaped(Dataflow& flow, const std::string& name, Value value, const Shape& shape) {
  while (value.shape() != shape && is_constant_reshape(*value.node)) {
    value = value.node->inputs[0];
  }
  if (value.shape() == shape) return value;
  return flow.add(name, "Reshape", {value, flow.int32_vector(shape.dims())});
}

std::optional<Values> simplify_layout(Dataflow& flow, Node& node) {
  std::optional<Values> simpler;
  if (node.op == "Transpose") simpler = merged_transposes(flow, node);
  if (is_among(node.op, "MatMul BatchMatMulV2")) simpler = without_transpose(flow, node);
  if (is_among(node.op, "Unpack StridedSlice")) simpler = unpacked(node);
  if (!simpler && is_reshape_target(node.outputs[0].shape) && keeps_order(node)) {
    simpler = Values{reshaped(flow, node.name, node.inputs[0], node.outputs[0].shape)};
  }
  return simpler;
}

}  // namespace tenrill::optimizer
