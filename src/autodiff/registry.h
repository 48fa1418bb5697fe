#pragma once

#include <tenrill/autodiff/rule.h>

#include <memory>

#include "core/op.h"

// Which rule each op has.
namespace tenrill {

using SharedRule = std::shared_ptr<const GradientRule>;

/// Throws, naming the op, if it has no rule.
SharedRule require_rule(const Op& op);

/// Whether the op's outputs count as constants.
bool stops_gradients(const Op& op, const Attributes& attributes);

/// Throws for a node of a graph from Python that had a custom gradient there.
void require_own_gradient(const Op& op, const Attributes& attributes);

}  // namespace tenrill
