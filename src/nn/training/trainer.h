#pragma once

#include <list>
#include <mutex>

#include "nn/training/step.h"

namespace tenrill::distribute {
using detail::StrategyState;
}  // namespace tenrill::distribute

namespace tenrill::nn {

/// What a step is for.
enum class Task : std::uint8_t { train, test, predict };

/// For each of a batch's tensors, what a trace may assume of its shape. Empty for all of it.
using Assumed = std::vector<Shape>;

/// What a model was compiled with, and the traces of its steps. It holds no handle of the model,
/// which owns it.
class Training {
 public:
  /// That of a model. One that is not compiled can only predict.
  static std::shared_ptr<Training> of(const Model& model);

  Training() = default;
  Training(const Optimizer& optimizer, Losses losses, CompileOptions options);

  /// Throws if the model is not compiled.
  [[nodiscard]] const Optimizer& optimizer() const;

  [[nodiscard]] bool is_compiled() const { return optimizer_.has_value(); }
  [[nodiscard]] const Losses& losses() const { return losses_; }
  [[nodiscard]] const CompileOptions& options() const { return options_; }

  /// Null if it has none.
  [[nodiscard]] distribute::StrategyState* strategy() const;
  /// Likewise, but null unless there are other workers.
  [[nodiscard]] distribute::StrategyState* team() const;
  [[nodiscard]] bool is_chief() const {
    return !options_.strategy || options_.strategy->is_chief();
  }

  /// The plan for such inputs, which it builds the model for. It has no outputs if a custom step
  /// has neither losses nor metrics.
  std::shared_ptr<const Plan> plan(Task task, const Model& model, const Tensors& inputs,
                                   const Assumed& assumed);
  /// Traces a step without running it, so that its errors come early and its weights exist.
  void prepare(Task task, const StepState& step, const Assumed& assumed);
  /// Runs a step. For `Task::predict`, the reports are the outputs.
  std::vector<Report> run(Task task, const StepState& step, const Assumed& assumed);

  std::int64_t passes = 0;  ///< Over training data, so that the next `fit` has another order.
  bool has_agreed = false;  ///< Whether the workers have compared their models for brief calls.

 private:
  class Traced;

  [[nodiscard]] std::vector<Report> perform(Task task, StepState step) const;
  std::shared_ptr<const Traced> traced(Task task, const StepState& step, const Assumed& assumed);

  std::optional<Optimizer> optimizer_;
  Losses losses_;
  CompileOptions options_;
  std::recursive_mutex mutex_;
  // The most recently used come first.
  std::list<std::pair<std::string, std::shared_ptr<const Plan>>> plans_;
  std::list<std::pair<std::string, std::shared_ptr<const Traced>>> traces_;
};

}  // namespace tenrill::nn
