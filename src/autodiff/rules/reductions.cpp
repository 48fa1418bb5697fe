// Reductions over axes.

#include <tenrill/ops/operators.h>

#include <algorithm>

#include "autodiff/rules/rules.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

// Sorted and each once, as the kernels take them.
Ints reduced_axes(const Ints& given, std::int64_t rank) {
  Ints axes;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (std::ranges::any_of(given,
                            [&](std::int64_t each) { return each == axis || each == axis - rank; }))
      axes.push_back(axis);
  }
  return axes;
}

// Something shaped like the output, with size 1 for each axis that was reduced.
Tensor with_kept_axes(Recorded op, const Tensor& reduced) {
  if (reduced.shape() == Shape() || flag(op, "keep_dims")) return reduced;
  const Tensor& x = op.input(0);
  const std::optional<Ints> given = known_ints(op.input(1));
  if (given && x.shape().has_rank()) {
    Tensor result = reduced;
    for (const std::int64_t axis : reduced_axes(*given, rank_of(x)))
      result = with_axis(result, axis);
    return result;
  }
  const Tensor axes = run("Reshape", {convert(op.input(1), DType::int32), index_vector(Ints{-1})});
  const Tensor places = with_axis(run("FloorMod", {axes, run("Rank", {x})}), 1);
  return run("Reshape", {reduced, run("TensorScatterUpdate",
                                      {int32_shape(x), places, run("OnesLike", {axes})})});
}

Tensor spread(Recorded op, const Tensor& reduced) {
  const Tensor& x = op.input(0);
  const Tensor kept = with_kept_axes(op, reduced);
  constexpr std::size_t kernel_rank = 5;
  return x.shape().dims().size() > kernel_rank ? broadcast(kept, dims(x))
                                               : run("BroadcastTo", {kept, shape_vector(x)});
}

// In float32 at least, since a count can be beyond float16.
Tensor mean_rule(Recorded op) {
  const Dim count = element_count(op.input(0)) / larger(element_count(op.output()), 1);
  const Tensor grad = widened(op.grad());
  const Tensor share =
      count.known() ? grad / count.value() : grad / convert(count.tensor(), grad.dtype());
  return spread(op, convert(share, op.output().dtype()));
}

// Ties share the gradient equally.
Tensor extreme(Recorded op) {
  const Tensor grad = widened(with_kept_axes(op, op.grad()));
  const Tensor chosen = convert(op.input(0) == with_kept_axes(op, op.output()), grad.dtype());
  return convert(chosen * (grad / run("Sum", {chosen, op.input(1)}, {{"keep_dims", true}})),
                 op.output().dtype());
}

// The product of all the others, with no division, so that zeros do no harm.
Tensor product_rule(Recorded op) {
  const Tensor& x = op.input(0);
  const std::int64_t rank = rank_of(x);
  Ints order = reduced_axes(constant_ints(op.input(1), "the axes"), rank);
  const std::size_t count = order.size();
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (std::ranges::count(order, axis) == 0) order.push_back(axis);
  }
  const Tensor moved = permuted(x, order);
  const Dims sizes = dims(moved);
  const Tensor columns = with_dims(moved, Dims{product(std::span(sizes).first(count)),
                                               product(std::span(sizes).subspan(count))});
  const auto running = [&](bool reverse) {
    return run("Cumprod", {columns, int32_scalar(0)}, {{"exclusive", true}, {"reverse", reverse}});
  };
  const Tensor others = permuted(with_dims(running(false) * running(true), sizes), inverse(order));
  return with_kept_axes(op, op.grad()) * conjugate(others);
}

Tensor norm_rule(Recorded op) {
  return op.input(0) * with_kept_axes(op, real_part(op.grad()) / op.output());
}

constexpr Rule reductions_table[] = {
    {"Sum", [](Recorded op) { return spread(op, op.grad()); }},
    {"Mean", mean_rule},
    {"Max Min", extreme},
    {"Prod", product_rule},
    {"EuclideanNorm", norm_rule},
};

}  // namespace

std::span<const Rule> reductions_rules() { return reductions_table; }

}  // namespace tenrill::rules
