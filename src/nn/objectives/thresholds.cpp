#include <tenrill/base/limits.h>
#include <tenrill/nn/confusion_metrics.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/gather.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "nn/blueprint.h"
#include "nn/objectives/matching.h"
#include "nn/objectives/totals.h"
#include "nn/recipe.h"
#include "ops/along.h"

// The metrics that count predictions above thresholds. A batch's statistics are a histogram: for
// the negative and the positive labels, the weight of the predictions that pass so many thresholds.
namespace tenrill::nn::metrics {
namespace {

struct Confusion {
  double true_positives = 0;
  double false_positives = 0;
  double true_negatives = 0;
  double false_negatives = 0;

  [[nodiscard]] double predicted() const { return true_positives + false_positives; }
  [[nodiscard]] double positives() const { return true_positives + false_negatives; }
  [[nodiscard]] double negatives() const { return false_positives + true_negatives; }
  [[nodiscard]] double precision() const { return ratio_or_zero(true_positives, predicted()); }
  [[nodiscard]] double recall() const { return ratio_or_zero(true_positives, positives()); }
  [[nodiscard]] double specificity() const { return ratio_or_zero(true_negatives, negatives()); }
  [[nodiscard]] double fallout() const { return ratio_or_zero(false_positives, negatives()); }
};

using Curve = std::vector<Confusion>;  // by rising threshold
using Reading = std::function<double(const Confusion&)>;

struct Counting {
  std::vector<float> thresholds;  // rising
  bool is_even = false;           // from 0 to 1, but for ends that may lie just outside
  std::optional<std::int64_t> top_k = {};
  std::optional<std::int64_t> class_id = {};
  bool multi_label = false;
  bool from_logits = false;
};

Tensor thresholds_passed(const Tensor& p, const Counting& counting) {
  const std::vector<float>& thresholds = counting.thresholds;
  if (!counting.is_even) {
    return searchsorted(Tensor::copy(thresholds, {thresholds.size()}), p);
  }
  // Keras's arithmetic, which decides the predictions that lie on a threshold.
  const Tensor passed = ceil(clip(p, 0, 1) * (thresholds.size() - 1));
  return ops::convert(maximum(passed, thresholds.front() < 0 ? 1 : 0), DType::int64);
}

Tensor histogram_of(const Tensor& y_true, const Tensor& y_pred, const Tensor& weights,
                    const Counting& counting) {
  auto [t, p] = paired(y_true, y_pred);
  Tensor w = spread_weights(weights, p);
  if (counting.from_logits) p = sigmoid(p);
  if (counting.top_k) {
    const Tensor best = one_hot(top_k(p, *counting.top_k).indices, p.shape()[-1]);
    p = where(sum(best, {.axis = -2}) > 0, p, std::numeric_limits<float>::lowest());
  }
  if (counting.class_id) {
    if (p.rank() < 2 || *counting.class_id < 0 || *counting.class_id >= p.shape()[-1]) {
      fail("class_id is {}, but the predictions are {}", *counting.class_id, ops::describe(y_pred));
    }
    for (Tensor* each : {&t, &p, &w}) *each = ops::slice_along(*each, -1, *counting.class_id, 1);
  }
  const std::int64_t bins = std::ssize(counting.thresholds) + 1;
  // A NaN would have no bin, and so vanish from the counts.
  const Tensor passed =
      ops::checked(thresholds_passed(p, counting), !any(isnan(p)), "a prediction is NaN");
  Tensor bin = passed + (ops::convert(t != 0, DType::int64) * bins);
  std::int64_t labels = 1;
  if (counting.multi_label) {
    ops::require(p.rank() == 2 && p.shape()[1] > 0, y_pred,
                 "predictions of the shape [samples, labels]");
    labels = p.shape()[1];
    bin = bin + (ops::positions(0, labels) * (2 * bins));
  }
  return unsorted_segment_sum(flatten(w), flatten(bin), labels * 2 * bins);
}

Curve curve_of(Totals histogram) {
  const std::size_t bins = histogram.size() / 2;
  const Totals negative = histogram.first(bins);
  const Totals positive = histogram.last(bins);
  Curve curve(bins - 1);
  Confusion sums;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    curve[i].true_negatives = sums.true_negatives += negative[i];
    curve[i].false_negatives = sums.false_negatives += positive[i];
    Confusion& mirrored = curve[curve.size() - 1 - i];
    mirrored.false_positives = sums.false_positives += negative[bins - 1 - i];
    mirrored.true_positives = sums.true_positives += positive[bins - 1 - i];
  }
  return curve;
}

MetricDefinition counted(std::string name, Direction direction, const Counting& counting,
                         std::function<Results(Totals)> result) {
  const auto statistics = [counting](const Tensor& y_true, const Tensor& y_pred,
                                     const Tensor& weights) {
    return histogram_of(y_true, y_pred, weights, counting);
  };
  return {std::move(name), statistics, std::move(result), direction};
}

std::vector<float> checked_thresholds(const char* name, const std::vector<double>& thresholds) {
  for (const double threshold : thresholds) Arguments(name).fraction("a threshold", threshold);
  return {thresholds.begin(), thresholds.end()};
}

std::vector<float> even_thresholds(const char* name, std::int64_t count) {
  if (count < 2 || count > limits::max_metric_counts)
    fail("{}: num_thresholds is {}; expected 2 to {}", name, count, limits::max_metric_counts);
  std::vector<float> thresholds;
  thresholds.reserve(static_cast<std::size_t>(count));
  for (std::int64_t i = 0; i < count; ++i)
    thresholds.push_back(static_cast<float>(i) / static_cast<float>(count - 1));
  return thresholds;
}

MetricDefinition at_thresholds(const char* name, Direction direction,
                               const ThresholdOptions& options, const Reading& read) {
  if (options.top_k) Arguments(name).positive("top_k", *options.top_k);
  std::vector<float> given = checked_thresholds(name, options.thresholds);
  if (given.empty()) given = {options.top_k ? std::numeric_limits<float>::lowest() : 0.5F};
  std::vector<float> rising = given;
  std::ranges::sort(rising);
  const Counting counting{
      .thresholds = rising, .top_k = options.top_k, .class_id = options.class_id};
  return counted(name_or(options, name), direction, counting, [=](Totals totals) {
    const Curve curve = curve_of(totals);
    Results results;
    for (const float threshold : given)
      results.push_back(
          read(*(curve.begin() + (std::ranges::lower_bound(rising, threshold) - rising.begin()))));
    return results;
  });
}

MetricDefinition best_point(const char* name, const OperatingPointOptions& options,
                            const Reading& wanted, const Reading& needed, double least) {
  Arguments(name).fraction("the least value", least);
  const Counting counting{.thresholds = even_thresholds(name, options.num_thresholds),
                          .is_even = true,
                          .class_id = options.class_id};
  return counted(name_or(options, name), Direction::up, counting, [=](Totals totals) {
    double best = 0;
    for (const Confusion& point : curve_of(totals)) {
      if (static_cast<float>(needed(point)) >= static_cast<float>(least))
        best = std::max(best, wanted(point));
    }
    return Results{best};
  });
}

// Precision is not linear between two thresholds, but the counts are (Davis and Goadrich, 2006).
double interpolated_precision_area(const Confusion& low, const Confusion& high) {
  const double gained = low.true_positives - high.true_positives;
  const double slope = ratio_or_zero(gained, low.predicted() - high.predicted());
  const double intercept = high.true_positives - (slope * high.predicted());
  const double growth = high.predicted() > 0 ? std::log(low.predicted() / high.predicted()) : 0;
  return ratio_or_zero(slope * (gained + (intercept * growth)), high.positives());
}

double area_between(const Confusion& low, const Confusion& high, const AUCOptions& options) {
  const bool is_roc = options.curve == "ROC";
  const bool interpolates = options.summation_method == "interpolation";
  if (!is_roc && interpolates) return interpolated_precision_area(low, high);
  const double width = is_roc ? low.fallout() - high.fallout() : low.recall() - high.recall();
  const double a = is_roc ? low.recall() : low.precision();
  const double b = is_roc ? high.recall() : high.precision();
  if (interpolates) return width * (a + b) / 2;
  return width * (options.summation_method == "minoring" ? std::min(a, b) : std::max(a, b));
}

MetricDefinition area_metric(const AUCOptions& options) {
  const Arguments check("AUC");
  check.one_of("curve", options.curve, {"ROC", "PR"});
  check.one_of("summation_method", options.summation_method,
               {"interpolation", "minoring", "majoring"});
  Counting counting{.thresholds = checked_thresholds("AUC", options.thresholds),
                    .is_even = options.thresholds.empty(),
                    .multi_label = options.multi_label,
                    .from_logits = options.from_logits};
  std::vector<float>& thresholds = counting.thresholds;
  if (counting.is_even) {
    thresholds = even_thresholds("AUC", options.num_thresholds);
  } else {
    thresholds.insert(thresholds.end(), {0, 1});
    std::ranges::sort(thresholds);
  }
  thresholds.front() = static_cast<float>(-epsilon);
  thresholds.back() = static_cast<float>(1 + epsilon);
  const std::size_t per_label = 2 * (thresholds.size() + 1);
  return counted(name_or(options, "auc"), Direction::up, counting, [=](Totals totals) {
    double area = 0;
    double labels = 0;
    for (std::size_t at = 0; at < totals.size(); at += per_label, ++labels) {
      const Curve curve = curve_of(totals.subspan(at, per_label));
      for (std::size_t i = 1; i < curve.size(); ++i)
        area += area_between(curve[i - 1], curve[i], options);
    }
    return Results{area / labels};
  });
}

}  // namespace

TruePositives::TruePositives(const ThresholdOptions& options)
    : Metric(at_thresholds("true_positives", Direction::up, options, &Confusion::true_positives)) {
  remember(*this, options);
}

FalsePositives::FalsePositives(const ThresholdOptions& options)
    : Metric(
          at_thresholds("false_positives", Direction::down, options, &Confusion::false_positives)) {
  remember(*this, options);
}

TrueNegatives::TrueNegatives(const ThresholdOptions& options)
    : Metric(at_thresholds("true_negatives", Direction::up, options, &Confusion::true_negatives)) {
  remember(*this, options);
}

FalseNegatives::FalseNegatives(const ThresholdOptions& options)
    : Metric(
          at_thresholds("false_negatives", Direction::down, options, &Confusion::false_negatives)) {
  remember(*this, options);
}

Precision::Precision(const ThresholdOptions& options)
    : Metric(at_thresholds("precision", Direction::up, options, &Confusion::precision)) {
  remember(*this, options);
}

Recall::Recall(const ThresholdOptions& options)
    : Metric(at_thresholds("recall", Direction::up, options, &Confusion::recall)) {
  remember(*this, options);
}

AUC::AUC(const AUCOptions& options) : Metric(area_metric(options)) { remember(*this, options); }

PrecisionAtRecall::PrecisionAtRecall(double recall, const OperatingPointOptions& options)
    : Metric(best_point("precision_at_recall", options, &Confusion::precision, &Confusion::recall,
                        recall)) {
  remember(*this, recall, options);
}

RecallAtPrecision::RecallAtPrecision(double precision, const OperatingPointOptions& options)
    : Metric(best_point("recall_at_precision", options, &Confusion::recall, &Confusion::precision,
                        precision)) {
  remember(*this, precision, options);
}

SensitivityAtSpecificity::SensitivityAtSpecificity(double specificity,
                                                   const OperatingPointOptions& options)
    : Metric(best_point("sensitivity_at_specificity", options, &Confusion::recall,
                        &Confusion::specificity, specificity)) {
  remember(*this, specificity, options);
}

SpecificityAtSensitivity::SpecificityAtSensitivity(double sensitivity,
                                                   const OperatingPointOptions& options)
    : Metric(best_point("specificity_at_sensitivity", options, &Confusion::specificity,
                        &Confusion::recall, sensitivity)) {
  remember(*this, sensitivity, options);
}

}  // namespace tenrill::nn::metrics
