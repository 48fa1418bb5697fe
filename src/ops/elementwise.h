#pragma once

#include "ops/common.h"

// Running elementwise kernels by NumPy's rules for dtypes and broadcasting.
namespace tenrill::ops {

/// Sets of dtypes, to be joined with `|`.
namespace kind {
inline constexpr unsigned bools = 1;
inline constexpr unsigned integers = 2;
inline constexpr unsigned floats = 4;
inline constexpr unsigned complexes = 8;
inline constexpr unsigned strings = 16;
inline constexpr unsigned reals = integers | floats;
inline constexpr unsigned numbers = reals | complexes;
inline constexpr unsigned plain = bools | numbers;
inline constexpr unsigned ordered = bools | reals;
}  // namespace kind

/// `x`, or an error that names the kinds of dtype that it could have.
const Tensor& of_kind(const Tensor& x, unsigned kinds);

/// `x`, as float64 if it has integers or bools.
Tensor inexact(const Tensor& x);
/// `x`, as float32 if it has 16-bit floats, which lack some kernels and add up badly.
Tensor widened(const Tensor& x);
/// Whether each element is true or not zero.
Tensor truth(const Tensor& x);

/// The shape that two shapes broadcast to. Sizes that a graph does not know are not checked.
Dims broadcast_dims(const Dims& a, const Dims& b);
/// `x` broadcast to a shape of any rank.
Tensor broadcast(const Tensor& x, const Dims& target);

/// A broadcasting op, for operands of any rank.
Tensor zip(std::string_view op, const Tensor& a, const Tensor& b);
/// `SelectV2`, for operands of any rank.
Tensor choose(const Tensor& condition, const Value& a, const Value& b);

/// `work(a, b)` on operands of one dtype among `kinds`, as the public function `name`.
template <class Work>
Tensor binary(const char* name, const Value& a, const Value& b, unsigned kinds, Work work) {
  return with_context(name, [&]() -> Tensor {
    const auto [x, y] = unify(a, b);
    return work(of_kind(x, kinds), y);
  });
}

/// `work(x)` on a tensor of one of `kinds`, as the public function `name`.
template <class Work>
Tensor unary(const char* name, const Tensor& x, unsigned kinds, Work work) {
  return with_context(name, [&]() -> Tensor { return work(of_kind(x, kinds)); });
}

/// As `binary`, for the work of one op. Bools are taken for uint8, and a result of theirs for bool.
Tensor binary_op(const char* name, std::string_view op, const Value& a, const Value& b,
                 unsigned kinds);

}  // namespace tenrill::ops
