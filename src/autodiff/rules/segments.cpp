// Reductions over the slices that share a segment id.

#include "autodiff/rules/steps.h"
#include "autodiff/sum.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

// For each slice of the input, its segment's slice of `values`. The unsorted ops drop negative ids,
// and under XLA those beyond the end too; these get zeros.
Tensor spread_segments(Recorded op, const Tensor& values) {
  if (!op.type().starts_with("Unsorted")) return gather_along(values, op.input(1), 0);
  const Tensor ids = convert(op.input(1), DType::int64);
  const Tensor spare = dim(values, 0).tensor();
  return gather_along(pad_along(values, 0, 0, 1),
                      choose(ids < 0, spare, run("Minimum", {ids, spare})), 0);
}

Tensor sums(Recorded op, const Tensor& x) {
  return segment_sums(x, op.input(1), dim(op.output(), 0));
}

// The gradient over each segment's size or its root, in float32 at least, since a size can be
// beyond float16.
Tensor segment_averaged(Recorded op, const Tensor& ids, bool by_root) {
  const Tensor grad = widened(op.grad());
  const Tensor ones = run("Fill", {shape_vector(ids), index_scalar(1)});
  Dims column(grad.rank(), 1);
  column[0] = dim(grad, 0);
  const Tensor counts = with_number("Maximum", segment_sums(ones, ids, column[0]), 1);
  const Tensor sizes = with_dims(convert(counts, grad.dtype()), column);
  return convert(grad / (by_root ? run("Sqrt", {sizes}) : sizes), op.output().dtype());
}

// Ties share the gradient equally.
Tensor segment_extreme(Recorded op) {
  const Tensor grad = widened(op.grad());
  const Tensor is_chosen = op.input(0) == spread_segments(op, op.output());
  const Tensor ties = with_number("Maximum", sums(op, convert(is_chosen, grad.dtype())), 1);
  return convert(choose(is_chosen, spread_segments(op, grad / ties), 0), op.output().dtype());
}

// The product of a segment's other elements, as that of the nonzero ones times that of the zeros.
// One or two zeros are multiplied by way of their sums, which keeps second and third derivatives
// right. With more, those are zero.
Tensor segment_product_rule(Recorded op) {
  const Tensor& x = op.input(0);
  const Tensor is_zero = x == 0;
  const Tensor nonzero = choose(is_zero, 1, x);
  const Tensor products =
      run("UnsortedSegmentProd", {nonzero, op.input(1), dim(op.output(), 0).tensor()});

  const auto sum_of_others = [&](const Tensor& each) {
    return spread_segments(op, sums(op, each)) - each;
  };
  const Tensor zeros = choose(is_zero, x, 0);
  const Tensor count = sum_of_others(convert(is_zero, DType::int32));
  const Tensor single = sum_of_others(zeros);
  const Tensor pair = (single * single - sum_of_others(zeros * zeros)) * 0.5;
  const Tensor of_zeros =
      choose(count == 0, 1, choose(count == 1, single, choose(count == 2, pair, 0)));
  return spread_segments(op, op.grad()) *
         conjugate(spread_segments(op, products) / nonzero * of_zeros);
}

Gradient segment_looked_up(Recorded op, const Tensor& grad) {
  Gradient rows(gather_along(grad, op.input(2), 0), op.input(1), dim(op.input(0), 0).tensor());
  const Attributes sparse = forwarded(op, {"sparse_gradient"});
  if (!sparse.empty() && sparse.begin()->second.as<bool>()) return rows;
  return dense_for(rows, op.input(0));
}

constexpr Rule segments_table[] = {
    {"SegmentSum UnsortedSegmentSum", [](Recorded op) { return spread_segments(op, op.grad()); }},
    {"SegmentMean",
     [](Recorded op) { return spread_segments(op, segment_averaged(op, op.input(1), false)); }},
    {"SegmentMax SegmentMin UnsortedSegmentMax UnsortedSegmentMin", segment_extreme},
    {"SegmentProd UnsortedSegmentProd", segment_product_rule},
    {"SparseSegmentSum SparseSegmentSumWithNumSegments",
     [](Recorded op) { return segment_looked_up(op, op.grad()); }},
    {"SparseSegmentMean SparseSegmentMeanWithNumSegments",
     [](Recorded op) { return segment_looked_up(op, segment_averaged(op, op.input(2), false)); }},
    {"SparseSegmentSqrtN SparseSegmentSqrtNWithNumSegments",
     [](Recorded op) { return segment_looked_up(op, segment_averaged(op, op.input(2), true)); }},
};

}  // namespace

std::span<const Rule> segments_rules() { return segments_table; }

}  // namespace tenrill::rules
