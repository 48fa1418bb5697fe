#pragma once

#include <tenrill/nn/model.h>

namespace tenrill::nn {

/// The states of a compiled model, of its optimiser and of the process's random numbers.
TensorMap checkpoint_of(const Model& model);
/// Takes those back, and ignores any other keys. If they do not fit, nothing changes.
void restore_checkpoint(const Model& model, const TensorMap& checkpoint);

}  // namespace tenrill::nn
