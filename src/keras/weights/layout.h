#pragma once

#include "io/hdf5_file.h"
#include "keras/config/context.h"

// Where each weight is in an HDF5 file.
namespace tenrill::keras {

/// Values that have been read, and are yet to be assigned.
using Assignments = std::vector<std::pair<Variable, Tensor>>;

/// Those of a layer itself, in Keras's order.
std::vector<Variable> own_weights(const nn::Layer& layer);

/// From a `.weights.h5` file, or that of a `.keras` archive.
Assignments read_weights(const nn::Layer& model, const io::Hdf5File& file);
/// The reverse.
void write_weights(const nn::Layer& model, const LayerOrders& orders, const io::Hdf5File& file);

/// Whether a file has the layout of an `.h5` file of Keras 2.
bool has_older_layout(const io::Hdf5File& file);
/// From such a file.
Assignments read_older_weights(const nn::Layer& model, const io::Hdf5File& file);
/// The paths that a group of such a file lists under "weight_names" or "layer_names".
std::vector<std::string> listed_in(const io::Hdf5File& file, const std::string& group,
                                   const std::string& list);

/// The weights that an optimiser of Keras's keeps state for, in its order.
std::vector<Variable> trained_in_order(const nn::Layer& model, const LayerOrders& orders);

}  // namespace tenrill::keras
