#pragma once

#include <tenrill/ops/arguments.h>

#include "ops/common.h"

// Axes and sizes, from how callers give them to how kernels take them.
namespace tenrill::ops {

/// 0, 1, 2 and so on, below `rank`.
Ints every_axis(std::int64_t rank);
/// The axes counted from the front.
Ints resolve(const Axes& axes, std::int64_t rank);
/// The sizes that were given. Throws for a negative one, or if a graph does not know how many.
Dims resolve(const Sizes& sizes);
/// The sizes as an int64 vector, with no check of their sign.
Tensor size_vector(const Sizes& sizes);

/// `x` and an axis counted from the front; with no axis, the flattened `x` and 0.
std::pair<Tensor, std::int64_t> along_or_flat(const Tensor& x, std::optional<std::int64_t> axis);

/// `x`, once it is checked that none of `axes`, counted from the front, has size 0.
Tensor nonempty(const Tensor& x, const Ints& axes);

}  // namespace tenrill::ops
