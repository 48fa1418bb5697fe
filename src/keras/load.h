#pragma once

#include <tenrill/keras/files.h>

namespace tenrill::keras {

/// `load`, without its name in front of an error's message.
nn::Model read_model(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace tenrill::keras
