#pragma once

/// @file
/// Products of vectors, matrices and tensors, as in NumPy. Operands must have the same dtype.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tenrill {

/// Options of `matmul`. They spare a copy, and need an operand of rank 2 or more.
struct MatmulOptions {
  bool transpose_a = false;  ///< Swap the last two axes of `a` first.
  bool transpose_b = false;  ///< Swap the last two axes of `b` first.
};

/// The matrix product. Leading axes are batches, which broadcast; a vector is a row on the left
/// and a column on the right.
TENRILL_API Tensor matmul(const Tensor& a, const Tensor& b, const MatmulOptions& options = {});

/// The sum of products over the last axis of `a` and the last but one of `b`, or its only one.
/// With a scalar, the plain product.
TENRILL_API Tensor dot(const Tensor& a, const Tensor& b);

/// The dot product of the flattened tensors, with `a` conjugated.
TENRILL_API Tensor vdot(const Tensor& a, const Tensor& b);

/// The sum of products over the last axes of both.
TENRILL_API Tensor inner(const Tensor& a, const Tensor& b);

/// The matrix of the products of each element of `a` with each of `b`.
TENRILL_API Tensor outer(const Tensor& a, const Tensor& b);

/// The Kronecker product: a block for each element of `a`, holding `b` scaled by it.
TENRILL_API Tensor kron(const Tensor& a, const Tensor& b);

/// The sum of products over the last `axes` axes of `a` and the first `axes` of `b`.
TENRILL_API Tensor tensordot(const Tensor& a, const Tensor& b, std::int64_t axes = 2);

/// The sum of products over pairs of axes. The others remain, those of `a` first.
TENRILL_API Tensor tensordot(const Tensor& a, const Tensor& b,
                             const std::vector<std::int64_t>& axes_a,
                             const std::vector<std::int64_t>& axes_b);

/// An Einstein sum such as "bij,bjk->bik" or "...ii". Without "->", the result has the letters
/// that occur once, in alphabetical order. Axes of size 1 broadcast between operands, which are
/// contracted from left to right.
TENRILL_API Tensor einsum(std::string_view equation, const std::vector<Tensor>& operands);

/// As above: `einsum("ij,jk", a, b)`.
template <std::convertible_to<Tensor>... Rest>
Tensor einsum(std::string_view equation, const Tensor& first, const Rest&... rest) {
  return einsum(equation, std::vector<Tensor>{first, rest...});
}

}  // namespace tenrill
