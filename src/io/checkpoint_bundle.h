#pragma once

#include <tenrill/core/tensor_map.h>

#include <filesystem>
#include <string>

// A bundle is TensorFlow's name for a checkpoint's index and data files.
namespace tenrill::io {

/// Throws for what a bundle cannot hold, on some of which TensorFlow aborts.
void require_savable(const TensorMap& tensors);

/// Writes the bundle `stem` and a state file that names it into a new folder.
void draft_checkpoint(const std::filesystem::path& folder, const std::string& stem,
                      const TensorMap& tensors);

}  // namespace tenrill::io
