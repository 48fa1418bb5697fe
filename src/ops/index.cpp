#include <tenrill/base/limits.h>
#include <tenrill/core/index.h>
#include <tenrill/ops/reshape.h>

#include <algorithm>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/index_plan.h"
#include "ops/layout.h"
#include "ops/lookup.h"

namespace tenrill {

using namespace ops;

Attributes ops::masks(const Strided& strided) {
  return {{"begin_mask", strided.begin_mask},
          {"end_mask", strided.end_mask},
          {"new_axis_mask", strided.new_axis_mask},
          {"shrink_axis_mask", strided.shrink_axis_mask}};
}

namespace {

// `StridedSlice` shares memory only for a range of the first axis. So any other run of elements
// that starts and ends on an aligned address is cut from the flattened tensor.
std::optional<Tensor> aligned_run(const Tensor& x, const Strided& strided) {
  if (!x.shape().is_fully_defined() || size_of(x.dtype()) == 0) return std::nullopt;
  std::int64_t offset = 0;
  std::int64_t count = 1;
  Dims sizes;
  const std::int64_t* next = x.shape().begin();
  for (std::size_t i = 0; i < strided.begin.size(); ++i) {
    const auto has = [&](std::int64_t mask) { return (mask >> i & 1) != 0; };
    if (has(strided.new_axis_mask)) {
      sizes.emplace_back(1);
      continue;
    }
    const std::int64_t length = *next++;
    const auto place = [&](std::int64_t p) {
      return std::clamp<std::int64_t>(p < 0 ? p + length : p, 0, length);
    };
    const bool is_integer = has(strided.shrink_axis_mask);
    const std::int64_t begin = place(strided.begin[i]);
    const std::int64_t end = is_integer              ? begin + 1
                             : has(strided.end_mask) ? length
                                                     : place(strided.end[i]);
    if (strided.step[i] != 1 || end <= begin || (count > 1 && end - begin != length))
      return std::nullopt;
    offset = offset * length + begin;
    count *= end - begin;
    if (!is_integer) sizes.emplace_back(end - begin);
  }
  const auto aligned = [&](std::int64_t elements) {
    return static_cast<std::size_t>(elements) * size_of(x.dtype()) % tensor_alignment == 0;
  };
  if (!aligned(offset) || !aligned(count)) return std::nullopt;
  return with_dims(cut(flatten(x), 0, offset, offset + count), sizes);
}

Tensor read(const Tensor& x, const Strided& strided) {
  if (strided.takes_all && strided.new_axis_mask == 0) return x;
  if (std::optional<Tensor> shared = aligned_run(x, strided)) return *std::move(shared);
  return run(
      "StridedSlice",
      {x, index_vector(strided.begin), index_vector(strided.end), index_vector(strided.step)},
      masks(strided));
}

// `values` must have the shape of what `read` gives.
Tensor write(const Tensor& x, const Strided& strided, const Tensor& values) {
  if (strided.takes_all) return with_dims(values, dims(x));
  return run("TensorStridedSliceUpdate",
             {x, index_vector(strided.begin), index_vector(strided.end), index_vector(strided.step),
              values},
             masks(strided));
}

// The axes of a tensor of `rank`, with `chosen` first.
Ints chosen_first(const Ints& chosen, std::int64_t rank) {
  Ints order = chosen;
  for (const std::int64_t axis : every_axis(rank)) {
    if (std::ranges::count(chosen, axis) == 0) order.push_back(axis);
  }
  return order;
}

// Which slices over the look-up axes of `sliced` are meant, in the shape the look-ups broadcast to.
Tensor lookup_rows(const Tensor& sliced, const IndexPlan& plan) {
  std::vector<Tensor> indices = plan.lookups;
  if (indices.size() > 1) {
    // NumPy checks only the indices that it uses, but scalars always.
    with_context("the index tensors", [&] {
      Dims shared;
      for (const Tensor& each : indices) shared = broadcast_dims(shared, dims(each));
      for (Tensor& each : indices) each = each.rank() == 0 ? each : broadcast(each, shared);
    });
  }
  Dims sizes;
  for (const std::int64_t axis : plan.lookup_axes) sizes.push_back(dim(sliced, axis));
  return row_numbers(indices, sizes, plan.given_axes);
}

Tensor look_up(const Tensor& sliced, const IndexPlan& plan) {
  const Tensor rows = lookup_rows(sliced, plan);
  const Tensor table =
      plan.adjacent ? sliced : transpose(sliced, chosen_first(plan.lookup_axes, rank_of(sliced)));
  const std::int64_t axis = plan.adjacent ? plan.lookup_axes[0] : 0;
  if (plan.lookups.size() == 1) return gather_along(table, rows, axis);
  Dims sizes = dims(table);
  const auto first = sizes.begin() + axis;
  const auto last = first + std::ssize(plan.lookups);
  *first = product({first, last});
  sizes.erase(first + 1, last);
  return gather_along(with_dims(table, sizes), rows, axis);
}

// As in NumPy, the values can have more axes than their place, if those have size 1.
Tensor spread(const Tensor& values, const Dims& place) {
  const std::int64_t extra = rank_of(values) - std::ssize(place);
  return with_context("the values", [&] {
    return broadcast(extra > 0 ? squeeze(values, every_axis(extra)) : values, place);
  });
}

Tensor scatter(const char* op, const Tensor& sliced, const IndexPlan& plan, const Tensor& values) {
  const Tensor rows = lookup_rows(sliced, plan);
  const Ints order = chosen_first(plan.lookup_axes, rank_of(sliced));
  const Tensor table = transpose(sliced, order);

  const std::int64_t axis = plan.adjacent ? plan.lookup_axes[0] : 0;
  Dims place = dims(table);
  place.erase(place.begin(), place.begin() + std::ssize(plan.lookups));
  const Dims shared = dims(rows);
  place.insert(place.begin() + axis, shared.begin(), shared.end());
  Ints row_axes = every_axis(rank_of(rows));
  for (std::int64_t& each : row_axes) each += axis;
  const Tensor updates =
      transpose(spread(values, place), chosen_first(row_axes, std::ssize(place)));

  Ints back(order.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    back[static_cast<std::size_t>(order[i])] = static_cast<std::int64_t>(i);
  return transpose(scatter_rows(op, table, plan.lookups.size(), rows, updates), back);
}

Tensor update(const Tensor& x, const std::vector<Index>& indices, const Value& given, bool adds) {
  const IndexPlan plan = plan_index(x, indices);
  const Tensor values = given.to_tensor(x.dtype());
  const Tensor sliced = read(x, plan.strided);
  if (!plan.lookups.empty()) {
    return write(x, plan.strided,
                 scatter(adds ? "TensorScatterAdd" : "TensorScatterUpdate", sliced, plan, values));
  }
  const Tensor spread_values = spread(values, dims(sliced));
  return write(x, plan.strided, adds ? run("AddV2", {sliced, spread_values}) : spread_values);
}

}  // namespace

Tensor Tensor::operator()(const std::vector<Index>& indices) const {
  return with_context("Tensor::operator()", [&] {
    const IndexPlan plan = plan_index(*this, indices);
    const Tensor sliced = read(*this, plan.strided);
    return plan.lookups.empty() ? sliced : look_up(sliced, plan);
  });
}

Tensor Tensor::operator[](const Index& index) const { return (*this)(index); }

Selection Tensor::at(const std::vector<Index>& indices) const { return {*this, indices}; }

Tensor Selection::set(const Value& values) const {
  return with_context("at(...).set", [&] { return update(tensor_, indices_, values, false); });
}

Tensor Selection::add(const Value& values) const {
  return with_context("at(...).add", [&] {
    return update(of_kind(tensor_, kind::numbers), indices_, values, true);
  });
}

}  // namespace tenrill
