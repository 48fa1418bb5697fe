#pragma once

#include <tenrill/nn/layers/recurrent.h>
#include <tenrill/nn/metric.h>
#include <tenrill/nn/optimizer.h>

#include "keras/config/context.h"

// What a config holds besides layers: activations, initialisers, regularisers, constraints,
// schedules, optimisers, losses and metrics.
namespace tenrill::keras {

/// From a name or a serialized object. Throws if its class is unknown.
template <class T>
T object_from(const Json& value, Reading& reading);

/// The reverse. Throws if it is a C++ function, but gives nothing for such an initialiser, which
/// has done its work.
template <class T>
std::optional<Json> object_json(const T& object, Writing& writing);

template <>
nn::ActivationFunction object_from(const Json& value, Reading& reading);
template <>
std::optional<Json> object_json(const nn::ActivationFunction& object, Writing& writing);
template <>
nn::RecurrentLayer object_from(const Json& value, Reading& reading);

}  // namespace tenrill::keras
