#pragma once

#include <string_view>

#include "io/checkpoint.h"

namespace tenrill::io {

/// Throws if a checkpoint has another shape for a variable than a serialized SavedObjectGraph.
/// TensorFlow 2's restore ops take any shape, and leave this check to Python.
void require_saved_shapes(std::string_view object_graph, const CheckpointPrefix& checkpoint);

}  // namespace tenrill::io
