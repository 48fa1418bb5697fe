#pragma once

#include <tenrill/core/tensor_map.h>

#include <optional>
#include <string>
#include <vector>

#include "io/saved_model_files.h"
#include "io/saved_model_writer.h"

// Giving a SavedModel's variables and tables their values.
namespace tenrill::io {

/// The steps that do it. A frozen graph has none.
struct Restore {
  proto::SaverDef saver = {};
  std::optional<std::filesystem::path> variables = {};  ///< The checkpoint's prefix.
  std::string object_graph = {};  ///< Serialized. It has the shapes that the variables must have.
  /// In place of those: values to feed, by their placeholders, and the op that assigns them.
  TensorMap values = {};
  std::string assign_op = {};
  std::string init_op = {};  ///< It fills tables, and hands over the assets' paths.
  std::vector<Asset> assets = {};
};

/// The operation that fills a graph's tables; empty if it has none.
std::string init_op_of(const proto::MetaGraphDef& graph);

/// Whether the graph is unusable without a checkpoint.
bool needs_checkpoint(const proto::MetaGraphDef& meta_graph, const proto::GraphDef& definition);

/// The steps for one graph of the SavedModel in `folder`. Throws if a file is missing.
Restore restore_of(const std::filesystem::path& folder, const proto::MetaGraphDef& graph,
                   const proto::GraphDef& definition);

/// The steps for a model that is in memory, and no file. It adds them to the graph.
Restore restore_from_memory(SavedModelContents& contents);

/// Takes the steps in a session.
void run_restore(const SessionState& session, const Restore& restore);

}  // namespace tenrill::io
