#pragma once

#include <tenrill/nn/layer.h>

// Where Keras treats masks in other ways than tenrill's layers do by themselves.
namespace tenrill::keras {

/// Makes a layer that was loaded, and is not built yet, do as that version of Keras does.
void mask_as_keras(const nn::Layer& layer, bool is_keras_2);

/// Likewise for a recurrent layer of Keras 2 that is called with states.
void heed_mask_with_states(const nn::Layer& layer);

}  // namespace tenrill::keras
