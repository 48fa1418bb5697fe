#pragma once

#include <filesystem>

namespace tenrill::io {

/// Throws `data_loss` unless every block of a checkpoint's index has the right checksum.
/// TensorFlow's reader skips a damaged block in silence, with all the tensors that it lists.
void verify_checkpoint_index(const std::filesystem::path& index);

}  // namespace tenrill::io
