#pragma once

/// @file
/// The ops with which a model can reach beyond its own process.

#include <tenrill/base/export.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace tenrill {

/// What such an op can do.
enum class IoKind {
  reads_files,   ///< It reads or lists files, which a path such as `gs://` can put on the network.
  writes_files,  ///< It writes, moves or removes files, likewise.
  uses_network,  ///< It calls another process, or listens for one.
  hides_code,    ///< It runs code that is not in the graph as ops, and so could do any of these.
};

/// The enumerator's name, such as "reads_files".
[[nodiscard]] TENRILL_API std::string_view to_string(IoKind kind) noexcept;

/// All of a graph's nodes of one such op.
struct IoOp {
  std::string op;                     ///< Such as "WriteFile".
  IoKind kind = IoKind::reads_files;  ///< What it can do.
  std::string node;                   ///< The name of the first.
  std::size_t count = 0;              ///< How many there are.
};

}  // namespace tenrill
