#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "proto/saved_model.h"

// The files beside saved_model.pb.
namespace tenrill::io {

/// Whether `model_folder` has a checkpoint's index.
bool has_variables(const std::filesystem::path& model_folder);

/// The prefix of the checkpoint in `model_folder`. Throws if it has a file missing, or a Git LFS
/// pointer for one.
std::filesystem::path find_variables(const std::filesystem::path& model_folder);

/// A file that the graph reads, such as a vocabulary.
struct Asset {
  std::string tensor_name;  ///< Where the graph takes its path.
  std::filesystem::path path;
};

/// The assets as the graph lists them.
std::vector<proto::AssetFileDef> asset_files_of(const proto::MetaGraphDef& graph);

/// The graph's assets. Throws if one is missing, is a Git LFS pointer or is outside the folder.
std::vector<Asset> find_assets(const std::filesystem::path& model_folder,
                               const proto::MetaGraphDef& graph);

}  // namespace tenrill::io
