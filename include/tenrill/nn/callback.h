#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/nn/detail.h>
#include <tenrill/nn/logs.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace tenrill::nn {

class Model;

/// A call of `fit` that is under way, as its callbacks see it.
class TENRILL_API Run {
 public:
  /// The model.
  [[nodiscard]] const Model& model() const;
  /// The epoch, counted from 0.
  [[nodiscard]] std::int64_t epoch() const;
  /// The steps done in this epoch.
  [[nodiscard]] std::int64_t step() const;
  /// The steps done in this run, those before it was resumed included.
  [[nodiscard]] std::int64_t total_steps() const;
  /// The losses and metrics of the epoch so far. At its end they include the validation's, and
  /// what a callback adds goes into the history.
  [[nodiscard]] Logs& logs();

  /// Whether this process is the one that should write: it is, unless it is another worker of a
  /// strategy.
  [[nodiscard]] bool is_chief() const;

  /// Makes this step the last, for all workers. The epoch is then validated and ended.
  void stop();

  /// All that is needed to go on from here: the model, the optimiser, the random state, the
  /// position, the logs and the callbacks' states.
  [[nodiscard]] TensorMap state() const;
  /// In `on_train_begin`: goes on from such a state. The other workers follow the chief.
  void resume(const TensorMap& state);

 private:
  friend class detail::Fitting;
  explicit Run(detail::Fitting& fitting) : fitting_(&fitting) {}

  detail::Fitting* fitting_;
};

/// Functions that `fit` calls. Set those that you need:
/// `Callback{.on_epoch_end = [](Run& run) { ... }}`.
struct Callback {
  std::function<void(Run&)> on_train_begin = {};        ///< Before the first epoch.
  std::function<void(Run&)> on_epoch_begin = {};        ///< Not for an epoch resumed midway.
  std::function<void(Run&)> on_train_batch_begin = {};  ///< Before each step.
  std::function<void(Run&)> on_train_batch_end = {};    ///< After it.
  std::function<void(Run&)> on_epoch_end = {};          ///< After the validation.
  std::function<void(Run&)> on_train_end = {};          ///< Unless `fit` throws.

  std::function<TensorMap()> state = {};               ///< What a checkpoint must hold of it.
  std::function<void(const TensorMap&)> restore = {};  ///< Takes that back.
  /// Tells its state from those of other kinds of callback, where workers have different ones.
  std::string state_name = "callback";
  /// Whether it is called after the others, as one that saves or resumes the run has to be.
  bool comes_last = false;
};

}  // namespace tenrill::nn
