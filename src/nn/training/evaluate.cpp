#include "nn/training/evaluate.h"

#include <tenrill/ops/join.h>

#include "distribute/strategy_state.h"
#include "nn/layer_state.h"
#include "nn/training/progress.h"
#include "nn/training/tally.h"

// The calls that make one pass.
namespace tenrill::nn {
namespace {

void for_each_batch(
    Feed& feed, std::optional<std::int64_t> steps, int verbose,
    const std::function<void(const Batch&)>& take, const std::function<Logs()>& logs,
    const std::function<void()>& at_end = [] {}) {
  if (feed.team() != nullptr && feed.team()->worker_index() > 0) verbose = 0;
  Progress progress(verbose, steps && feed.size() ? std::min(steps, feed.size()) : steps);
  for (std::int64_t done = 0; done != steps; ++done) {
    const std::optional<Batch> batch = feed.next();
    if (!batch) break;
    take(*batch);
    progress.advance(logs);
  }
  at_end();
  progress.finish(verbose > 0 ? logs() : Logs());
}

data::Item outputs_over(const Model& model, Feed&& feed, const PredictOptions& options) {
  std::vector<Tensors> parts;
  const auto take = [&](const Batch& batch) {
    const std::vector<Report> outputs = feed.run(batch);
    parts.resize(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      ops::require(outputs[i].values.rank() > 0, outputs[i].values,
                   "outputs with a row for each sample");
      parts[i].push_back(with_mask(outputs[i].values, {}));
    }
  };
  for_each_batch(feed, feed.steps("steps", options.steps), options.verbose, take,
                 [] { return Logs(); });
  Tensors outputs;
  for (Tensors& each : parts)
    outputs.push_back(each.size() == 1 ? each.front() : concat(std::exchange(each, {})));
  return {outputs, output_names(model, outputs.size())};
}

Tensor lone_output(const data::Item& outputs) {
  if (outputs.size() != 1)
    fail("predict: the model has {} outputs. Call predict_all.", outputs.size());
  return outputs[0];
}

}  // namespace

Logs logs_over(Feed& feed, std::optional<std::int64_t> steps, int verbose) try {
  Tally tally;
  const auto logs = [&] { return tally.logs(feed.plan()); };
  for_each_batch(
      feed, steps, verbose, [&](const Batch& batch) { feed.run(batch, tally); }, logs,
      [&] { tally.settle(feed.team()); });
  return logs();
} catch (...) {
  if (feed.team() != nullptr) feed.team()->tell_others(std::current_exception());
  throw;
}

void refuse_with_dataset(const std::optional<std::int64_t>& batch_size,
                         const data::Item& sample_weight) {
  if (batch_size) fail("a dataset makes its own batches, so it takes no batch_size");
  if (sample_weight.size() > 0) fail("a dataset has its sample weights in its batches");
}

Logs Model::evaluate(const data::Item& x, const data::Item& y,
                     const EvaluateOptions& options) const {
  return with_context("evaluate", [&] {
    Feed feed({*this, Task::test}, x, y, options.sample_weight, {options.batch_size});
    return logs_over(feed, feed.steps("steps", options.steps), options.verbose);
  });
}

Logs Model::evaluate(const data::Dataset& batches, const EvaluateOptions& options) const {
  return with_context("evaluate", [&] {
    refuse_with_dataset(options.batch_size, options.sample_weight);
    // Workers must shuffle alike, whatever passes each has made and numbers it has drawn.
    const bool is_shared = Training::of(*this)->team() != nullptr;
    Feed feed({*this, Task::test, is_shared ? std::optional(data::Pass()) : std::nullopt}, batches);
    return logs_over(feed, feed.steps("steps", options.steps), options.verbose);
  });
}

Logs Model::train_on_batch(const data::Item& x, const data::Item& y,
                           const data::Item& sample_weight) const {
  return with_context("train_on_batch", [&] {
    Feed feed({.model = *this, .task = Task::train, .is_brief = true}, x, y, sample_weight,
              {std::numeric_limits<std::int64_t>::max()});
    return logs_over(feed, 1, 0);
  });
}

data::Item Model::predict_all(const data::Item& x, const PredictOptions& options) const {
  return with_context("predict", [&] {
    return outputs_over(*this, Feed({*this, Task::predict}, x, {}, {}, {options.batch_size}),
                        options);
  });
}

data::Item Model::predict_all(const data::Dataset& batches, const PredictOptions& options) const {
  return with_context("predict", [&] {
    refuse_with_dataset(options.batch_size);
    return outputs_over(*this, Feed({*this, Task::predict}, batches), options);
  });
}

Tensor Model::predict(const data::Item& x, const PredictOptions& options) const {
  return lone_output(predict_all(x, options));
}

Tensor Model::predict(const data::Dataset& batches, const PredictOptions& options) const {
  return lone_output(predict_all(batches, options));
}

}  // namespace tenrill::nn
