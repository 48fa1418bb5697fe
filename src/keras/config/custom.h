#pragma once

#include <tenrill/keras/custom.h>

#include "keras/config/json.h"

namespace tenrill::keras {

/// The recipe's arguments of a layer that is written as it was read.
struct Verbatim {
  Json entry;
  bool takes_list = true;  ///< Whether several inputs are one argument of its call.
};

/// The user's function for a serialized layer; empty if there is none.
std::function<nn::Layer(const Config&)> registered_maker(const Json& entry);

/// Has a layer written as this entry, with its name and "trainable" as they are then.
void keep_verbatim(const nn::Layer& layer, Verbatim verbatim);
/// Null for any other layer.
const Verbatim* verbatim_of(const nn::Layer& layer);

}  // namespace tenrill::keras
