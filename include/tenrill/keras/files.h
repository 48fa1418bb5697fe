#pragma once

/// @file
/// Keras's own files, with no Python.

#include <tenrill/base/export.h>
#include <tenrill/nn/model.h>

#include <filesystem>

namespace tenrill::keras {

/// Options of `load`.
struct LoadOptions {
  /// Compile the model as it was, with its optimiser's state, so that training resumes.
  bool compile = true;
};

/// Opens a whole model that Keras 3 or 2 saved: a `.keras` file, zipped or not, or an `.h5` file.
/// It never runs code from the file. Throws one Error that names all that it does not know.
[[nodiscard]] TENRILL_API nn::Model load(const std::filesystem::path& path,
                                         const LoadOptions& options = {});

/// Options of `save`.
struct SaveOptions {
  /// Keep what the model was compiled with, and its optimiser's state.
  bool compile = true;
};

/// Writes a `.keras` file for Keras 3. It appears whole or not at all. Throws one Error that names
/// all that has no form in Keras, such as a C++ function.
TENRILL_API void save(const nn::Model& model, const std::filesystem::path& path,
                      const SaveOptions& options = {});

/// Gives a built model the weights of one with the same layers, from any file that `load` opens or
/// that `save_weights` wrote in Keras 3 or 2. If one does not fit, none changes.
TENRILL_API void load_weights(const nn::Model& model, const std::filesystem::path& path);

/// Writes a built model's weights as Keras 3 does, to a file whose name ends in ".weights.h5".
TENRILL_API void save_weights(const nn::Model& model, const std::filesystem::path& path);

}  // namespace tenrill::keras
