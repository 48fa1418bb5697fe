#pragma once

#include <tenrill/nn/optimizer.h>

#include "io/hdf5_file.h"
#include "keras/config/json.h"

// An optimiser's variables, which Keras stores as one list.
namespace tenrill::keras {

/// Gives a new optimiser of that config whatever state the file has for `weights`.
void read_optimizer_state(const nn::Optimizer& optimizer, const Json& config, bool is_keras_2,
                          const std::vector<Variable>& weights, const io::Hdf5File& file);

/// Writes it for Keras 3.
void write_optimizer_state(const nn::Optimizer& optimizer, const Json& config,
                           const std::vector<Variable>& weights, const io::Hdf5File& file);

}  // namespace tenrill::keras
