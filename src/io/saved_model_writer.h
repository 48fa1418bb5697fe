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
  proto::Map<std::string> other_files = {};      ///< The text of more files in the folder, by name.
  std::vector<std::string> initializers = {};    ///< Nodes to run as the model loads.
  proto::Map<std::string> checkpoint_keys = {};  ///< For variables that do not go by their nodes.
  std::string object_graph = {};  ///< A serialized SavedObjectGraph, if Python is to have one.
  std::string checkpoint_objects = {};  ///< The serialized TrackableObjectGraph that goes with it.
};

/// The folder appears whole or not at all. It replaces only an empty one, or a model of the same
/// kind, with or without objects, that was written here and has no file added.
void write_saved_model(const std::filesystem::path& folder, SavedModelContents contents);

}  // namespace tenrill::io
