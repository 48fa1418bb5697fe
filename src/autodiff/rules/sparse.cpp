// Ops on sparse tensors, which come as indices, values and a shape. The rules find out in integers
// where each entry went, and then gather or scatter, so that they can be differentiated again.

#include "autodiff/rules/steps.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

Tensor flat(const Tensor& x) { return run("Reshape", {x, index_vector(Ints{-1})}); }

Tensor sparse_total(const Tensor& x) { return run("Sum", {flat(x), int32_scalar(0)}); }

Tensor sparse_row_sums(const Tensor& x) { return run("Sum", {x, int32_scalar(1)}); }

Tensor column(const Tensor& indices, std::int64_t which) {
  return gather_along(indices, index_scalar(which), 1);
}

Dim entry_count(Recorded op) { return dim(op.input(1), 0); }

// Where each index is in a flattened tensor of these sizes, whose axes of size 1 broadcast.
Tensor flat_places(const Tensor& indices, const Tensor& sizes) {
  const Tensor strides =
      run("Cumprod", {sizes, int32_scalar(0)}, {{"exclusive", true}, {"reverse", true}});
  return sparse_row_sums(indices * choose(sizes == 1, 0, strides));
}

Tensor fill_empty_rows(Recorded op, std::size_t i) {
  if (i == 1) return gather_along(op.grad(1), op.output(3), 0);
  const Tensor is_filler = gather_along(op.output(2), column(op.output(0), 0), 0);
  return sparse_total(choose(is_filler, op.grad(1), 0));
}

// Running the op on the entries' numbers also tells which of a repeated index stayed.
Tensor to_dense(Recorded op, std::size_t i) {
  const bool is_one_value = rank_of(op.input(2)) == 0;
  const Dim count = is_one_value ? Dim(1) : dim(op.input(2), 0);
  const Tensor numbers = is_one_value ? index_scalar(0) : positions(0, count);
  const Tensor sources =
      flat(run("SparseToDense", {op.input(0), op.input(1), numbers, index_scalar(-1)},
               {{"validate_indices", false}}));
  const Tensor grad = flat(op.grad());
  if (i == 3) return sparse_total(choose(sources < 0, grad, 0));
  return reshaped_like(segment_sums(grad, sources, count), op.input(2));
}

// The indices in row-major order, and the number of the entry that each came from.
std::vector<Tensor> in_order(Recorded op) {
  return dispatch("SparseReorder", {op.input(0), positions(0, entry_count(op)), op.input(2)});
}

Tensor reorder(Recorded op, std::size_t) {
  return segment_sums(op.grad(1), in_order(op)[1], entry_count(op));
}

Tensor sparse_slice_rule(Recorded op, std::size_t) {
  const Tensor sources = dispatch("SparseSlice", {op.input(0), positions(0, entry_count(op)),
                                                  op.input(2), op.input(3), op.input(4)})[1];
  return segment_sums(op.grad(1), sources, entry_count(op));
}

// SparseAddGrad gives zero to an entry whose sum fell below the threshold, so places count from 1.
// The threshold changes the result only in steps.
Gradients add_rule(Recorded op) {
  const Tensor grad = op.grad(1);
  const Tensor numbers = convert(positions(1, dim(grad, 0) + 1), DType::float64);
  const std::vector<Tensor> places =
      dispatch("SparseAddGrad", {numbers, op.input(0), op.input(3), op.output(0)});
  const Tensor padded = pad_along(grad, 0, 1, 0);
  Gradients grads(op.inputs().size());
  for (std::size_t side = 0; side < 2; ++side) {
    const std::size_t values = 3 * side + 1;
    if (op.needs(values))
      grads[values] = gather_along(padded, convert(places[side], DType::int64), 0);
  }
  return grads;
}

Tensor add_dense(Recorded op, std::size_t i) {
  return i == 1 ? reshaped_like(run("GatherNd", {op.grad(), op.input(0)}), op.input(1)) : op.grad();
}

Tensor reduce_sum(Recorded op, std::size_t) {
  const Dim rank = dim(op.input(2), 0);
  const Tensor axes = flat(convert(op.input(3), DType::int64)) % rank.tensor();
  const Tensor is_reduced = run("Any", {with_axis(positions(0, rank), 1) == axes, int32_scalar(1)});
  return gather_along(flat(op.grad()), flat_places(op.input(0), choose(is_reduced, 1, op.input(2))),
                      0);
}

// The kernel gives its values in row-major order, whatever order they came in.
Tensor softmax_rule(Recorded op, std::size_t) {
  const std::vector<Tensor> ordered = in_order(op);
  const Tensor rows = dispatch("UniqueV2", {cut(ordered[0], 1, 0, -1), index_vector(Ints{0})})[1];
  const Dim count = entry_count(op);
  const Tensor expected = gather_along(segment_sums(op.grad() * op.output(), rows, count), rows, 0);
  return segment_sums((op.grad() - expected) * op.output(), ordered[1], count);
}

Tensor with_dense_elements(Recorded op, std::size_t i) {
  const Tensor& dense = op.input(3);
  const std::int64_t rank = rank_of(dense);
  const Tensor last_axes = slice_along(op.input(0), 1, dim(op.input(0), 1) - rank, rank);
  const Tensor places = flat_places(last_axes, shape_vector(dense));
  const auto partners = [&] { return gather_along(flat(dense), places, 0); };
  Tensor grad = op.grad();
  if (op.type() == "SparseDenseCwiseMul") {
    grad *= i == 1 ? partners() : op.input(1);
  } else if (op.type() == "SparseDenseCwiseDiv") {
    grad /= partners();
    if (i == 3) grad *= -op.output();
  }
  return i == 1 ? grad : reshaped_like(segment_sums(grad, places, product(dims(dense))), dense);
}

Tensor times_dense(Recorded op, std::size_t i) {
  const bool turns_a = flag(op, "adjoint_a");
  const bool turns_b = flag(op, "adjoint_b");
  if (i == 3) {
    const Tensor grad = run(op.type(), {op.input(0), op.input(1), op.input(2), op.grad()},
                            {{"adjoint_a", !turns_a}});
    return turns_b ? adjoint(grad) : grad;
  }
  const Tensor conjugated = turns_b ? swapped(op.input(3), 0, 1) : conjugate(op.input(3));
  const Tensor grad =
      sparse_row_sums(gather_along(op.grad(), column(op.input(0), turns_a ? 1 : 0), 0) *
                      gather_along(conjugated, column(op.input(0), turns_a ? 0 : 1), 0));
  return turns_a ? conjugate(grad) : grad;
}

constexpr Rule sparse_table[] = {
    {"SparseFillEmptyRows", fill_empty_rows},
    {"SparseToDense", to_dense},
    {"SparseReorder", reorder},
    {"SparseSlice", sparse_slice_rule},
    {"SparseAdd", add_rule},
    {"SparseTensorDenseAdd", add_dense},
    {"SparseReduceSum", reduce_sum},
    {"SparseSoftmax", softmax_rule},
    {"SparseDenseCwiseAdd SparseDenseCwiseMul SparseDenseCwiseDiv", with_dense_elements},
    {"SparseTensorDenseMatMul", times_dense},
};

}  // namespace

std::span<const Rule> sparse_rules() { return sparse_table; }

}  // namespace tenrill::rules
