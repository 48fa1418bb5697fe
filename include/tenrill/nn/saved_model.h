#pragma once

#include <tenrill/nn/model.h>

#include <filesystem>
#include <string>
#include <vector>

namespace tenrill::nn {

/// Options of `load_saved_model`.
struct SavedModelOptions {
  std::string signature = {};  ///< By default "serving_default", or else the only one.
  /// The signature's outputs to give, in this order. By default all, sorted by name.
  std::vector<std::string> outputs = {};
  std::vector<std::string> tags = {};  ///< Which of its graphs; by default that for serving.
  std::string name = {};               ///< The layer's name; by default "saved_model".
  bool refuse_io = false;              ///< As in `ModelOptions`.
};

/// A signature of a TensorFlow 2 SavedModel as a layer, to be fine-tuned. Its inputs are the
/// signature's, sorted by name. Its weights are the variables that the signature uses, under their
/// names in Python. It computes as it was exported, whether or not the call trains.
[[nodiscard]] TENRILL_API Model load_saved_model(const std::filesystem::path& folder,
                                                 const SavedModelOptions& options = {});

}  // namespace tenrill::nn
