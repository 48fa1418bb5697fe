// Tensor lists and optionals. The gradient of a list is a list of as many elements, of which those
// that were never set count as zero. No rule uses a list itself, only its length and shapes: a loop
// would have to keep each round's, and could then no longer change it in place.

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"
#include "function/loop.h"

namespace tenrill::rules {
namespace {

Attributes of_dtype(const Tensor& like) { return {{"element_dtype", like.dtype()}}; }

Tensor length(const Tensor& list) { return run("TensorListLength", {list}); }

Tensor shape_of_elements(const Tensor& list) {
  return run("TensorListElementShape", {list}, {{"shape_type", DType::int32}});
}

// The zero gradient of a list whose elements have the dtype of `element`.
Tensor unset_like(const Tensor& list, const Tensor& element) {
  return run("TensorListReserve", {shape_of_elements(list), length(list)}, of_dtype(element));
}

Tensor shape_of_slices(const Tensor& x) {
  return run("Slice", {int32_shape(x), int32_vector(Ints{1}), int32_vector(Ints{-1})});
}

Tensor resized_list(const Tensor& list, const Tensor& like) {
  return run("TensorListResize", {list, length(like)});
}

Gradients push_back(Recorded op) {
  const std::vector<Tensor> both =
      dispatch("TensorListPopBack", {op.grad(), int32_shape(op.input(1))}, of_dtype(op.input(1)));
  return {both[0], both[1]};
}

Tensor pop_back(Recorded op) {
  const Tensor rest =
      op.sparse_grad(0).defined() ? op.grad(0) : unset_like(op.output(0), op.output(1));
  return run("TensorListPushBack", {rest, op.grad(1)});
}

Tensor from_tensor(Recorded op) {
  return run("TensorListStack", {op.grad(), shape_of_slices(op.input())}, of_dtype(op.input()));
}

Tensor stack(Recorded op) {
  const Tensor grad = op.grad();
  const Shape& shape = grad.shape();
  return run(
      "TensorListFromTensor",
      {grad, element_shape(shape.has_rank() ? Shape::from_dims(shape.dims().subspan(1)) : shape)});
}

Tensor get_item(Recorded op) {
  return run("TensorListSetItem", {unset_like(op.input(0), op.output()), op.input(1), op.grad()});
}

Tensor set_item(Recorded op, std::size_t i) {
  const Tensor& item = op.input(2);
  if (i == 2)
    return run("TensorListGetItem", {op.grad(), op.input(1), int32_shape(item)}, of_dtype(item));
  const Tensor rest = run("TensorListSetItem", {op.grad(), op.input(1), zeros_for(item)});
  const Attributes grows = forwarded(op, {"resize_if_index_out_of_bounds"});
  return !grows.empty() && grows.begin()->second.as<bool>() ? resized_list(rest, op.input(0))
                                                            : rest;
}

Tensor gather(Recorded op) {
  const Gradient rows = Gradient(op.grad(), op.input(1), length(op.input(0))).coalesced();
  return run(
      "TensorListScatterIntoExistingList",
      {unset_like(op.input(0), op.output()), rows.values(), convert(rows.indices(), DType::int32)});
}

// Where an index repeats, the last slice is the one that stays in the list.
Tensor scattered(const Tensor& list_grad, const Tensor& slices, const Tensor& indices) {
  const Tensor grads =
      run("TensorListGather", {list_grad, indices, shape_of_slices(slices)}, of_dtype(slices));
  const Tensor places = run("Range", {int32_scalar(0), run("Size", {indices}), int32_scalar(1)});
  const Tensor last = run("UnsortedSegmentMax", {places, indices, length(list_grad)});
  return run("Select",
             {run("Equal", {gather_along(last, indices, 0), places}), grads, zeros_for(slices)});
}

Tensor scatter_into(Recorded op, std::size_t i) {
  if (i == 1) return scattered(op.grad(), op.input(1), op.input(2));
  return resized_list(
      run("TensorListScatterIntoExistingList", {op.grad(), zeros_for(op.input(1)), op.input(2)}),
      op.input(0));
}

Tensor concat(Recorded op) {
  return run("TensorListSplit", {op.grad(0), shape_of_elements(op.input(0)), op.output(1)});
}

Tensor split(Recorded op) {
  const Tensor sizes =
      run("ConcatV2",
          {std::vector{int32_vector(Ints{-1}), shape_of_slices(op.input(0))}, int32_scalar(0)});
  return run("TensorListConcatV2", {op.grad(), sizes, op.input(2)}, of_dtype(op.input(0)));
}

Gradients optional_from_value(Recorded op) {
  std::vector<DType> dtypes;
  std::vector<Shape> shapes;
  for (const Tensor& input : op.inputs()) {
    dtypes.push_back(input.dtype());
    shapes.push_back(input.shape());
  }
  const std::vector<Tensor> parts = dispatch("OptionalGetValue", {op.grad()},
                                             {{"output_types", dtypes}, {"output_shapes", shapes}});
  return {parts.begin(), parts.end()};
}

constexpr Rule list_table[] = {
    {"TensorListPushBack", push_back},
    {"TensorListPopBack", pop_back},
    {"TensorListFromTensor", from_tensor},
    {"TensorListStack", stack},
    {"TensorListGetItem", get_item},
    {"TensorListSetItem", set_item},
    {"TensorListResize", [](Recorded op) { return resized_list(op.grad(), op.input(0)); }},
    {"TensorListGather", gather},
    {"TensorListScatter TensorListScatterV2",
     [](Recorded op) { return scattered(op.grad(), op.input(0), op.input(1)); }},
    {"TensorListScatterIntoExistingList", scatter_into},
    {"TensorListConcat TensorListConcatV2", concat},
    {"TensorListSplit", split},
    {"OptionalFromValue", optional_from_value},
    {"OptionalGetValue", [](Recorded op) { return run("OptionalFromValue", {all_grads(op)}); }},
};

}  // namespace

std::span<const Rule> list_rules() { return list_table; }

}  // namespace tenrill::rules
