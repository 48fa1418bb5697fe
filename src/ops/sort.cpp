#include <tenrill/ops/creation.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include <limits>

#include "ops/along.h"
#include "ops/elementwise.h"

namespace tenrill {

using namespace ops;

namespace {

// Integers in the order of `x`, with NaN last and both zeros alike. The kernels compare with `<`,
// under which NaN has no place.
Tensor order_key(const Tensor& x) {
  if (of_kind(x, kind::ordered).dtype() == DType::boolean) return convert(x, DType::int32);
  if (is_integer(x.dtype())) return x;
  const bool is_wide = x.dtype() == DType::float64;
  const std::int64_t top = is_wide ? INT64_MAX : INT32_MAX;
  const Tensor bits =
      run("Bitcast", {widened(x)}, {{"type", is_wide ? DType::int64 : DType::int32}});
  const Tensor magnitude = bits & top;
  return choose(isnan(x), top, choose(bits < 0, -magnitude, magnitude));
}

// The first `count` elements along an axis, in order.
TopK leading(const Tensor& x, std::int64_t axis, const Dim& count, bool descending) {
  const Tensor lines = swapaxes(x, axis, -1);
  if (lines.shape()[-1] > INT32_MAX) fail("an axis can have up to {} elements", INT32_MAX);
  const Tensor key = order_key(lines);
  const Tensor k =
      count.known() ? int32_scalar(count.value()) : convert(count.tensor(), DType::int32);
  const Tensor indices = dispatch("TopKV2", {descending ? key : ~key, k})[1];
  const std::int64_t last = rank_of(x) - 1;
  const Tensor values =
      run("GatherV2", {lines, indices, index_scalar(last)}, {{"batch_dims", last}});
  return {swapaxes(values, axis, -1), swapaxes(convert(indices, DType::int64), axis, -1)};
}

TopK in_order(const Tensor& x, const SortOptions& options) {
  return leading(x, options.axis, dim(x, options.axis), options.descending);
}

Tensor search(const Tensor& sorted_keys, const Tensor& keys, bool right) {
  const auto as_row = [](const Tensor& t) { return expand_dims(flatten(t), 0); };
  const Tensor places = run(right ? "UpperBound" : "LowerBound",
                            {as_row(sorted_keys), as_row(keys)}, {{"out_type", DType::int64}});
  return run("Reshape", {places, shape_vector(keys)});
}

}  // namespace

Tensor sort(const Tensor& x, const SortOptions& options) {
  return with_context("sort", [&] { return in_order(x, options).values; });
}

Tensor argsort(const Tensor& x, const SortOptions& options) {
  return with_context("argsort", [&] { return in_order(x, options).indices; });
}

TopK top_k(const Tensor& x, std::int64_t k, std::int64_t axis) {
  return with_context("top_k", [&] {
    const Dim available = dim(x, axis);
    if (k < 0 || (available.known() && k > available.value())) {
      fail("k is {}; expected 0 to the size of axis {} of {}", k, axis, describe(x));
    }
    return leading(x, axis, k, true);
  });
}

Tensor searchsorted(const Tensor& sorted, const Value& values, const SearchOptions& options) {
  return binary("searchsorted", sorted, values, kind::ordered,
                [&](const Tensor& a, const Tensor& b) {
                  require(rank_of(a) == 1, a, "a vector");
                  return search(order_key(a), order_key(b), options.right);
                });
}

Tensor isin(const Tensor& x, const Tensor& candidates) {
  return binary("isin", x, candidates, kind::ordered, [](const Tensor& a, const Tensor& b) {
    const Tensor sorted = sort(order_key(flatten(b)));
    const Tensor keys = order_key(a);
    return logical_and(search(sorted, keys, false) < search(sorted, keys, true), !isnan(a));
  });
}

Tensor unique(const Tensor& x) {
  return with_context("unique", [&] {
    const Tensor sorted = in_order(flatten(x), {}).values;
    const Tensor counts = dispatch("UniqueWithCounts", {order_key(sorted)})[2];
    return gather_along(sorted, cumsum(counts, {.exclusive = true}), 0);
  });
}

Unique unique_all(const Tensor& x) {
  return with_context("unique_all", [&] {
    const TopK sorted = in_order(flatten(x), {});
    const std::vector<Tensor> runs =
        dispatch("UniqueWithCounts", {order_key(sorted.values)}, {{"out_idx", DType::int64}});
    const Tensor starts = cumsum(runs[2], {.exclusive = true});
    return Unique{gather_along(sorted.values, starts, 0), gather_along(sorted.indices, starts, 0),
                  search(runs[0], order_key(x), false), runs[2]};
  });
}

Tensor argwhere(const Tensor& x) {
  return with_context("argwhere", [&] {
    if (x.shape() != Shape{}) return run("Where", {truth(x)});
    return cut(run("Where", {flatten(truth(x))}), 1, 0, 0);  // the kernel takes no scalar
  });
}

std::vector<Tensor> nonzero(const Tensor& x) {
  return with_context("nonzero", [&] {
    require(rank_of(x) > 0, x, "rank 1 or more");
    return dispatch("Unpack", {argwhere(x)}, {{"num", rank_of(x)}, {"axis", 1}});
  });
}

Tensor bincount(const Tensor& x, std::int64_t minlength) {
  return unary("bincount", x, kind::bools | kind::integers, [&](const Tensor& t) {
    require(rank_of(t) == 1, t, "a vector");
    if (minlength < 0) fail("minlength is {}; expected 0 or more", minlength);
    const Tensor wide = convert(t, DType::int64);
    const Tensor ids = checked(wide, all(wide >= 0), "an element is negative");
    const Tensor count = maximum(run("Max", {ids, int32_scalar(0)}) + 1, minlength);
    return run("UnsortedSegmentSum", {ones_like(ids), ids, count});
  });
}

}  // namespace tenrill
