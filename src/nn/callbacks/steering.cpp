#include <tenrill/nn/callbacks.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/reduce.h>

#include <cmath>

#include "nn/callbacks/monitor.h"
#include "nn/stored.h"
#include "nn/training/fitting.h"

// The callbacks that stop a run or change its learning rate.
namespace tenrill::nn {
namespace {

struct Patience {
  Monitor monitor;
  std::int64_t waited = 0;
  std::int64_t cooling = 0;
  Tensors best_weights = {};
};

// Has a callback start each run afresh, and keep its patience in checkpoints.
void keep_patience(Callback& callback, const char* name,
                   const std::shared_ptr<Patience>& patience) {
  callback.state_name = name;
  callback.on_train_begin = [patience](Run& /*run*/) {
    *patience = {patience->monitor};
    patience->monitor.reset();
  };
  callback.state = [patience] {
    TensorMap state{{"best", ops::scalar(patience->monitor.best, DType::float64)},
                    {"waited", ops::index_scalar(patience->waited)},
                    {"cooling", ops::index_scalar(patience->cooling)}};
    for (std::size_t i = 0; i < patience->best_weights.size(); ++i)
      state[fmt::format("weights/{}", i)] = patience->best_weights[i];
    return state;
  };
  callback.restore = [patience](const TensorMap& state) {
    patience->monitor.best = state.at("best").item<double>();
    patience->waited = state.at("waited").item<std::int64_t>();
    patience->cooling = state.at("cooling").item<std::int64_t>();
    const TensorMap weights = found_under("weights/", state);
    patience->best_weights.clear();
    for (std::size_t i = 0; i < weights.size(); ++i)
      patience->best_weights.push_back(weights.at(std::to_string(i)));
  };
}

}  // namespace

EarlyStopping::EarlyStopping(const EarlyStoppingOptions& options) {
  Arguments("EarlyStopping").not_negative("patience", options.patience);
  const auto patience = std::make_shared<Patience>(
      Patience{{"EarlyStopping", options.monitor, options.mode, options.min_delta}});
  keep_patience(*this, "EarlyStopping", patience);
  on_epoch_end = [patience, options](Run& run) {
    Monitor& monitor = patience->monitor;
    const std::optional<double> cost = monitor.cost(run);
    if (!cost || run.epoch() < options.start_from_epoch) return;
    ++patience->waited;
    const bool is_better = monitor.improves(*cost);
    if (options.restore_best_weights && (is_better || patience->best_weights.empty())) {
      patience->best_weights = run.model().get_weights();
    }
    if (is_better) {
      if (!options.baseline || monitor.beats(*cost, monitor.cost_of(run, *options.baseline)))
        patience->waited = 0;
    } else if (patience->waited >= options.patience && run.epoch() > 0) {
      Fitting::of(run).say(fmt::format("Stopping early: {} has not improved", options.monitor));
      run.stop();
    }
  };
  on_train_end = [patience](Run& run) {
    if (!patience->best_weights.empty())
      run.model().set_weights(std::exchange(patience->best_weights, {}));
  };
}

ReduceLROnPlateau::ReduceLROnPlateau(const ReduceLROnPlateauOptions& options) {
  const Arguments check("ReduceLROnPlateau");
  check.positive("factor", options.factor);
  check.positive("1 - factor", 1 - options.factor);
  check.not_negative("patience", options.patience);
  check.not_negative("cooldown", options.cooldown);
  check.not_negative("min_lr", options.min_lr);
  const auto patience = std::make_shared<Patience>(
      Patience{{check.kind(), options.monitor, options.mode, options.min_delta}});
  keep_patience(*this, "ReduceLROnPlateau", patience);
  // So that a schedule, which cannot be lowered, is refused before the plateau.
  on_epoch_begin = [](Run& run) {
    run.model().optimizer().set_learning_rate(run.model().optimizer().learning_rate());
  };
  on_epoch_end = [patience, options](Run& run) {
    const Optimizer optimizer = run.model().optimizer();
    const double rate = run.logs()["learning_rate"] = optimizer.learning_rate();
    const std::optional<double> cost = patience->monitor.cost(run);
    if (!cost) return;
    if (patience->cooling > 0) {
      --patience->cooling;
      patience->waited = 0;
    }
    if (patience->monitor.improves(*cost)) {
      patience->waited = 0;
    } else if (patience->cooling == 0 && ++patience->waited >= options.patience &&
               rate > static_cast<float>(options.min_lr)) {
      optimizer.set_learning_rate(std::max(rate * options.factor, options.min_lr));
      Fitting::of(run).say(
          fmt::format("Lowering the learning rate to {:.4g}", optimizer.learning_rate()));
      patience->cooling = options.cooldown;
      patience->waited = 0;
    }
  };
}

LearningRateScheduler::LearningRateScheduler(std::function<double(std::int64_t, double)> schedule) {
  if (!schedule) fail("LearningRateScheduler: the schedule is empty");
  on_epoch_begin = [schedule = std::move(schedule)](Run& run) {
    const Optimizer optimizer = run.model().optimizer();
    optimizer.set_learning_rate(schedule(run.epoch(), optimizer.learning_rate()));
  };
  on_epoch_end = [](Run& run) {
    run.logs()["learning_rate"] = run.model().optimizer().learning_rate();
  };
}

TerminateOnNaN::TerminateOnNaN() {
  on_train_batch_end = [](Run& run) {
    const double loss = with_context("TerminateOnNaN", [&] { return run.logs().at("loss"); });
    if (std::isfinite(loss)) return;
    Fitting::of(run).say(fmt::format("Stopping at step {}: the loss is {}", run.step(), loss));
    run.stop();
  };
  // oneDNN's relu turns NaN into 0, and can so keep it from the loss.
  on_epoch_end = [](Run& run) {
    for (const Variable& weight : run.model().trainable_weights()) {
      if (all(isfinite(weight)).item<bool>()) continue;
      Fitting::of(run).say(fmt::format("Stopping: \"{}\" is not finite", weight.name()));
      run.stop();
      return;
    }
  };
}

}  // namespace tenrill::nn
