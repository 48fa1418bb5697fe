#pragma once

#include <tenrill/nn/model.h>

#include "keras/config/context.h"

// The arguments of `compile` in a config.
namespace tenrill::keras {

/// Notes each unknown object or option. It needs no model, so a load can name these with the
/// layers.
void check_compilation(const Json& config, Reading& reading);

/// Compiles a model as the config says.
void compile_as(const nn::Model& model, const Json& config, Reading& reading);

/// What a model was compiled with; null if it was not.
Json compilation_of(const nn::Model& model, Writing& writing);

}  // namespace tenrill::keras
