#include "ops/along.h"

#include <algorithm>

#include "ops/layout.h"

namespace tenrill::ops {
namespace {

std::size_t position(const Tensor& x, std::int64_t axis) {
  return static_cast<std::size_t>(normalize_axis(axis, rank_of(x)));
}

}  // namespace

Tensor permuted(const Tensor& x, const Ints& order) {
  return std::ranges::is_sorted(order) ? x : run("Transpose", {x, int32_vector(order)});
}

Tensor swapped(const Tensor& x, std::int64_t a, std::int64_t b) {
  Ints order = every_axis(rank_of(x));
  std::swap(order[position(x, a)], order[position(x, b)]);
  return permuted(x, order);
}

Tensor with_axis(const Tensor& x, std::int64_t axis) {
  return run("ExpandDims", {x, int32_scalar(axis)});
}

Tensor without_axis(const Tensor& x, std::int64_t axis) {
  return run("Squeeze", {x}, {{"squeeze_dims", Ints{axis}}});
}

Tensor gather_along(const Tensor& x, const Tensor& indices, std::int64_t axis) {
  return run("GatherV2", {x, indices, index_scalar(axis)});
}

Tensor cut(const Tensor& x, std::int64_t axis, const Dim& begin, const Dim& end) {
  Dims begins(static_cast<std::size_t>(axis), 0);
  Dims ends = begins;
  begins.push_back(begin);
  ends.push_back(end);
  if (axis > 30) fail("axis {} cannot be sliced; the last that can is 30", axis);
  const std::int64_t whole = (std::int64_t{1} << axis) - 1;
  return run("StridedSlice",
             {x, dim_vector(begins), dim_vector(ends), index_vector(Ints(ends.size(), 1))},
             {{"begin_mask", whole}, {"end_mask", whole}});
}

Tensor slice_along(const Tensor& x, std::int64_t axis, const Dim& start, const Dim& size) {
  const std::size_t at = position(x, axis);
  if (start.is(0) && size.known() && size.value() == x.shape()[axis]) return x;
  Dims starts(x.rank(), 0);
  starts[at] = start;
  // -1 takes a whole axis, but only among constants does a graph infer its size.
  Dims sizes = start.known() && size.known() ? Dims(x.rank(), -1) : dims(x);
  sizes[at] = size;
  return run("Slice", {x, dim_vector(starts), dim_vector(sizes)});
}

Tensor pad_along(const Tensor& x, std::int64_t axis, const Dim& before, const Dim& after,
                 const Tensor& fill) {
  if (before.is(0) && after.is(0)) return x;
  const std::size_t at = position(x, axis);
  Dims counts(2 * x.rank(), 0);
  counts[2 * at] = before;
  counts[2 * at + 1] = after;
  const Tensor pairs = with_dims(dim_vector(counts), Dims{rank_of(x), 2});
  Tensor padded = fill.defined() ? run("PadV2", {x, pairs, fill}) : run("Pad", {x, pairs});
  if (before.known() && after.known()) return padded;
  Dims sizes = dims(x);
  sizes[at] = before + sizes[at] + after;
  return with_dims(padded, sizes);
}

Tensor fit_along(const Tensor& x, std::int64_t axis, const Dim& size, const Tensor& fill) {
  return slice_along(pad_along(x, axis, 0, larger(size - dim(x, axis), 0), fill), axis, 0, size);
}

Tensor positions(const Dim& begin, const Dim& end) {
  return run("Range", {begin.tensor(), end.tensor(), index_scalar(1)});
}

Dim ceil_div(const Dim& a, const Dim& b) { return (a + (b - 1)) / b; }

Dim agreed(const Dim& a, const Dim& b, const std::string& message) {
  if (!a.known() || !b.known()) {
    return Dim(checked(a.tensor(), run("Equal", {a.tensor(), b.tensor()}), message));
  }
  if (a.value() != b.value()) fail("{}", message);
  return a;
}

Tensor with_number(std::string_view op, const Tensor& x, const Value& number) {
  return run(op, {x, scalar(number, x.dtype())});
}

}  // namespace tenrill::ops
