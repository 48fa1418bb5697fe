#include <tenrill/core/eager_scope.h>
#include <tenrill/nn/layer.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/reshape.h>

#include <mutex>
#include <numeric>

#include "core/thread_state.h"
#include "distribute/collectives.h"
#include "nn/objectives/matching.h"
#include "nn/objectives/totals.h"

namespace tenrill::nn {

struct Metric::State {
  MetricDefinition definition;
  std::mutex mutex;
  Variable totals;  // made at the first batch, which tells how many there are
};

Metric::Metric(MetricDefinition definition) : state_(std::make_shared<State>()) {
  if (definition.name.empty() || !definition.statistics || !definition.result) {
    fail("Metric: a definition needs a name, statistics and a result");
  }
  state_->definition = std::move(definition);
}

const MetricDefinition& Metric::definition() const { return state_->definition; }

void Metric::update_state(const Tensor& y_true, const Tensor& y_pred,
                          const Tensor& sample_weight) const {
  with_context(definition().name, [&] {
    Tensor batch = flatten(definition().statistics(y_true, y_pred, sample_weight));
    if (const distribute::Group* replicas = distribute::current_replicas()) {
      const Unrecorded unrecorded;
      batch = replicas->reduce(
          distribute::unless_stand_in(*replicas, ops::convert(batch, DType::float64)));
    }
    const std::scoped_lock lock(state_->mutex);
    if (!state_->totals.defined()) {
      if (!batch.shape().is_fully_defined()) fail("the number of its statistics is unknown");
      const EagerScope eagerly;
      state_->totals = Variable(zeros(batch.shape(), DType::float64),
                                {.trainable = false, .name = definition().name});
    }
    if (!batch.shape().is_compatible_with(state_->totals.shape())) {
      fail("the predictions are {}, with another number of classes than before",
           ops::describe(y_pred));
    }
    state_->totals.assign_add(ops::convert(batch, DType::float64));
  });
}

Tensor Metric::result() const {
  if (thread_state().tracer != nullptr) {
    fail("{}: result: a trace would keep the present value for good. Ask for it outside.",
         definition().name);
  }
  const std::scoped_lock lock(state_->mutex);
  if (!state_->totals.defined()) return zeros({});
  const Results values = definition().result(state_->totals.read().to_vector<double>());
  return as_float(Tensor::copy(values, values.size() == 1 ? Shape() : Shape{values.size()}));
}

void Metric::reset_state() const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->totals.defined()) state_->totals.assign(0);
}

Tensor mean_statistics(const Tensor& values, const Tensor& weights) {
  const auto over_samples = [](const Tensor& x) {
    if (x.rank() < 2) return sum(x);
    ops::Ints within(x.rank() - 1);
    std::iota(within.begin(), within.end(), 1);
    return sum(mean(x, {.axis = within}));
  };
  const Tensor x = as_float(values);
  Tensor totals;
  if (weights.defined()) {
    const Tensor spread = spread_weights(weights, x);
    totals = stack({over_samples(x * spread), over_samples(spread)});
  } else {
    totals = stack({over_samples(x), x.rank() == 0 ? ones({}) : as_float(ops::dim(x, 0).tensor())});
  }
  // A scalar stands for the whole batch, of which a replica has a share.
  const distribute::Group* replicas = distribute::current_replicas();
  return x.rank() == 0 && replicas != nullptr ? totals * replicas->share(totals.dtype()) : totals;
}

MetricDefinition mean_metric(std::string name, Direction direction, SampleFunction per_sample) {
  const auto statistics = [per_sample = std::move(per_sample)](
                              const Tensor& y_true, const Tensor& y_pred, const Tensor& weights) {
    const Tensor values = per_sample(y_true, y_pred);
    const Tensor mask = mask_of(y_pred);
    if (!mask.defined()) return mean_statistics(values, weights);
    return mean_statistics(values, spread_weights(weights, values) * leading_weights(mask, values));
  };
  return {std::move(name), statistics, mean_result, direction};
}

metrics::MeanMetricWrapper::MeanMetricWrapper(SampleFunction function, std::string name,
                                              Direction direction)
    : Metric(
          mean_metric(std::move(name), direction,
                      [function = std::move(function)](const Tensor& y_true, const Tensor& y_pred) {
                        const auto [labels, predictions] = at_same_rank(y_true, y_pred);
                        return function(labels, predictions);
                      })) {}

}  // namespace tenrill::nn
