#include "ops/layout.h"

#include <tenrill/ops/reshape.h>

#include <numeric>

namespace tenrill::ops {
Ints every_axis(std::int64_t rank) {
  Ints axes(static_cast<std::size_t>(rank));
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Ints resolve(const Axes& axes, std::int64_t rank) {
  return axes.is_all() ? every_axis(rank) : normalize_axes(axes.list(), rank);
}

Tensor size_vector(const Sizes& sizes) {
  if (!sizes.tensor().defined()) {
    if (!sizes.shape().has_rank()) fail("the shape's rank is unknown; pass shape(x)");
    return index_vector(sizes.shape().dims());
  }
  const Tensor& given = sizes.tensor();
  require(is_integer(given.dtype()) && given.shape().is_compatible_with({Shape::unknown}), given,
          "the sizes as an integer vector");
  return convert(given, DType::int64);
}

Dims resolve(const Sizes& sizes) {
  const Tensor vector = size_vector(sizes);
  Dims result;
  if (sizes.tensor().defined()) {
    require(vector.shape().is_fully_defined(), vector, "a known number of sizes");
    const auto count = vector.shape()[0];
    if (count == 0) return result;
    for (Tensor& each : dispatch("Unpack", {vector}, {{"num", count}})) {
      result.emplace_back(std::move(each));
    }
    return result;
  }
  for (const std::int64_t each : sizes.shape()) {
    if (each < 0) fail("the shape {} has a negative or unknown size", to_string(sizes.shape()));
    result.emplace_back(each);
  }
  static_cast<void>(sizes.shape().num_elements());  // throws for a shape that no tensor can have
  return result;
}

std::pair<Tensor, std::int64_t> along_or_flat(const Tensor& x, std::optional<std::int64_t> axis) {
  if (axis) return {x, normalize_axis(*axis, rank_of(x))};
  return {flatten(x), 0};
}

Tensor nonempty(const Tensor& x, const Ints& axes) {
  if (x.shape().is_fully_defined() && x.size() > 0) return x;
  Dims sizes = dims(x);
  for (const std::int64_t axis : axes) {
    Dim& own = sizes[static_cast<std::size_t>(axis)];
    own = checked_order(own, 1, own, fmt::format("axis {} of {} is empty", axis, describe(x)));
  }
  return with_dims(x, sizes);
}

}  // namespace tenrill::ops
