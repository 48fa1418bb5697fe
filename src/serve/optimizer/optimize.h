#pragma once

#include <span>
#include <string>
#include <vector>

#include "serve/optimizer/emit.h"
#include "serve/settings.h"

// The passes in their order, and the choice of how to run what they give.
namespace tenrill::optimizer {

/// A graph to make a session of.
struct Optimized {
  Emitted emitted;
  /// For each entry, the signature that it serves. Those with fixed shapes come last.
  std::vector<std::size_t> signatures;
  /// For each entry, how many times its smallest inputs' elements it takes on one thread.
  std::vector<double> one_thread_up_to;
  Names written;
  Settings settings;
  std::vector<std::string> notes;  ///< What was done and why, a sentence each.
};

/// Throws if the graph has to stay as it is. What `settings` leaves open follows from its cost.
Optimized optimize(const Outline& graph, const State& state,
                   std::span<const SignatureInfo> signatures, Settings settings,
                   bool chooses_threads);

/// Only the passes whose result any TensorFlow can run. The variables in `kept` are not frozen.
Emitted optimize_portably(const Outline& graph, const State& state,
                          std::span<const SignatureInfo> signatures, const Names& kept);

}  // namespace tenrill::optimizer
