#pragma once

#include <tenrill/io/io_op.h>

#include <optional>

#include "proto/graph.h"

namespace tenrill::io {

/// What a node can do outside the process, if anything.
std::optional<IoKind> io_kind_of(const proto::NodeDef& node);

}  // namespace tenrill::io
