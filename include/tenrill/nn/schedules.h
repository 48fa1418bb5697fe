#pragma once

#include <tenrill/nn/optimizer.h>

#include <cstdint>
#include <optional>
#include <vector>

// Learning rates that change from step to step.
namespace tenrill::nn::schedules {

/// Options of `ExponentialDecay` and `InverseTimeDecay`.
struct DecayOptions {
  bool staircase = false;  ///< Round `step / decay_steps` down.
};

/// `initial_learning_rate * decay_rate ^ (step / decay_steps)`.
struct TENRILL_API ExponentialDecay : LearningRate {
  /// A new one.
  explicit ExponentialDecay(double initial_learning_rate, std::int64_t decay_steps,
                            double decay_rate, const DecayOptions& options = {});
};

/// `initial_learning_rate / (1 + decay_rate * step / decay_steps)`.
struct TENRILL_API InverseTimeDecay : LearningRate {
  /// A new one.
  explicit InverseTimeDecay(double initial_learning_rate, std::int64_t decay_steps,
                            double decay_rate, const DecayOptions& options = {});
};

/// A rate for each range of steps.
struct TENRILL_API PiecewiseConstantDecay : LearningRate {
  /// `values[i]` holds up to and with the step `boundaries[i]`, and the last value after them.
  explicit PiecewiseConstantDecay(const std::vector<std::int64_t>& boundaries,
                                  const std::vector<double>& values);
};

/// Options of `PolynomialDecay`.
struct PolynomialDecayOptions {
  double end_learning_rate = 0.0001;  ///< The rate after `decay_steps`.
  double power = 1;                   ///< Of the part of the steps that is left.
  bool cycle = false;                 ///< Then go on to the next multiple of `decay_steps`.
};

/// Falls to a last rate.
struct TENRILL_API PolynomialDecay : LearningRate {
  /// A new one.
  explicit PolynomialDecay(double initial_learning_rate, std::int64_t decay_steps,
                           const PolynomialDecayOptions& options = {});
};

/// Options of `CosineDecay`.
struct CosineDecayOptions {
  double alpha = 0;                          ///< The last rate, as a part of the first.
  std::optional<double> warmup_target = {};  ///< First rise linearly to this, and fall from it.
  std::int64_t warmup_steps = 0;             ///< The steps of that rise.
};

/// Falls along half a cosine.
struct TENRILL_API CosineDecay : LearningRate {
  /// A new one.
  explicit CosineDecay(double initial_learning_rate, std::int64_t decay_steps,
                       const CosineDecayOptions& options = {});
};

/// Options of `CosineDecayRestarts`.
struct CosineDecayRestartsOptions {
  double t_mul = 2;  ///< How many times longer each fall is than the last.
  double m_mul = 1;  ///< How many times higher it starts.
  double alpha = 0;  ///< The last rate, as a part of the first.
};

/// Falls along half a cosine, again and again.
struct TENRILL_API CosineDecayRestarts : LearningRate {
  /// A new one.
  explicit CosineDecayRestarts(double initial_learning_rate, std::int64_t first_decay_steps,
                               const CosineDecayRestartsOptions& options = {});
};

}  // namespace tenrill::nn::schedules
