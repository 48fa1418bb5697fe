#pragma once

#include "proto/graph.h"

namespace tenrill::io {

/// Gives a graph's functions the form that other programs expect of a SavedModel's. Throws if one
/// needs this process to run.
void make_portable(proto::GraphDef& graph);

}  // namespace tenrill::io
