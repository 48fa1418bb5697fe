#pragma once

#include <tenrill/io/io_op.h>

#include <vector>

#include "proto/saved_model.h"

// Finding the ops with which a model can reach beyond its own process.
namespace tenrill::io {

/// Those of a frozen graph, sorted by op.
std::vector<IoOp> io_ops_in(const proto::GraphDef& graph);

/// Those of a SavedModel's graph, but for those that read its own variables and assets as it loads,
/// and a saver that nothing runs. `fetches` are called besides its signatures.
std::vector<IoOp> io_ops_in(const proto::GraphDef& graph, const proto::MetaGraphDef& meta_graph,
                            std::vector<std::string> fetches = {});

/// Throws an Error that names them, if there are any.
void refuse_io(const std::vector<IoOp>& ops);

}  // namespace tenrill::io
