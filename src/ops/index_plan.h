#pragma once

#include <tenrill/core/index.h>

#include "ops/common.h"

// What an index expression asks for: first a strided slice, then a look-up by index tensors.
namespace tenrill::ops {

/// NumPy's notation as indices. Throws, naming the part at fault, if it is not that.
std::vector<Index> parse_indices(std::string_view notation);

/// The integers, slices and new axes of an expression, as the arguments of `StridedSlice`.
struct Strided {
  Ints begin;
  Ints end;
  Ints step;
  std::int64_t begin_mask = 0;
  std::int64_t end_mask = 0;
  std::int64_t new_axis_mask = 0;
  std::int64_t shrink_axis_mask = 0;
  bool takes_all = true;  ///< Whether it only adds axes, if anything.
};

/// Those of its parts that are attributes.
Attributes masks(const Strided& strided);

/// An index expression, checked against a tensor's shape.
struct IndexPlan {
  Strided strided;
  std::vector<Tensor> lookups;  ///< Integer tensors; a mask has become one for each of its axes.
  Ints lookup_axes;             ///< The axis of the strided slice that each one indexes.
  Ints given_axes;              ///< The same axes as the caller counts them.
  /// Whether nothing stands between the look-ups. If something does, their axes come first.
  bool adjacent = true;
};

IndexPlan plan_index(const Tensor& x, const std::vector<Index>& indices);

}  // namespace tenrill::ops
