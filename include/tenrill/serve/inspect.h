#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/base/shape.h>
#include <tenrill/io/io_op.h>
#include <tenrill/serve/signature.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tenrill {

/// The kinds of file that `Model::load` opens.
enum class ModelFormat { saved_model, frozen_graph, keras };

/// One graph of a model. A SavedModel can hold several, told apart by their tags.
struct GraphInfo {
  std::vector<std::string> tags;   ///< Only a SavedModel has any.
  std::string tensorflow_version;  ///< The version that wrote it; empty if it does not say.
  /// Sorted by name. A frozen graph has one, "serving_default", with its likely inputs and outputs.
  std::vector<SignatureInfo> signatures;
  /// The operations of a frozen graph that are run for their effect, such as "init".
  std::vector<std::string> targets;
  /// Its ops that touch files or the network, sorted by op. A SavedModel's saver is not listed
  /// unless the model runs it, nor is the reading of its own variables and assets as it loads.
  std::vector<IoOp> io_ops = {};
};

/// One variable that a model stores.
struct VariableInfo {
  std::string name;  ///< Its name in Python, such as "dense/kernel". It need not be unique.
  DType dtype = DType::float32;  ///< The type of its elements.
  Shape shape;                   ///< The sizes of its dimensions.
  std::string key;               ///< Its key in the checkpoint, or else its node in the graph.
};

/// What a model's files hold.
struct ModelInfo {
  ModelFormat format = ModelFormat::saved_model;  ///< The kind of model.
  std::filesystem::path path;                     ///< The model's folder or file.
  std::uintmax_t size_bytes = 0;                  ///< The size of its files.
  std::vector<GraphInfo> graphs;                  ///< At least one.
  std::vector<VariableInfo> variables;            ///< Sorted by key.
};

/// Describes whatever `Model::load` accepts, without running any of it. Only of a Keras file
/// does it read the weights.
TENRILL_API ModelInfo inspect_model(const std::filesystem::path& path);

}  // namespace tenrill
