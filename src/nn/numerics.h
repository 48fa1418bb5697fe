#pragma once

#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>

#include "ops/common.h"

// Formulas that layers, losses and metrics share.
namespace tenrill::nn {

/// Keras's fuzz factor.
constexpr double epsilon = 1e-7;

inline Tensor as_float(const Tensor& x) { return ops::convert(x, DType::float32); }

/// Scaled to a Euclidean norm of 1, unless the norm is below `least`.
inline Tensor unit_vectors(const Tensor& x, const Axes& axes, double least = epsilon) {
  // The bound goes on the square, where a zero vector has a gradient.
  return x * rsqrt(maximum(sum(square(x), {.axis = axes, .keepdims = true}), least * least));
}

}  // namespace tenrill::nn
