#pragma once

/// @file
/// Whole files as scalar strings, as in `tf.io`.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/graph/operation.h>

#include <filesystem>
#include <optional>

namespace tenrill {

/// The bytes of a file. A graph reads it each time it runs.
TENRILL_API Tensor read_file(const std::filesystem::path& path);

/// As above, for a path in a scalar string.
TENRILL_API Tensor read_file(const Tensor& path);

/// Makes a scalar string the bytes of a file, which is replaced, or made along with its folders.
/// A failure leaves the old file whole. That does not hold in a graph, a trace or a DeviceScope, or
/// for a path such as `gs://`, where TensorFlow's own op writes. In a graph, it gives the operation
/// to run as a target.
TENRILL_API std::optional<Operation> write_file(const std::filesystem::path& path,
                                                const Tensor& contents);

/// As above, for a path in a scalar string.
TENRILL_API std::optional<Operation> write_file(const Tensor& path, const Tensor& contents);

}  // namespace tenrill
