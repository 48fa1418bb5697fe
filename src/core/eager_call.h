#pragma once

#include <tenrill/core/dispatch.h>

#include <span>
#include <vector>

#include "core/op.h"

namespace tenrill {

/// Runs a call that has been checked, on the device of this thread's scope.
std::vector<Tensor> execute(const Op& op, std::span<const Operand> inputs,
                            const Attributes& attributes);

}  // namespace tenrill
