#pragma once

#include <tenrill/serve/signature.h>

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "io/resources.h"
#include "serve/optimizer/dataflow.h"
#include "serve/optimizer/outline.h"

// From a graph as it was saved to a Dataflow of what its signatures need.
namespace tenrill::optimizer {

using io::State;
using Names = std::set<std::string, std::less<>>;

struct Flattened {
  std::unique_ptr<Dataflow> flow = std::make_unique<Dataflow>();
  std::vector<Entry> entries = {};  ///< One for each signature.
  Names written = {};               ///< The resources that some signature may change.
  Names frozen = {};                ///< The variables that became constants.
  std::size_t calls = 0;            ///< How many were inlined.
  std::size_t loops = 0;            ///< How many were unrolled.
};

/// Inlines calls, takes branches that are settled, unrolls short loops and freezes each variable
/// that is neither written nor among `kept`. Ops with effects keep one order that the graph allows.
Flattened flatten(const Outline& graph, const State& state,
                  std::span<const SignatureInfo> signatures, const Names& kept = {});

}  // namespace tenrill::optimizer
