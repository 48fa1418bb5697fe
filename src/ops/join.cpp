#include <tenrill/base/limits.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include <algorithm>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

namespace tenrill {

using namespace ops;

namespace {

using Tensors = std::vector<Tensor>;

const Tensor& first_of(const Tensors& tensors) {
  if (tensors.empty()) fail("got no tensors; expected at least one");
  for (const Tensor& each : tensors) unify(tensors[0], each);
  return tensors[0];
}

template <class Change>
Tensors each_of(Tensors tensors, Change change) {
  for (Tensor& each : tensors) each = change(each);
  return tensors;
}

void require_parts(std::int64_t parts) {
  if (parts < 1 || parts > limits::max_op_outputs) {
    fail("got {} parts; expected 1 to {}", parts, limits::max_op_outputs);
  }
}

// The parts between neighbouring bounds.
Tensors between(const Tensor& x, std::int64_t axis, const Dims& bounds) {
  axis = normalize_axis(axis, rank_of(x));
  Tensors parts;
  for (std::size_t i = 1; i < bounds.size(); ++i)
    parts.push_back(cut(x, axis, bounds[i - 1], bounds[i]));
  return parts;
}

// Where each element of a padded axis comes from. `MirrorPad` cannot go past one reflection.
Tensor sources(const Tensor& places, const Dim& length, PadMode mode) {
  switch (mode) {
    case PadMode::edge:
      return clip(places, 0, (length - 1).tensor());
    case PadMode::wrap:
      return places % length.tensor();
    case PadMode::symmetric: {
      const Tensor phase = places % (2 * length).tensor();
      return minimum(phase, (2 * length - 1).tensor() - phase);
    }
    case PadMode::reflect: {
      const Tensor period = larger(2 * length - 2, 1).tensor();
      const Tensor phase = places % period;
      return minimum(phase, period - phase);
    }
    default:
      fail("{} is no PadMode", static_cast<int>(mode));
  }
}

}  // namespace

Tensor concat(const Tensors& tensors, std::int64_t axis) {
  return with_context("concat", [&] {
    const std::int64_t along = normalize_axis(axis, rank_of(first_of(tensors)));
    return tensors.size() == 1 ? tensors[0] : run("ConcatV2", {tensors, int32_scalar(along)});
  });
}

Tensor concatenate(const Tensors& tensors, std::int64_t axis) { return concat(tensors, axis); }

Tensor stack(const Tensors& tensors, std::int64_t axis) {
  return with_context("stack", [&] {
    const bool has_rank = first_of(tensors).shape().has_rank();
    return run("Pack", {tensors},
               {{"axis", has_rank ? normalize_axis(axis, rank_of(tensors[0]) + 1) : axis}});
  });
}

Tensor hstack(const Tensors& tensors) {
  return with_context("hstack", [&] {
    return concat(each_of(tensors, atleast_1d), rank_of(first_of(tensors)) > 1 ? 1 : 0);
  });
}

Tensor vstack(const Tensors& tensors) {
  return with_context("vstack", [&] { return concat(each_of(tensors, atleast_2d)); });
}

Tensor column_stack(const Tensors& tensors) {
  const auto as_column = [](const Tensor& x) {
    return rank_of(x) < 2 ? expand_dims(flatten(x), 1) : x;
  };
  return with_context("column_stack", [&] { return concat(each_of(tensors, as_column), 1); });
}

Tensors unstack(const Tensor& x, std::int64_t axis) {
  return with_context("unstack", [&] {
    const Dim count = dim(x, axis);
    require(count.known(), x, "the size of the axis to be known");
    if (count.is(0)) return Tensors{};
    return dispatch("Unpack", {x}, {{"num", count.value()}, {"axis", axis}});
  });
}

Tensors split(const Tensor& x, std::int64_t parts, std::int64_t axis) {
  return with_context("split", [&] {
    require_parts(parts);
    const std::int64_t along = normalize_axis(axis, rank_of(x));
    const std::int64_t length = x.shape()[along];
    if (length > 0 && length % parts != 0) {
      fail("axis {} with size {} does not divide into {} parts", along, length, parts);
    }
    return dispatch("Split", {int32_scalar(along), x}, {{"num_split", parts}});
  });
}

Tensors array_split(const Tensor& x, std::int64_t parts, std::int64_t axis) {
  return with_context("array_split", [&] {
    require_parts(parts);
    const Dim length = dim(x, axis);
    const Dim least = length / parts;
    const Dim spare = length - least * parts;
    Dims bounds;
    for (std::int64_t i = 0; i <= parts; ++i) bounds.push_back(least * i + smaller(spare, i));
    return between(x, axis, bounds);
  });
}

Tensors split_at(const Tensor& x, const std::vector<std::int64_t>& positions, std::int64_t axis) {
  return with_context("split_at", [&] {
    Dims bounds{0};
    bounds.insert(bounds.end(), positions.begin(), positions.end());
    bounds.push_back(dim(x, axis));
    return between(x, axis, bounds);
  });
}

Tensors split_sizes(const Tensor& x, const std::vector<std::int64_t>& sizes, std::int64_t axis) {
  return with_context("split_sizes", [&] {
    require_parts(std::ssize(sizes));
    const auto open = std::ranges::count(sizes, -1);
    if (open > 1 || std::ranges::min(sizes) < -1) fail("only one size can be negative, as -1");
    const Dim length = dim(x, axis);
    Dim given = 0;
    for (const std::int64_t each : sizes) given = given + std::max<std::int64_t>(each, 0);
    const std::string message = fmt::format("sizes that add up to {} do not fit axis {} of {}",
                                            given.value(), axis, describe(x));
    Dim rest = checked_order(length - given, given, length, message);
    if (open == 0) rest = checked_order(rest, length, given, message);
    // Starting from `rest`, which is then 0, makes a graph check it.
    Dims bounds{open == 0 ? rest : 0};
    for (const std::int64_t each : sizes)
      bounds.push_back(bounds.back() + (each < 0 ? rest : each));
    return between(x, axis, bounds);
  });
}

Tensor tile(const Tensor& x, const std::vector<std::int64_t>& repeats) {
  return with_context("tile", [&] {
    const std::int64_t extra = std::ssize(repeats) - rank_of(x);
    Ints counts = repeats;
    if (extra < 0) counts.insert(counts.begin(), static_cast<std::size_t>(-extra), 1);
    const Tensor whole = extra > 0 ? expand_dims(x, every_axis(extra)) : x;
    // As a broadcast, because the kernel `Tile` lacks some dtypes.
    Dims spaced;
    Dims repeated;
    Dims result;
    for (const Dim& own : dims(whole)) {
      const std::int64_t count = counts[result.size()];
      if (count < 0) fail("a count is {}; expected 0 or more", count);
      spaced.insert(spaced.end(), {1, own});
      repeated.insert(repeated.end(), {count, own});
      result.push_back(count * own);
    }
    return with_dims(broadcast(with_dims(whole, spaced), repeated), result);
  });
}

Tensor repeat(const Tensor& x, std::int64_t repeats, std::optional<std::int64_t> axis) {
  return with_context("repeat", [&] {
    if (repeats < 0) fail("the count is {}; expected 0 or more", repeats);
    const auto [values, along] = along_or_flat(x, axis);
    const Tensor places = positions(0, dim(values, along) * repeats);
    return gather_along(values, floor_divide(places, std::max<std::int64_t>(repeats, 1)), along);
  });
}

Tensor repeat(const Tensor& x, const Tensor& repeats, std::optional<std::int64_t> axis) {
  return with_context("repeat", [&] {
    const auto [values, along] = along_or_flat(x, axis);
    const Tensor given = convert(of_kind(repeats, kind::integers), DType::int64);
    const Tensor counts =
        broadcast(checked(given, all(given >= 0), "a count is negative"), {dim(values, along)});
    const Tensor places = positions(0, Dim(sum(counts)));
    return gather_along(values, searchsorted(cumsum(counts), places, {.right = true}), along);
  });
}

Tensor pad(const Tensor& x, const std::vector<std::pair<std::int64_t, std::int64_t>>& widths,
           const PadOptions& options) {
  return with_context("pad", [&] {
    const std::int64_t rank = rank_of(x);
    if (widths.size() != 1 && std::ssize(widths) != rank) {
      fail("got {} pairs of widths for {}; expected one, or one for each axis", widths.size(),
           describe(x));
    }
    const bool is_constant = options.mode == PadMode::constant;
    if (options.value && !is_constant) fail("only PadMode::constant takes a value");
    Tensor result = x;
    Ints flat;
    for (const std::int64_t axis : every_axis(rank)) {
      const auto [before, after] = widths[widths.size() == 1 ? 0 : static_cast<std::size_t>(axis)];
      if (before < 0 || after < 0) fail("a width of axis {} is negative", axis);
      flat.insert(flat.end(), {before, after});
      if (before == 0 && after == 0) continue;
      const Dim length = dim(x, axis);
      const Dim padded = length + before + after;  // throws if it overflows
      if (is_constant) continue;
      const Dim some = checked_order(length, 1, length, fmt::format("axis {} is empty", axis));
      result = gather_along(result,
                            sources(positions(-before, padded - before), some, options.mode), axis);
    }
    if (!is_constant) return result;
    const Tensor value = options.value ? options.value->to_tensor(x.dtype()) : zeros({}, x.dtype());
    return run("PadV2", {x, Tensor::copy(flat, {rank, 2}), value});
  });
}

}  // namespace tenrill
