#pragma once

#include <tenrill/nn/callback.h>

#include <optional>
#include <string>

namespace tenrill::nn {

/// Watches one value of the logs, and knows the best so far.
class Monitor {
 public:
  /// `owner` names the callback in errors.
  Monitor(std::string owner, std::string name, const std::string& mode, double min_delta = 0);

  /// The value now, with the sign that makes less better. Nothing if this epoch was not validated.
  [[nodiscard]] std::optional<double> cost(Run& run) const;
  /// The same of another value.
  [[nodiscard]] double cost_of(Run& run, double value) const;
  /// Whether one cost improves on another.
  [[nodiscard]] bool beats(double cost, double other) const { return cost + min_delta_ < other; }
  /// Whether a cost improves on the best, which it then becomes. NaN never does.
  bool improves(double cost);

  double best;  ///< The least cost.
  void reset();

 private:
  std::string owner_;
  std::string name_;
  std::size_t mode_;
  double min_delta_;
};

}  // namespace tenrill::nn
