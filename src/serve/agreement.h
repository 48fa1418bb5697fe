#pragma once

#include <tenrill/core/tensor.h>

#include <string>

namespace tenrill {

/// How `given` differs from `expected`; empty if it does not. Floats may differ by `tolerance`,
/// relatively and absolutely, and in a tensor whose elements are all below 1, by less.
std::string difference(const Tensor& given, const Tensor& expected, double tolerance);

}  // namespace tenrill
