#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/checkpoint.h"
#include "io/saved_model_writer.h"
#include "serve/engine.h"
#include "serve/optimizer/outline.h"

// Giving a SavedModel's variables and tables their values.
namespace tenrill {

/// The steps that do it. A frozen graph has none.
struct Restore {
  proto::SaverDef saver = {};
  std::optional<io::CheckpointPrefix> variables = {};
  /// In place of those two: values to feed, by their placeholders, and the op that assigns them.
  TensorMap values = {};
  std::string assign_op = {};
  std::string init_op = {};  ///< It fills tables, and hands over the assets' paths.
};

/// The name of a graph's init op; empty if it has none.
std::string init_op_of(const proto::MetaGraphDef& graph);

/// The steps for a model that is in memory, and no file. It adds them to the graph.
Restore restore_from_memory(io::SavedModelContents& contents);

/// Takes the steps in a session.
void run_restore(const SessionState& session, const Restore& restore, const Source& source);

/// Takes the steps in a session of their own, and gives what they made. Throws if they make
/// something that cannot be moved from there.
io::State restored_state(const optimizer::Outline& graph, const Restore& restore,
                         const Source& source);

}  // namespace tenrill
