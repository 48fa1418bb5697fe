#pragma once

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"

// Small steps that the rules of matrices, sequences and segments are written in.
namespace tenrill::rules {

/// `a b`, `aᴴ b` and `a bᴴ`, for batches that broadcast.
inline Tensor times(const Tensor& a, const Tensor& b) { return run("BatchMatMulV2", {a, b}); }
inline Tensor adjoint_times(const Tensor& a, const Tensor& b) {
  return run("BatchMatMulV2", {a, b}, {{"adj_x", true}});
}
inline Tensor times_adjoint(const Tensor& a, const Tensor& b) {
  return run("BatchMatMulV2", {a, b}, {{"adj_y", true}});
}

inline Tensor adjoint(const Tensor& a) { return swapped(conjugate(a), -2, -1); }

/// The lower or upper triangle, with the diagonal.
inline Tensor triangle(const Tensor& a, bool lower) {
  return run("MatrixBandPart", {a, index_scalar(lower ? -1 : 0), index_scalar(lower ? 0 : -1)});
}

inline Tensor side_by_side(const Tensor& a, const Tensor& b, std::int64_t axis) {
  return run("ConcatV2", {std::vector{a, b}, int32_scalar(axis)});
}

/// `x` moved along an axis, towards its start or its end, with zeros moving in.
inline Tensor shifted(const Tensor& x, std::int64_t axis, const Dim& by, bool to_start) {
  const Dim size = dim(x, axis);
  return to_start ? slice_along(pad_along(x, axis, 0, by), axis, by, size)
                  : slice_along(pad_along(x, axis, by, 0), axis, 0, size);
}

/// The sum of the slices of `x` that have each of `count` ids. Negative ids are left out.
inline Tensor segment_sums(const Tensor& x, const Tensor& ids, const Dim& count) {
  return run("UnsortedSegmentSum", {x, ids, count.tensor()});
}

}  // namespace tenrill::rules
