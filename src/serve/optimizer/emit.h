#pragma once

#include <string>
#include <vector>

#include "serve/optimizer/flatten.h"

// From a Dataflow back to a GraphDef.
namespace tenrill::optimizer {

struct Emitted {
  /// An entry, by the names that its ends have in the graph.
  struct Ends {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<std::string> targets;
  };

  proto::GraphDef graph;
  std::vector<Ends> entries;
  State resources;  ///< Those that the graph uses, with the values to give them.
  State weights;    ///< Variables that stand for large constants.
};

/// The entries from `first_compiled` on become functions that XLA compiles.
Emitted emit(const Outline& saved, const State& state, std::span<const Entry> entries,
             std::size_t first_compiled);

}  // namespace tenrill::optimizer
