#include <tenrill/core/index.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/gather.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/reshape.h>

#include "ops/elementwise.h"
#include "ops/layout.h"
#include "ops/lookup.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor pick(const Tensor& x, const Tensor& indices, std::int64_t axis, std::int64_t batch_dims,
            std::int64_t named_axis) {
  const Tensor places = in_range(indices, dim(x, axis), named_axis);
  return run("GatherV2", {x, places, index_scalar(axis)}, {{"batch_dims", batch_dims}});
}

// The coordinates along the last axis of `indices`, as one index tensor for each axis of `x`.
std::vector<Index> coordinates(const Tensor& x, const Tensor& indices) {
  require(is_integer(indices.dtype()) && rank_of(indices) > 0, indices, "integer coordinates");
  const std::int64_t depth = indices.shape()[-1];
  require(depth >= 1 && depth <= rank_of(x), indices,
          fmt::format("a last axis whose size is known, and from 1 to {}", rank_of(x)));
  const std::vector<Tensor> columns = unstack(indices, -1);
  return {columns.begin(), columns.end()};
}

}  // namespace

Tensor gather(const Tensor& x, const Tensor& indices, const GatherOptions& options) {
  return with_context("gather", [&] {
    const std::int64_t batch = options.batch_dims;
    const std::int64_t axis = normalize_axis(options.axis.value_or(batch), rank_of(x));
    if (batch < 0 || batch > axis || (batch > 0 && batch > rank_of(indices))) {
      fail("batch_dims is {}; expected 0 to the axis, {}, and to the indices' rank", batch, axis);
    }
    return pick(x, indices, axis, batch, axis);
  });
}

Tensor take(const Tensor& x, const Tensor& indices, std::optional<std::int64_t> axis) {
  return with_context("take", [&] {
    const auto [values, along] = along_or_flat(x, axis);
    return pick(values, indices, along, 0, along);
  });
}

Tensor take_along_axis(const Tensor& x, const Tensor& indices, std::int64_t axis) {
  return with_context("take_along_axis", [&] {
    const std::int64_t along = normalize_axis(axis, rank_of(x));
    const std::int64_t last = rank_of(x) - 1;
    require(rank_of(indices) == rank_of(x), indices, fmt::format("indices of rank {}", last + 1));
    const Tensor lines = swapaxes(x, along, last);
    const Tensor places = swapaxes(indices, along, last);
    Dims a = dims(lines);
    Dims b = dims(places);
    const Dim length = std::exchange(a.back(), 1);
    const Dim count = std::exchange(b.back(), 1);
    a = b = broadcast_dims(a, b);
    a.back() = length;
    b.back() = count;
    return swapaxes(pick(broadcast(lines, a), broadcast(places, b), last, last, along), along,
                    last);
  });
}

Tensor gather_nd(const Tensor& x, const Tensor& indices) {
  return with_context("gather_nd", [&] { return x(coordinates(x, indices)); });
}

Tensor boolean_mask(const Tensor& x, const Tensor& mask, std::int64_t axis) {
  return with_context("boolean_mask", [&] {
    std::vector<Index> indices(static_cast<std::size_t>(normalize_axis(axis, rank_of(x))), Slice{});
    indices.emplace_back(of_kind(mask, kind::bools));
    return x(indices);
  });
}

Tensor scatter_nd(const Tensor& indices, const Tensor& updates, const Sizes& shape) {
  return with_context("scatter_nd", [&] {
    const Tensor blank = zeros(shape, updates.dtype());
    return blank.at(coordinates(blank, indices)).add(updates);
  });
}

Tensor tensor_scatter_nd_update(const Tensor& x, const Tensor& indices, const Value& updates) {
  return with_context("tensor_scatter_nd_update",
                      [&] { return x.at(coordinates(x, indices)).set(updates); });
}

Tensor tensor_scatter_nd_add(const Tensor& x, const Tensor& indices, const Value& updates) {
  return with_context("tensor_scatter_nd_add",
                      [&] { return x.at(coordinates(x, indices)).add(updates); });
}

Tensor unsorted_segment_sum(const Tensor& x, const Tensor& segment_ids, std::int64_t count) {
  return unary("unsorted_segment_sum", x, kind::numbers, [&](const Tensor& t) {
    if (count < 0) fail("the count is {}; expected 0 or more", count);
    const Tensor ids = as_indices(segment_ids);
    return convert(run("UnsortedSegmentSum", {widened(t), ids, index_scalar(count)}), t.dtype());
  });
}

}  // namespace tenrill
