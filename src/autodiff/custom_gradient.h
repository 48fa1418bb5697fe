#pragma once

#include <tenrill/autodiff/rule.h>

#include <vector>

namespace tenrill {

/// The rule of IdentityN, which is also how a trace keeps a custom gradient.
std::vector<Gradient> identity_n_gradient(const RecordedOp& op);

}  // namespace tenrill
