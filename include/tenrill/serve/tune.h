#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace tenrill {

/// Options of `Model::tune`.
struct TuneOptions {
  /// The signature that the inputs are for. Empty is the default one.
  std::string signature = {};
  /// How long to time each candidate, beside the best so far.
  std::chrono::milliseconds time_each{400};
  /// How far a float may be from the saved graph's, relatively and absolutely.
  double tolerance = 1e-4;
};

/// One way to run a model that `Model::tune` tried.
struct TuneCandidate {
  std::string name;     ///< How it differs from the best before it, for people.
  double speed_up = 0;  ///< Over the graph as it was saved. 0 if it was refused.
  bool kept = false;    ///< Whether the model now runs with that difference.
  std::string refusal;  ///< Why it cannot be used: an error, or different answers. Else empty.
};

/// What `Model::tune` found.
struct TuneReport {
  std::vector<TuneCandidate> candidates;  ///< In the order in which they were tried.
  double speed_up = 1;                    ///< Of the model now, over the graph as it was saved.
};

}  // namespace tenrill
