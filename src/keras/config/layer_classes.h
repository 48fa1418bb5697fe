#pragma once

#include <tenrill/nn/layers/recurrent.h>

#include "keras/config/classes.h"

namespace tenrill::keras {

/// Keras's layers that tenrill has, but for models and Input.
const Classes<nn::Layer>& layer_classes();
/// Those that a Bidirectional can take.
const Classes<nn::RecurrentLayer>& recurrent_classes();
/// Those that `keras.applications` defines for itself. They are only read, and written as they
/// were.
const std::map<std::string, nn::Layer (*)(Fields&)>& application_layers();

}  // namespace tenrill::keras
