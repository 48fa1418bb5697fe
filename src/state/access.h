#pragma once

#include <tenrill/state/variable.h>

#include "core/tensor_state.h"

namespace tenrill {

/// Between a Variable and its resource tensor.
struct detail::VariableAccess {
  /// `handle` must have a VariableInfo.
  static Variable variable(Tensor handle) {
    Variable variable;
    variable.handle_ = std::move(handle);
    return variable;
  }
};

using detail::VariableAccess;

/// Throws inside a traced function, which would make the state once and not at each call. `what`
/// is the name of its class.
void refuse_new_state_in_trace(const char* what);

}  // namespace tenrill
