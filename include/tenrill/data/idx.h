#pragma once

/// @file
/// IDX, the format of MNIST. A file can be gzipped.

#include <tenrill/base/export.h>
#include <tenrill/data/dataset.h>

#include <filesystem>

namespace tenrill::data {

/// The whole array of an IDX file, with the dtype that it is stored in.
TENRILL_API Tensor load_idx(const std::filesystem::path& path);

/// The rows of an IDX file, read as they are needed.
TENRILL_API Dataset from_idx(const std::filesystem::path& path);

}  // namespace tenrill::data
