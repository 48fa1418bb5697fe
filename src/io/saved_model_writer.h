#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/resources.h"
#include "proto/saved_model.h"

namespace tenrill::io {

/// What goes into a SavedModel.
struct SavedModelContents {
  proto::GraphDef graph = {};  ///< Without the nodes that save and restore, which are added.
  proto::Map<proto::SignatureDef> signatures = {};
  std::vector<std::string> tags = {"serve"};
  State state = {};  ///< The graph's variables and tables.
  /// Files to copy in, by the variable that is given each one's path as the model loads.
  proto::Map<std::filesystem::path> assets = {};
  proto::Map<std::string> other_files = {};  ///< The text of more files in the folder, by name.
};

/// The folder appears whole or not at all. It replaces only an empty one, or one that has each of
/// `other_files` and nothing that this would not write.
void write_saved_model(const std::filesystem::path& folder, SavedModelContents contents);

}  // namespace tenrill::io
