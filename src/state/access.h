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

/// What the copies of a variable have in common, also across traces.
inline const detail::VariableInfo* identity_of(const Variable& variable) {
  return TensorAccess::state(variable.handle()).variable.get();
}

/// Throws inside a traced function, which would make the state once and not at each call. `what`
/// is the name of its class.
void refuse_new_state_in_trace(const char* what);

}  // namespace tenrill
