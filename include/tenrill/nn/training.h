#pragma once

#include <tenrill/data/dataset.h>
#include <tenrill/distribute/strategy.h>
#include <tenrill/nn/callback.h>
#include <tenrill/nn/detail.h>
#include <tenrill/nn/logs.h>
#include <tenrill/nn/loss.h>
#include <tenrill/nn/metric.h>
#include <tenrill/nn/optimizer.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenrill::nn {

class Model;

/// One loss for every output, a list with one for each, or some by the outputs' names.
class Losses {
 public:
  /// None: the model adds its own, or has its own step.
  Losses() = default;
  /// The same for every output.
  template <std::convertible_to<Loss> T>
  Losses(const T& loss) : in_order_{Loss(loss)} {}
  /// One for each output.
  Losses(std::initializer_list<Loss> losses) : in_order_(losses) {}
  /// One for each output.
  Losses(std::vector<Loss> losses) : in_order_(std::move(losses)) {}
  /// By name. An output that is left out takes no labels.
  Losses(std::initializer_list<std::pair<const std::string, Loss>> losses) : by_name_(losses) {}
  /// By name.
  Losses(std::map<std::string, Loss> losses) : by_name_(std::move(losses)) {}

  /// Those given without names.
  [[nodiscard]] const std::vector<Loss>& in_order() const noexcept { return in_order_; }
  /// Those given by name.
  [[nodiscard]] const std::map<std::string, Loss>& by_name() const noexcept { return by_name_; }

 private:
  std::vector<Loss> in_order_;
  std::map<std::string, Loss> by_name_;
};

/// What a custom step is given: one batch, and the means to report on it.
class TENRILL_API Step {
 public:
  /// The model.
  [[nodiscard]] const Model& model() const;
  /// The batch's inputs.
  [[nodiscard]] const std::vector<Tensor>& inputs() const;
  /// Its labels, in the order of the outputs.
  [[nodiscard]] const std::vector<Tensor>& labels() const;
  /// Its sample weights: none, or one tensor for each of the labels.
  [[nodiscard]] const std::vector<Tensor>& sample_weights() const;

  /// The compiled losses of the model's outputs, plus `Layer::losses()`. It is logged as "loss".
  Tensor compute_loss(const std::vector<Tensor>& outputs);
  /// Counts the model's outputs towards the compiled metrics.
  void update_metrics(const std::vector<Tensor>& outputs);
  /// Logs the mean of a value, in which each batch counts by its size.
  void log(std::string_view name, const Tensor& value);

 private:
  friend struct detail::StepState;
  explicit Step(detail::StepState& state) : state_(&state) {}

  detail::StepState* state_;
};

/// Options of `Model::compile`.
struct CompileOptions {
  std::vector<double> loss_weights = {};      ///< A factor for each output that has a loss.
  std::vector<Metric> metrics = {};           ///< For each such output. They ignore sample weights.
  std::vector<Metric> weighted_metrics = {};  ///< Likewise, but they heed them.
  /// Metrics of single outputs, by the outputs' names. They ignore sample weights.
  std::map<std::string, std::vector<Metric>> output_metrics = {};
  bool run_eagerly = false;  ///< Do not trace the steps, so that they can be debugged.
  bool jit_compile = false;  ///< Compile the steps with XLA.
  /// Takes the place of the step of `fit`. It is traced, as by `jit`.
  std::function<void(Step&)> train_step = {};
  /// Takes the place of the step of `evaluate` and of validation.
  std::function<void(Step&)> test_step = {};
  /// Shares each batch of `fit` and `evaluate` among its replicas. Only the chief then prints, and
  /// writes the model's files.
  std::optional<distribute::Strategy> strategy = {};
};

/// What a model is validated on: `{x, y}`, `{x, y, sample_weight}` or batches.
struct ValidationData {
  /// Nothing.
  ValidationData() = default;
  /// Samples.
  ValidationData(data::Item inputs, data::Item labels, data::Item weights = {})
      : x(std::move(inputs)), y(std::move(labels)), sample_weight(std::move(weights)) {}
  /// Batches.
  ValidationData(data::Dataset dataset) : batches(std::move(dataset)) {}

  data::Item x;                          ///< The inputs.
  data::Item y;                          ///< The labels.
  data::Item sample_weight;              ///< The samples' weights.
  std::optional<data::Dataset> batches;  ///< In place of those three.
};

/// Options of `Model::fit`.
struct FitOptions {
  std::int64_t epochs = 1;                      ///< The epoch to stop before.
  std::optional<std::int64_t> batch_size = {};  ///< For tensors: 32 by default.
  /// 0 prints nothing, 2 a line for each epoch, and 1 also a progress bar on a terminal.
  int verbose = 1;
  std::vector<Callback> callbacks = {};  ///< Called in this order.
  double validation_split = 0;           ///< Validate on this last part of the tensors.
  ValidationData validation_data = {};   ///< Or on this.
  bool shuffle = true;                   ///< For tensors: a new order in each epoch.
  /// The weights of classes' samples in the loss; 1 for a class that is left out.
  std::map<std::int64_t, double> class_weight = {};
  data::Item sample_weight = {};   ///< For tensors: one for all outputs, or one for each.
  std::int64_t initial_epoch = 0;  ///< The epoch to start at.
  /// By default an epoch is one pass over the data. With this, it goes on where the last ended.
  std::optional<std::int64_t> steps_per_epoch = {};
  std::optional<std::int64_t> validation_steps = {};       ///< The most batches to validate on.
  std::optional<std::int64_t> validation_batch_size = {};  ///< By default `batch_size`.
  std::int64_t validation_freq = 1;                        ///< Validate once in so many epochs.
  /// Decides the order of the samples. By default it is drawn, so `random::set_seed` decides.
  std::optional<std::int64_t> seed = {};
};

/// Options of `Model::evaluate`.
struct EvaluateOptions {
  std::optional<std::int64_t> batch_size = {};  ///< For tensors: 32 by default.
  int verbose = 0;                              ///< As for `fit`.
  data::Item sample_weight = {};                ///< For tensors.
  std::optional<std::int64_t> steps = {};       ///< The most batches to take.
};

/// Options of `Model::predict`.
struct PredictOptions {
  std::optional<std::int64_t> batch_size = {};  ///< For tensors: 32 by default.
  int verbose = 0;                              ///< As for `fit`.
  std::optional<std::int64_t> steps = {};       ///< The most batches to take.
};

}  // namespace tenrill::nn
