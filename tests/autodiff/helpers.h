#pragma once

#include <tenrill/tenrill.h>

#include "support/support.h"

namespace support {

using tr::tensor;
using tr::Tensor;
using Tensors = std::vector<Tensor>;

/// Whether a float64 tensor has these elements, to ten digits.
inline testing::AssertionResult is(const Tensor& actual, const std::vector<double>& expected) {
  if (!actual.defined()) return testing::AssertionFailure() << "it is undefined";
  return same(tr::flatten(actual), tensor(expected), 1e-10);
}

/// Seeded float64 numbers between -1 and 1.
inline Tensor sample(const tr::Shape& shape, std::int64_t seed) {
  return tr::random::uniform(shape, {-1, 1, tr::DType::float64, {seed, 0}});
}

}  // namespace support
