#pragma once

#include "nn/training/step.h"

namespace tenrill::nn {

/// The steps' reports, added up in double precision.
class Tally {
 public:
  /// Counts a batch of `samples`.
  void add(const std::vector<Report>& reports, std::int64_t samples, const Plan& plan);
  /// The losses and the metrics so far.
  [[nodiscard]] Logs logs(const Plan& plan) const;

  [[nodiscard]] TensorMap state() const;
  void restore(const TensorMap& state);

 private:
  std::map<std::string, std::vector<double>, std::less<>> totals_;
};

}  // namespace tenrill::nn
