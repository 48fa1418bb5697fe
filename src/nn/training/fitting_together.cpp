// What the workers of a strategy settle among them during `fit`.

#include <algorithm>

#include "distribute/agreement.h"
#include "nn/training/distributed.h"
#include "nn/training/fitting.h"
#include "ops/common.h"

namespace tenrill::nn {

void Fitting::agree_on_start() {
  const distribute::StrategyState* team = training_->team();
  if (team == nullptr) return;
  const auto line = [](const char* name, const auto& value) {
    return fmt::format("{} {}", name, value);
  };
  const ValidationData& validation = options_.validation_data;
  distribute::require_same(
      *team, "options of fit",
      {line("epochs", options_.epochs), line("initial_epoch", options_.initial_epoch),
       line("steps_per_epoch", options_.steps_per_epoch.value_or(0)),
       line("validation_split", options_.validation_split),
       line("validation_data", validation.batches.has_value() || validation.x.size() > 0),
       line("validation_steps", options_.validation_steps.value_or(0)),
       line("validation_freq", options_.validation_freq)});
  const TensorMap order = distribute::from_chief(
      *team,
      {{"seed", ops::index_scalar(at_.seed)}, {"passes", ops::index_scalar(training_->passes)}});
  at_.seed = order.at("seed").item<std::int64_t>();
  training_->passes = order.at("passes").item<std::int64_t>();
  has_step_callbacks_ =
      distribute::is_true_for_any(*team, std::ranges::any_of(callbacks_, [](const Callback& each) {
        return each.on_train_batch_begin || each.on_train_batch_end;
      }));
}

// So only the chief has to be able to read a checkpoint.
void Fitting::follow_chief() {
  const distribute::StrategyState* team = training_->team();
  if (team == nullptr) return;
  Run run(*this);
  if (distribute::is_true_for_any(*team, must_seek_)) {
    const TensorMap state =
        distribute::from_chief(*team, run.is_chief() ? run.state() : TensorMap());
    if (!run.is_chief()) run.resume(state);
  } else {
    take_chiefs_optimizer(model_, *team);
  }
  agree_on_stopping();
}

// Nobody leaves before what the chief has written is there, or with other weights than it ends
// with.
void Fitting::agree_on_end() const {
  const distribute::StrategyState* team = training_->team();
  const bool may_have_changed = std::ranges::any_of(
      callbacks_, [](const Callback& each) { return static_cast<bool>(each.on_train_end); });
  if (team != nullptr && distribute::is_true_for_any(*team, may_have_changed))
    take_chiefs_weights(model_, *team);
}

void Fitting::agree_on_stopping() {
  if (const distribute::StrategyState* team = training_->team())
    at_.is_stopping = distribute::is_true_for_any(*team, at_.is_stopping != 0) ? 1 : 0;
}

}  // namespace tenrill::nn
