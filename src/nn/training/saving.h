#pragma once

#include <tenrill/nn/model.h>

namespace tenrill::nn {

/// The states of a compiled model, of its optimiser and of the process's random numbers.
TensorMap checkpoint_of(const Model& model);
/// Takes those back, and ignores any other keys. If they do not fit, nothing changes.
void restore_checkpoint(const Model& model, const TensorMap& checkpoint);

/// Throws for a name that Python would take for one of Keras's formats.
void refuse_keras_names(const std::filesystem::path& path);

}  // namespace tenrill::nn
