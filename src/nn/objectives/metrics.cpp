#include <tenrill/nn/confusion_metrics.h>
#include <tenrill/nn/losses.h>
#include <tenrill/nn/metrics.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/reshape.h>

#include <cmath>
#include <map>

#include "nn/blueprint.h"
#include "nn/objectives/loss_definition.h"
#include "nn/objectives/matching.h"
#include "nn/objectives/totals.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

MetricDefinition mean_loss(const Loss& loss, const auto& options) {
  return mean_metric(name_or(options, loss.name().c_str()), Direction::down,
                     definition_of(loss).per_sample);
}

Tensor greatest_class(const Tensor& scores) { return argmax(scores, {.axis = -1}); }

Tensor binary_matches(const Tensor& y_true, const Tensor& y_pred, double threshold) {
  const auto [t, p] = paired(y_true, y_pred);
  return t == as_float(p > threshold);
}

Tensor categorical_matches(const Tensor& y_true, const Tensor& y_pred) {
  const auto [t, p] = paired(y_true, y_pred);
  return greatest_class(t) == greatest_class(p);
}

Tensor sparse_matches(const Tensor& y_true, const Tensor& y_pred) {
  return class_numbers(y_true, y_pred) == greatest_class(y_pred);
}

// What Keras means by "accuracy" depends on the shapes.
Tensor fitting_matches(const Tensor& y_true, const Tensor& y_pred) {
  if (y_pred.rank() < 2 || y_pred.shape()[-1] == 1) return binary_matches(y_true, y_pred, 0.5);
  const bool is_sparse = y_true.rank() < y_pred.rank() || y_true.shape()[-1] == 1;
  return is_sparse ? sparse_matches(y_true, y_pred) : categorical_matches(y_true, y_pred);
}

MetricDefinition top_k_metric(const char* name, const metrics::TopKOptions& options,
                              bool is_sparse) {
  Arguments(name).positive("k", options.k);
  return mean_metric(
      name_or(options, name), Direction::up, [=](const Tensor& y_true, const Tensor& y_pred) {
        const Tensor labels = is_sparse ? class_numbers(y_true, y_pred)
                                        : greatest_class(paired(y_true, y_pred).first);
        const ops::Dims sizes = ops::dims(labels);
        const Tensor rows =
            ops::with_dims(as_float(y_pred), ops::Dims{ops::product(sizes), ops::dim(y_pred, -1)});
        return ops::with_dims(
            ops::run("InTopKV2", {rows, flatten(labels), ops::index_scalar(options.k)}), sizes);
      });
}

Tensor lone_values(const Tensor& values, const Tensor& second) {
  if (second.defined()) fail("it takes no predictions: call update_state(values, {{}}, weights)");
  return as_float(values);
}

// In float64, since the variance is a difference of two large sums.
Tensor r2_statistics(const Tensor& y_true, const Tensor& y_pred, const Tensor& weights) {
  const auto [labels, predictions] = paired(y_true, y_pred);
  ops::require(labels.rank() == 2, y_pred, "predictions of the shape [samples, outputs]");
  const Tensor w = ops::convert(spread_weights(weights, labels), DType::float64);
  const Tensor t = ops::convert(labels, DType::float64);
  const Tensor error = t - ops::convert(predictions, DType::float64);
  return sum(stack({w, w * t, w * square(t), w * square(error), ones_like(w)}, -1), {.axis = 0});
}

Results r2_result(Totals totals, const metrics::R2ScoreOptions& options) {
  constexpr std::size_t per_output = 5;
  Results scores;
  double weighted = 0;
  double weight = 0;
  double count = 0;
  for (std::size_t at = 0; at < totals.size(); at += per_output) {
    const Totals of = totals.subspan(at, per_output);
    const double spread = of[2] - (of[1] * of[1] / of[0]);
    const double score = 1 - (of[3] / spread);
    scores.push_back(std::isinf(score) ? 0 : score);
    const double share = options.class_aggregation == "uniform_average" ? 1 : spread;
    weighted += share * scores.back();
    weight += share;
    count += of[4];
  }
  if (options.class_aggregation != "none") scores = {weighted / weight};
  const auto regressors = static_cast<double>(options.num_regressors);
  if (regressors > 0 && regressors < count - 1) {
    for (double& score : scores) score = 1 - ((1 - score) * (count - 1) / (count - regressors - 1));
  }
  return scores;
}

}  // namespace

namespace metrics {

Mean::Mean(const MetricOptions& options)
    : Metric({name_or(options, "mean"),
              [](const Tensor& values, const Tensor& second, const Tensor& weights) {
                return mean_statistics(lone_values(values, second), weights);
              },
              mean_result}) {
  remember(*this, options);
}

Sum::Sum(const MetricOptions& options)
    : Metric({name_or(options, "sum"),
              [](const Tensor& values, const Tensor& second, const Tensor& weights) {
                return sum(lone_values(values, second) * spread_weights(weights, values));
              },
              [](Totals totals) { return Results{totals[0]}; }}) {
  remember(*this, options);
}

Accuracy::Accuracy(const MetricOptions& options)
    : Metric(mean_metric(name_or(options, "accuracy"), Direction::up,
                         [](const Tensor& y_true, const Tensor& y_pred) {
                           const auto [t, p] = paired(y_true, y_pred);
                           return t == p;
                         })) {
  remember(*this, options);
}

BinaryAccuracy::BinaryAccuracy(const BinaryAccuracyOptions& options)
    : Metric(mean_metric(name_or(options, "binary_accuracy"), Direction::up,
                         [options](const Tensor& y_true, const Tensor& y_pred) {
                           return binary_matches(y_true, y_pred, options.threshold);
                         })) {
  remember(*this, options);
}

CategoricalAccuracy::CategoricalAccuracy(const MetricOptions& options)
    : Metric(mean_metric(name_or(options, "categorical_accuracy"), Direction::up,
                         categorical_matches)) {
  remember(*this, options);
}

SparseCategoricalAccuracy::SparseCategoricalAccuracy(const MetricOptions& options)
    : Metric(mean_metric(name_or(options, "sparse_categorical_accuracy"), Direction::up,
                         sparse_matches)) {
  remember(*this, options);
}

TopKCategoricalAccuracy::TopKCategoricalAccuracy(const TopKOptions& options)
    : Metric(top_k_metric("top_k_categorical_accuracy", options, false)) {
  remember(*this, options);
}

SparseTopKCategoricalAccuracy::SparseTopKCategoricalAccuracy(const TopKOptions& options)
    : Metric(top_k_metric("sparse_top_k_categorical_accuracy", options, true)) {
  remember(*this, options);
}

MeanSquaredError::MeanSquaredError(const MetricOptions& options)
    : Metric(mean_loss(nn::MeanSquaredError(), options)) {
  remember(*this, options);
}

MeanAbsoluteError::MeanAbsoluteError(const MetricOptions& options)
    : Metric(mean_loss(nn::MeanAbsoluteError(), options)) {
  remember(*this, options);
}

MeanAbsolutePercentageError::MeanAbsolutePercentageError(const MetricOptions& options)
    : Metric(mean_loss(nn::MeanAbsolutePercentageError(), options)) {
  remember(*this, options);
}

MeanSquaredLogarithmicError::MeanSquaredLogarithmicError(const MetricOptions& options)
    : Metric(mean_loss(nn::MeanSquaredLogarithmicError(), options)) {
  remember(*this, options);
}

Poisson::Poisson(const MetricOptions& options) : Metric(mean_loss(nn::Poisson(), options)) {
  remember(*this, options);
}

KLDivergence::KLDivergence(const MetricOptions& options)
    : Metric(mean_loss(nn::KLDivergence(), options)) {
  remember(*this, options);
}

Hinge::Hinge(const MetricOptions& options) : Metric(mean_loss(nn::Hinge(), options)) {
  remember(*this, options);
}

SquaredHinge::SquaredHinge(const MetricOptions& options)
    : Metric(mean_loss(nn::SquaredHinge(), options)) {
  remember(*this, options);
}

CategoricalHinge::CategoricalHinge(const MetricOptions& options)
    : Metric(mean_loss(nn::CategoricalHinge(), options)) {
  remember(*this, options);
}

LogCoshError::LogCoshError(const MetricOptions& options)
    : Metric(mean_loss(LogCosh(), MetricOptions{name_or(options, "logcosh")})) {
  remember(*this, options);
}

BinaryCrossentropy::BinaryCrossentropy(const CrossentropyOptions& options)
    : Metric(mean_loss(nn::BinaryCrossentropy({options.from_logits, options.label_smoothing}),
                       options)) {
  remember(*this, options);
}

CategoricalCrossentropy::CategoricalCrossentropy(const CrossentropyOptions& options)
    : Metric(mean_loss(nn::CategoricalCrossentropy({options.from_logits, options.label_smoothing}),
                       options)) {
  remember(*this, options);
}

SparseCategoricalCrossentropy::SparseCategoricalCrossentropy(
    const SparseCrossentropyOptions& options)
    : Metric(mean_loss(nn::SparseCategoricalCrossentropy({.from_logits = options.from_logits}),
                       options)) {
  remember(*this, options);
}

CosineSimilarity::CosineSimilarity(const CosineSimilarityOptions& options)
    : Metric(mean_metric(name_or(options, "cosine_similarity"), Direction::up,
                         [loss = nn::CosineSimilarity({.axis = options.axis})](
                             const Tensor& y_true, const Tensor& y_pred) {
                           return -definition_of(loss).per_sample(y_true, y_pred);
                         })) {
  remember(*this, options);
}

RootMeanSquaredError::RootMeanSquaredError(const MetricOptions& options)
    : Metric({name_or(options, "root_mean_squared_error"),
              [](const Tensor& y_true, const Tensor& y_pred, const Tensor& weights) {
                const auto [t, p] = paired(y_true, y_pred);
                return mean_statistics(square(t - p), weights);
              },
              [](Totals totals) { return Results{std::sqrt(mean_result(totals)[0])}; },
              Direction::down}) {
  remember(*this, options);
}

R2Score::R2Score(const R2ScoreOptions& options)
    : Metric({name_or(options, "r2_score"), r2_statistics,
              [options](Totals totals) { return r2_result(totals, options); }, Direction::up}) {
  const Arguments check("R2Score");
  check.one_of("class_aggregation", options.class_aggregation,
               {"uniform_average", "variance_weighted_average", "none"});
  check.not_negative("num_regressors", options.num_regressors);
  remember(*this, options);
}

}  // namespace metrics

Metric Metric::named(std::string_view name) {
  using namespace metrics;  // NOLINT(google-build-using-namespace): those that no loss hides
  const Metric accuracy(mean_metric("accuracy", Direction::up, fitting_matches));
  const Metric mse = metrics::MeanSquaredError();
  const Metric mae = metrics::MeanAbsoluteError();
  const Metric mape = metrics::MeanAbsolutePercentageError();
  const Metric msle = metrics::MeanSquaredLogarithmicError();
  const Metric kld = metrics::KLDivergence();
  const Metric bce = metrics::BinaryCrossentropy();
  std::map<std::string, Metric, std::less<>> known{{"acc", accuracy}, {"mse", mse},   {"mae", mae},
                                                   {"mape", mape},    {"msle", msle}, {"kld", kld},
                                                   {"bce", bce}};
  for (const Metric& metric :
       std::initializer_list<Metric>{accuracy,
                                     mse,
                                     mae,
                                     mape,
                                     msle,
                                     kld,
                                     bce,
                                     BinaryAccuracy(),
                                     CategoricalAccuracy(),
                                     SparseCategoricalAccuracy(),
                                     TopKCategoricalAccuracy(),
                                     SparseTopKCategoricalAccuracy(),
                                     metrics::Poisson(),
                                     metrics::Hinge(),
                                     metrics::SquaredHinge(),
                                     metrics::CategoricalHinge(),
                                     LogCoshError(),
                                     metrics::CategoricalCrossentropy(),
                                     metrics::SparseCategoricalCrossentropy(),
                                     metrics::CosineSimilarity(),
                                     RootMeanSquaredError(),
                                     R2Score(),
                                     TruePositives(),
                                     FalsePositives(),
                                     TrueNegatives(),
                                     FalseNegatives(),
                                     Precision(),
                                     Recall(),
                                     AUC(),
                                     F1Score()}) {
    known.emplace(metric.definition().name, metric);
  }
  const auto found = known.find(name);
  if (found == known.end())
    fail("there is no metric \"{}\". There are: {}.", name, quoted_list(known));
  MetricDefinition definition = found->second.definition();
  definition.name = name;
  return made_as("", Metric(std::move(definition)), std::string(name));
}

}  // namespace tenrill::nn
