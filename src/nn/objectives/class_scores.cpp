#include <tenrill/base/limits.h>
#include <tenrill/nn/confusion_metrics.h>
#include <tenrill/ops/gather.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/reshape.h>

#include <numeric>

#include "nn/blueprint.h"
#include "nn/objectives/matching.h"
#include "nn/objectives/totals.h"
#include "nn/recipe.h"

// The metrics that score each class. Their statistics are three weights for each: of the samples
// that were predicted rightly, of those predicted, and of those labelled.
namespace tenrill::nn::metrics {
namespace {

constexpr std::size_t per_class = 3;

double f_score(Totals of, double beta) {
  const double precision = of[0] / (of[1] + epsilon);
  const double recall = of[0] / (of[2] + epsilon);
  return (1 + (beta * beta)) * precision * recall / ((beta * beta * precision) + recall + epsilon);
}

MetricDefinition f_metric(const char* name, double beta, const FScoreOptions& options) {
  const Arguments check(name);
  check.positive("beta", beta);
  check.one_of("average", options.average, {"none", "micro", "macro", "weighted"});
  if (options.threshold) check.fraction("threshold", *options.threshold);
  const auto statistics = [options](const Tensor& y_true, const Tensor& y_pred,
                                    const Tensor& weights) {
    const auto [t, p] = paired(y_true, y_pred);
    ops::require(p.rank() == 2, y_pred, "predictions of the shape [samples, classes]");
    if (!options.threshold && p.shape()[1] == 1) {
      fail("the predictions have one class, which is always the greatest. Set a threshold.");
    }
    const Tensor chosen =
        as_float(options.threshold
                     ? p > *options.threshold
                     : logical_and(p >= max(p, {.axis = -1, .keepdims = true}), abs(p) > 1e-9));
    const Tensor w = spread_weights(weights, p);
    return sum(stack({w * chosen * t, w * chosen, w * t}, -1),
               {.axis = options.average == "micro" ? Axes{0, 1} : Axes(0)});
  };
  const auto result = [beta, average = options.average](Totals totals) {
    Results scores;
    double weighted = 0;
    double weight = 0;
    for (std::size_t at = 0; at < totals.size(); at += per_class) {
      const double share = average == "weighted" ? totals[at + 2] : 1;
      weighted += share * scores.emplace_back(f_score(totals.subspan(at), beta));
      weight += share;
    }
    return average == "none" ? scores : Results{ratio_or_zero(weighted, weight)};
  };
  return {name_or(options, name), statistics, result, Direction::up};
}

Tensor overlap_statistics(const Tensor& y_true, const Tensor& y_pred, const Tensor& weights,
                          std::int64_t classes, const MeanIoUOptions& options) {
  const auto [t, p] = paired(options.sparse_y_true ? y_true : argmax(y_true, {.axis = -1}),
                             options.sparse_y_pred ? y_pred : argmax(y_pred, {.axis = -1}));
  const auto is_class = [&](const Tensor& x) { return logical_and(x >= 0, x < classes); };
  // As in Keras, a label that is no class does not count.
  Tensor counts = logical_and(is_class(t), is_class(p));
  if (options.ignore_class) counts = logical_and(counts, t != *options.ignore_class);
  const Tensor w = flatten(where(counts, spread_weights(weights, p), 0));
  const Tensor labelled = ops::convert(flatten(where(counts, t, 0)), DType::int64);
  const Tensor predicted = ops::checked(
      ops::convert(flatten(where(counts, p, 0)), DType::int64), all(p == floor(p)),
      "the predictions are not the numbers of classes. For scores, set sparse_y_pred to false.");
  return stack(
      {unsorted_segment_sum(where(labelled == predicted, w, 0), labelled, classes),
       unsorted_segment_sum(w, predicted, classes), unsorted_segment_sum(w, labelled, classes)},
      -1);
}

MetricDefinition overlap_metric(std::int64_t classes, const MeanIoUOptions& options) {
  if (classes < 1 || classes > limits::max_metric_counts)
    fail("MeanIoU: num_classes is {}; expected 1 to {}", classes, limits::max_metric_counts);
  ops::Ints targets = options.target_class_ids;
  if (targets.empty()) {
    targets.resize(static_cast<std::size_t>(classes));
    std::iota(targets.begin(), targets.end(), 0);
  }
  for (const std::int64_t target : targets) {
    if (target < 0 || target >= classes)
      fail("MeanIoU: a target class is {}; expected 0 to {}", target, classes - 1);
  }
  const auto statistics = [=](const Tensor& y_true, const Tensor& y_pred, const Tensor& weights) {
    return overlap_statistics(y_true, y_pred, weights, classes, options);
  };
  const auto result = [targets](Totals totals) {
    double scores = 0;
    double occurring = 0;
    for (const std::int64_t target : targets) {
      const Totals of = totals.subspan(static_cast<std::size_t>(target) * per_class);
      const double either = of[1] + of[2] - of[0];
      scores += ratio_or_zero(of[0], either);
      occurring += either > 0 ? 1 : 0;
    }
    return Results{ratio_or_zero(scores, occurring)};
  };
  return {name_or(options, "mean_io_u"), statistics, result, Direction::up};
}

}  // namespace

F1Score::F1Score(const FScoreOptions& options) : Metric(f_metric("f1_score", 1, options)) {
  remember(*this, options);
}

FBetaScore::FBetaScore(double beta, const FScoreOptions& options)
    : Metric(f_metric("fbeta_score", beta, options)) {
  remember(*this, beta, options);
}

MeanIoU::MeanIoU(std::int64_t num_classes, const MeanIoUOptions& options)
    : Metric(overlap_metric(num_classes, options)) {
  remember(*this, num_classes, options);
}

}  // namespace tenrill::nn::metrics
