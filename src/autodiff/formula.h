#pragma once

#include <tenrill/autodiff/rule.h>

#include <functional>
#include <vector>

namespace tenrill {

/// Computes an op's first outputs from its inputs.
using Formula = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;

/// An op's gradients, as those of a formula that gives the same. An output that has a gradient,
/// and that the formula leaves off, is an error.
std::vector<Gradient> by_formula(const RecordedOp& op, const Formula& formula);

}  // namespace tenrill
