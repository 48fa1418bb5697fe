#pragma once

#include <tenrill/nn/optimizer.h>

#include <optional>

#include "nn/blueprint.h"

// How an optimiser is written: which variables it keeps for each weight, and a rule for one step.
namespace tenrill::nn {

/// A variable that an optimiser keeps.
struct SlotKind {
  std::string name;
  double initial = 0;
};

/// What the updates of one step share, in the weights' dtype.
struct Moment {
  Tensor rate;
  std::function<Tensor()> step;  ///< Counted from 1.
  const std::vector<Variable>& scalars;

  [[nodiscard]] Tensor number(double value) const { return ops::scalar(value, rate.dtype()); }
};

/// Changes one weight and its slots.
using Update = std::function<void(const Variable& weight, const Gradient& gradient,
                                  const std::vector<Variable>& slots)>;

struct UpdateRule {
  std::vector<SlotKind> slots = {};    ///< For each weight, in its shape.
  std::vector<SlotKind> scalars = {};  ///< For all of them.
  /// Whether rows with no gradient stay as they are. Only then is it given sparse gradients, in
  /// which no row repeats.
  bool skips_rows = false;
  std::function<Update(const Moment&)> begin = {};
};

using detail::OptimizerDefinition;

struct detail::OptimizerDefinition {
  OptimizerDefinition(std::string name, const auto& options, UpdateRule update_rule)
      : kind(std::move(name)),
        rule(std::move(update_rule)),
        learning_rate(options.learning_rate),
        weight_decay(options.weight_decay),
        clipnorm(options.clipnorm),
        clipvalue(options.clipvalue),
        global_clipnorm(options.global_clipnorm),
        use_ema(options.use_ema),
        ema_momentum(options.ema_momentum),
        ema_overwrite_frequency(options.ema_overwrite_frequency),
        accumulation_steps(options.gradient_accumulation_steps.value_or(1)) {}

  std::string kind;
  UpdateRule rule;
  LearningRate learning_rate;
  double weight_decay;
  std::optional<double> clipnorm;
  std::optional<double> clipvalue;
  std::optional<double> global_clipnorm;
  bool use_ema;
  double ema_momentum;
  std::optional<std::int64_t> ema_overwrite_frequency;
  std::int64_t accumulation_steps;
};

/// The gradients, clipped as the definition says. Sparse ones must have no repeated row.
std::vector<Gradient> clipped_gradients(std::vector<Gradient> gradients,
                                        const OptimizerDefinition& definition);

}  // namespace tenrill::nn
