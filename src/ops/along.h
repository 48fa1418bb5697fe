#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ops/common.h"

// Steps along one axis, for the ops that are built from several. Sizes can be unknown to a graph,
// which still learns those that are known. Axes can be negative.
namespace tenrill::ops {

/// `x` with its axes in this order.
Tensor permuted(const Tensor& x, const Ints& order);
/// `x` with two axes exchanged.
Tensor swapped(const Tensor& x, std::int64_t a, std::int64_t b);
/// `x` with a new axis of size 1.
Tensor with_axis(const Tensor& x, std::int64_t axis);
/// `x` without an axis of size 1.
Tensor without_axis(const Tensor& x, std::int64_t axis);

/// The slices at `indices`, which must be in range. The axis is counted from the front.
Tensor gather_along(const Tensor& x, const Tensor& indices, std::int64_t axis);
/// `x[begin:end]`, by Python's rules. The axis is counted from the front.
Tensor cut(const Tensor& x, std::int64_t axis, const Dim& begin, const Dim& end);
/// `size` elements from `start`, which must all be there. Unlike `cut`, it tells a graph the size.
Tensor slice_along(const Tensor& x, std::int64_t axis, const Dim& start, const Dim& size);
/// `x` with `fill`, or else zeros, before and after it.
Tensor pad_along(const Tensor& x, std::int64_t axis, const Dim& before, const Dim& after,
                 const Tensor& fill = {});
/// `x` cut, or padded at its end, to `size`.
Tensor fit_along(const Tensor& x, std::int64_t axis, const Dim& size, const Tensor& fill = {});

/// The int64 vector from `begin` up to `end`, which must not be less.
Tensor positions(const Dim& begin, const Dim& end);
/// `a / b`, rounded up.
Dim ceil_div(const Dim& a, const Dim& b);
/// The size that `a` and `b` must both be; if they differ, an error with `message`.
Dim agreed(const Dim& a, const Dim& b, const std::string& message);

/// An op of `x` and a number of its dtype.
Tensor with_number(std::string_view op, const Tensor& x, const Value& number);

}  // namespace tenrill::ops
