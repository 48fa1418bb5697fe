#pragma once

#include "nn/training/trainer.h"

namespace tenrill::nn {

/// The steps' reports, added up in double precision.
class Tally {
 public:
  /// Counts a batch of `samples`, which is 0 for a replica's stand-in.
  void add(const std::vector<Report>& reports, std::int64_t samples, const Plan& plan);
  /// Adds what the other workers have counted since the last time. `team` can be null.
  void settle(const distribute::StrategyState* team);
  /// The losses and the metrics so far.
  [[nodiscard]] Logs logs(const Plan& plan) const;

  [[nodiscard]] TensorMap state() const;
  void restore(const TensorMap& state);

 private:
  using ByName = std::map<std::string, std::vector<double>, std::less<>>;

  ByName totals_;
  ByName settled_;  // the part of those that all workers have
};

}  // namespace tenrill::nn
