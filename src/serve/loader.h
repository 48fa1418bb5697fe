#pragma once

#include <tenrill/serve/model.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/saved_model_writer.h"
#include "proto/saved_model.h"
#include "serve/bound_signature.h"

// From a model's files to a session that is ready to be called.
namespace tenrill {

struct detail::LoadedModel {
  std::string origin;  ///< The call that loaded it, for messages.
  std::shared_ptr<const Runner> runner;
  std::vector<std::shared_ptr<const BoundSignature>> signatures;
  std::shared_ptr<const BoundSignature> default_signature;  ///< Null if there is none.
};

/// Loads a binary GraphDef.
detail::LoadedModel load_frozen_graph(std::string graph_def, const ModelOptions& options);

/// Loads one graph of the SavedModel in `folder`, restores its variables and fills its tables.
detail::LoadedModel load_saved_model(const std::filesystem::path& folder,
                                     const proto::SavedModel& saved_model,
                                     const ModelOptions& options);

/// Loads one of Keras's files, as if it had been exported.
detail::LoadedModel load_keras_file(const std::filesystem::path& path, const ModelOptions& options);

/// That export, with "serving_default" as its one signature.
io::SavedModelContents keras_file_as_export(const std::filesystem::path& path);

/// The signatures of an export.
std::vector<SignatureInfo> signatures_of(const io::SavedModelContents& contents);

}  // namespace tenrill
