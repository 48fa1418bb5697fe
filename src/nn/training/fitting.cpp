#include "nn/training/fitting.h"

#include <algorithm>
#include <iostream>

#include "distribute/agreement.h"
#include "nn/seeds.h"
#include "nn/training/evaluate.h"
#include "nn/training/progress.h"

namespace tenrill::nn {
namespace {

// Makes `feed`, if the options have data to validate on.
void feed_validation(std::optional<Feed>& feed, const Fitting& fitting, const FitOptions& options) {
  const ValidationData& data = options.validation_data;
  with_context("validation_data", [&] {
    if (data.batches) {
      refuse_with_dataset(options.validation_batch_size);
      feed.emplace(fitting.use(Task::test), *data.batches);
    } else if (data.x.size() > 0) {
      feed.emplace(fitting.use(Task::test), data.x, data.y, data.sample_weight,
                   Feed::Cutting{options.validation_batch_size ? options.validation_batch_size
                                                               : options.batch_size});
    }
  });
}

}  // namespace

Fitting::Fitting(const Model& model, const FitOptions& options)
    : model_(model),
      options_(options),
      training_(Training::of(model)),
      callbacks_(options.callbacks),
      verbose_(training_->is_chief() ? options.verbose : 0) {
  static_cast<void>(training_->optimizer());
  if (options.initial_epoch < 0 || options.epochs < 0) {
    fail("epochs is {} and initial_epoch {}; expected 0 or more", options.epochs,
         options.initial_epoch);
  }
  if (options.validation_freq < 1)
    fail("validation_freq is {}; expected 1 or more", options.validation_freq);
  const double split = options.validation_split;
  if (!(split >= 0 && split < 1))
    fail("validation_split is {}; expected 0 or more, and less than 1", split);
  if (split > 0 && (options.validation_data.batches || options.validation_data.x.size() > 0)) {
    fail("there are both validation_split and validation_data");
  }
  Progress::check_level(options.verbose);
  std::ranges::stable_sort(callbacks_, {}, &Callback::comes_last);
  at_.epoch = options.initial_epoch;
  at_.seed = options.seed ? *options.seed : draw_seed();
  agree_on_start();
}

data::Pass Fitting::pass() const { return {training_->passes, at_.seed}; }

Feed::Use Fitting::use(Task task) const {
  return {model_, task, pass(),
          task == Task::train ? options_.class_weight : decltype(options_.class_weight)()};
}

bool Fitting::validates_epoch() const {
  return has_validation() && (at_.epoch + 1) % options_.validation_freq == 0;
}

Direction Fitting::direction_of(std::string_view name) const {
  const bool of_validation = has_validation() && name.starts_with("val_");
  if (of_validation) name.remove_prefix(4);
  const Plan& plan = (of_validation ? validation_ : feed_)->plan();
  // The second is one of a metric's several values.
  for (const std::string_view each : {name, name.substr(0, name.rfind('_'))}) {
    if (const MetricDefinition* metric = plan.find_metric(each)) return metric->direction;
    if (each == "loss" || each.ends_with("_loss")) return Direction::down;
  }
  return Direction::unknown;
}

void Fitting::say(const std::string& line) const {
  if (progress_ != nullptr) progress_->clear();
  if (verbose_ > 0) std::cout << line << '\n' << std::flush;
}

void Fitting::tell(std::function<void(Run&)> Callback::* event) {
  Run run(*this);
  for (const Callback& callback : callbacks_) {
    if (!(callback.*event)) continue;
    (callback.*event)(run);
    if (Training::of(model_) == training_) continue;
    fail(ErrorCode::failed_precondition,
         "a callback compiled the model. Stop the run, compile, and fit again from initial_epoch.");
  }
}

// Nothing at the end of the epoch.
std::optional<Batch> Fitting::next_batch() {
  if (at_.is_stopping != 0 || at_.step == options_.steps_per_epoch) return std::nullopt;
  while (true) {
    if (std::exchange(must_seek_, false)) feed_->seek(pass(), at_.batch);
    if (std::optional<Batch> batch = feed_->next()) {
      ++at_.batch;
      return batch;
    }
    if (at_.batch == 0)
      fail("the dataset has no batches when it is read again, in epoch {}", at_.epoch + 1);
    ++training_->passes;
    at_.batch = 0;
    must_seek_ = true;
    if (!options_.steps_per_epoch) return std::nullopt;
  }
}

void Fitting::run_epoch() {
  say(fmt::format("Epoch {}/{}", at_.epoch + 1, options_.epochs));
  if (std::exchange(at_.has_begun, 1) == 0) tell(&Callback::on_epoch_begin);
  agree_on_stopping();
  Progress progress(verbose_, feed_->steps("steps_per_epoch", options_.steps_per_epoch), at_.step);
  progress_ = &progress;
  const std::function<Logs()> logs_so_far = [&] { return tally_.logs(feed_->plan()); };
  while (const std::optional<Batch> batch = next_batch()) {
    --at_.batch;  // a state that is taken before the step must not be past its batch
    tell(&Callback::on_train_batch_begin);
    feed_->run(*batch, tally_);
    if (has_step_callbacks_) tally_.settle(training_->team());
    logs_.reset();
    ++at_.batch;
    ++at_.step;
    ++at_.total_steps;
    tell(&Callback::on_train_batch_end);
    if (has_step_callbacks_) agree_on_stopping();
    progress.advance(logs_so_far);
  }
  tally_.settle(training_->team());
  if (const distribute::StrategyState* team = training_->team())
    distribute::require_in_step(*team, model_.trainable_weights());
  Logs logs = logs_so_far();
  if (validates_epoch()) {
    validation_->seek({at_.epoch, pass().seed});
    const Logs found = with_context(
        "validation", [&] { return logs_over(*validation_, options_.validation_steps, 0); });
    for (const auto& [name, value] : found) logs["val_" + name] = value;
  }
  progress.finish(logs);
  progress_ = nullptr;
  logs_ = logs;
  is_epoch_over_ = true;
  tell(&Callback::on_epoch_end);
  agree_on_stopping();
  history_.epochs.push_back(at_.epoch);
  history_.logs.push_back(logs_.value());
  is_epoch_over_ = false;
  ++at_.epoch;
  at_.step = at_.has_begun = 0;
  tally_ = {};
}

History Fitting::train(Feed& feed, Feed* validation) try {
  feed_ = &feed;
  validation_ = validation;
  static_cast<void>(feed.steps("steps_per_epoch", options_.steps_per_epoch));
  if (validation != nullptr)
    static_cast<void>(validation->steps("validation_steps", options_.validation_steps));
  tell(&Callback::on_train_begin);
  follow_chief();
  is_at_start_ = false;
  while (at_.epoch < options_.epochs && (at_.is_stopping == 0 || at_.has_begun != 0)) {
    logs_.reset();
    run_epoch();
  }
  if (at_.total_steps > 0) training_->optimizer().finalize_variable_values();
  tell(&Callback::on_train_end);
  agree_on_end();
  if (at_.batch > 0) ++training_->passes;
  return history_;
} catch (...) {
  if (const distribute::StrategyState* team = training_->team())
    team->tell_others(std::current_exception());
  throw;
}

History Model::fit(const data::Item& x, const data::Item& y, const FitOptions& options) const {
  return with_context("fit", [&] {
    Fitting fitting(*this, options);
    const double trained = 1 - options.validation_split;
    Feed feed(fitting.use(Task::train), x, y, options.sample_weight,
              {options.batch_size, options.shuffle, 0, trained});
    std::optional<Feed> validation;
    feed_validation(validation, fitting, options);
    if (options.validation_split > 0) {
      validation.emplace(fitting.use(Task::test), x, y, options.sample_weight,
                         Feed::Cutting{options.validation_batch_size ? options.validation_batch_size
                                                                     : options.batch_size,
                                       false, trained, 1});
    }
    return fitting.train(feed, validation ? &*validation : nullptr);
  });
}

History Model::fit(const data::Dataset& batches, const FitOptions& options) const {
  return with_context("fit", [&] {
    refuse_with_dataset(options.batch_size, options.sample_weight);
    if (options.validation_split != 0)
      fail("validation_split is for tensors. Split a dataset with take and skip.");
    Fitting fitting(*this, options);
    Feed feed(fitting.use(Task::train), batches);
    std::optional<Feed> validation;
    feed_validation(validation, fitting, options);
    return fitting.train(feed, validation ? &*validation : nullptr);
  });
}

}  // namespace tenrill::nn
