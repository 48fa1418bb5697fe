#include <algorithm>

#include "nn/stored.h"
#include "nn/training/fitting.h"
#include "nn/training/saving.h"

// A run as its callbacks see it, and as a checkpoint holds it.
namespace tenrill::nn {
namespace {

TensorMap history_state(const History& history) {
  ops::Ints counts;
  std::vector<std::string> names;
  std::vector<double> values;
  for (const Logs& logs : history.logs) {
    counts.push_back(std::ssize(logs));
    for (const auto& [name, value] : logs) {
      names.push_back(name);
      values.push_back(value);
    }
  }
  return {{"epochs", ops::index_vector(history.epochs)},
          {"counts", ops::index_vector(counts)},
          {"names", Tensor::copy(names, {names.size()})},
          {"values", Tensor::copy(values, {values.size()})}};
}

History history_from(const TensorMap& state) {
  History history{state.at("epochs").to_vector<std::int64_t>(), {}};
  const auto names = state.at("names").to_vector<std::string>();
  const auto values = state.at("values").to_vector<double>();
  std::size_t next = 0;
  for (const std::int64_t count : state.at("counts").view<std::int64_t>()) {
    Logs& logs = history.logs.emplace_back();
    for (std::int64_t i = 0; i < count; ++i, ++next) {
      if (next >= std::min(names.size(), values.size()))
        fail(ErrorCode::data_loss, "its history is cut short");
      logs[names[next]] = values[next];
    }
  }
  return history;
}

// The callback for each saved state. Another worker than the chief can lack all of one name.
std::vector<const Callback*> owners_of_states(const std::vector<std::string>& saved,
                                              std::vector<const Callback*> callbacks,
                                              bool is_chief) {
  const auto check = [&](const std::string& name) {
    const auto before = std::ranges::count(saved, name);
    const auto now = std::ranges::count(callbacks, name, &Callback::state_name);
    if (now == before || (now == 0 && !is_chief)) return;
    fail("the checkpoint has the states of {} callbacks named \"{}\", but now {} have one", before,
         name, now);
  };
  std::ranges::for_each(saved, check);
  std::ranges::for_each(callbacks, check, &Callback::state_name);
  std::vector<const Callback*> owners;
  for (const std::string& name : saved) {
    const auto found = std::ranges::find(callbacks, name, &Callback::state_name);
    owners.push_back(found != callbacks.end() ? *found : nullptr);
    if (found != callbacks.end()) callbacks.erase(found);
  }
  return owners;
}

}  // namespace

std::map<const char*, std::int64_t*> Fitting::fields_of(Position& position) {
  return {{"fit/epoch", &position.epoch},
          {"fit/step", &position.step},
          {"fit/total_steps", &position.total_steps},
          {"fit/batch", &position.batch},
          {"fit/seed", &position.seed},
          {"fit/has_begun", &position.has_begun},
          {"fit/is_stopping", &position.is_stopping}};
}

std::vector<const Callback*> Fitting::with_state() const {
  std::vector<const Callback*> found;
  for (const Callback& callback : callbacks_) {
    if (static_cast<bool>(callback.state) != static_cast<bool>(callback.restore))
      fail("a callback has only one of state and restore");
    if (callback.state) found.push_back(&callback);
  }
  return found;
}

const Model& Run::model() const { return fitting_->model_; }
std::int64_t Run::epoch() const { return fitting_->at_.epoch; }
std::int64_t Run::step() const { return fitting_->at_.step; }
std::int64_t Run::total_steps() const { return fitting_->at_.total_steps; }
bool Run::is_chief() const { return fitting_->training_->is_chief(); }
void Run::stop() { fitting_->at_.is_stopping = 1; }

Logs& Run::logs() {
  std::optional<Logs>& logs = fitting_->logs_;
  return logs ? *logs : logs.emplace(fitting_->tally_.logs(fitting_->feed_->plan()));
}

TensorMap Run::state() const {
  const Fitting& fitting = *fitting_;
  TensorMap all = checkpoint_of(model());
  Fitting::Position position = fitting.at_;
  History history = fitting.history_;
  if (fitting.is_epoch_over_) {
    history.epochs.push_back(position.epoch++);
    history.logs.push_back(fitting.logs_.value_or(Logs()));
    position.step = position.has_begun = 0;
  } else {
    put_under("fit/totals/", fitting.tally_.state(), all);
  }
  for (const auto& [key, value] : Fitting::fields_of(position))
    all[key] = ops::index_scalar(*value);
  all["fit/batches"] = ops::index_scalar(fitting.feed_->size().value_or(-1));
  put_under("fit/history/", history_state(history), all);
  const std::vector<const Callback*> callbacks = fitting.with_state();
  std::vector<std::string> names;
  for (const Callback* callback : callbacks) {
    put_under(fmt::format("callbacks/{}/", names.size()), callback->state(), all);
    names.push_back(callback->state_name);
  }
  all["fit/callbacks"] = Tensor::copy(names, {names.size()});
  return all;
}

void Run::resume(const TensorMap& state) {
  Fitting& fitting = *fitting_;
  with_context("resume", [&] {
    if (!fitting.is_at_start_) fail(ErrorCode::failed_precondition, "it belongs in on_train_begin");
    if (!state.contains("fit/epoch")) fail("the checkpoint was not written during a fit");
    Fitting::Position position;
    for (const auto& [key, value] : Fitting::fields_of(position))
      *value = state.at(key).item<std::int64_t>();
    const auto batches = state.at("fit/batches").item<std::int64_t>();
    if (position.batch < 0 ||
        (position.batch > 0 && batches != fitting.feed_->size().value_or(-1))) {
      fail(
          "the checkpoint is from the middle of {} batches, and the data or the batch size is now "
          "another",
          batches);
    }
    const std::vector<const Callback*> callbacks = owners_of_states(
        state.at("fit/callbacks").to_vector<std::string>(), fitting.with_state(), is_chief());
    const auto per_epoch = fitting.options_.steps_per_epoch;
    if (per_epoch && position.step > *per_epoch)
      fail("the checkpoint is from step {}, past steps_per_epoch", position.step);
    fitting.history_ = history_from(found_under("fit/history/", state));
    restore_checkpoint(model(), state);
    for (std::size_t i = 0; i < callbacks.size(); ++i) {
      if (callbacks[i] != nullptr)
        callbacks[i]->restore(found_under(fmt::format("callbacks/{}/", i), state));
    }
    fitting.tally_.restore(found_under("fit/totals/", state));
    fitting.at_ = position;
    fitting.must_seek_ = true;
  });
}

}  // namespace tenrill::nn
