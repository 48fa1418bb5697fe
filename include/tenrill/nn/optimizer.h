#pragma once

#include <tenrill/autodiff/gradient.h>
#include <tenrill/autodiff/tape.h>
#include <tenrill/base/export.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/nn/detail.h>
#include <tenrill/state/variable.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill::nn {

/// A learning rate: a number, or a schedule.
class TENRILL_API LearningRate : public detail::Remembering {
 public:
  /// A number, which can be changed later.
  LearningRate(double rate) : rate_(rate) {}
  /// A schedule: a function in tenrill's ops from the steps done to the rate, both float32 scalars.
  template <class F>
    requires std::is_invocable_r_v<Tensor, const F&, const Tensor&> &&
             (!std::is_base_of_v<LearningRate, F>) && (!std::is_same_v<F, Tensor>)
  LearningRate(F schedule) : schedule_(std::move(schedule)) {}

  /// Whether it is a schedule.
  [[nodiscard]] bool is_schedule() const noexcept { return static_cast<bool>(schedule_); }
  /// The float32 rate after so many steps.
  Tensor operator()(const Value& step) const;

 private:
  double rate_ = 0;
  std::function<Tensor(const Tensor&)> schedule_;
};

/// Changes float32 or float64 weights by their gradients. It is a handle: its copies are the same
/// optimiser.
class TENRILL_API Optimizer : public detail::Remembering {
 public:
  /// One of Keras's by its name, such as "adam", with the default options.
  template <tenrill::detail::Text T>
  Optimizer(const T& name) : Optimizer(named(tenrill::detail::as_text(name))) {}

  /// One step, eagerly or in `jit`. A weight whose gradient is undefined is left alone, but it is
  /// an error if all are. A sparse gradient gives the same weights as its dense form.
  /// A strategy's replicas average their gradients first.
  void apply(const std::vector<Gradient>& gradients, const std::vector<Variable>& weights) const;
  /// As above, with dense gradients.
  void apply(const std::vector<Tensor>& gradients, const std::vector<Variable>& weights) const;
  /// As above, in braces.
  void apply(std::initializer_list<Tensor> gradients, const std::vector<Variable>& weights) const {
    apply(std::vector<Tensor>(gradients), weights);
  }
  /// One step down the gradients of a loss that the tape recorded.
  void minimize(GradientTape& tape, const Tensor& loss, const std::vector<Variable>& weights) const;

  /// The name of its class, such as "Adam".
  [[nodiscard]] std::string kind() const;
  /// The updates that it has made.
  [[nodiscard]] std::int64_t iterations() const;
  /// The rate of the next step.
  [[nodiscard]] double learning_rate() const;
  /// Changes it, also for steps that are already traced. Throws if it has a schedule.
  void set_learning_rate(double rate) const;

  /// Before the first step: spares these weights the weight decay.
  void exclude_from_weight_decay(const std::vector<Variable>& weights) const;
  /// Before the first step: spares the weights whose names contain this, such as "bias".
  void exclude_from_weight_decay(std::string_view name_part) const;
  /// With `use_ema`: replaces the weights by their averages, as `fit` does when it ends.
  void finalize_variable_values() const;

  /// Its counters, and what it keeps for each of `weights` under that weight's position.
  [[nodiscard]] TensorMap state(const std::vector<Variable>& weights) const;
  /// Takes back what `state` gave. If that does not fit, no value changes.
  void restore(const std::vector<Variable>& weights, const TensorMap& state) const;

 protected:
  /// For the built-in optimisers.
  explicit Optimizer(detail::OptimizerDefinition definition);

 private:
  class State;

  static Optimizer named(std::string_view name);

  std::shared_ptr<State> state_;
};

}  // namespace tenrill::nn
