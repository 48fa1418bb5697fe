#pragma once

#include <tenrill/nn/metric.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Keras's metrics that count right and wrong decisions. As there, they ignore masks: give masked
// steps a sample weight of 0.
namespace tenrill::nn::metrics {

/// Options of the metrics that count predictions above thresholds.
struct ThresholdOptions {
  std::vector<double> thresholds = {};  ///< A value for each: 0.5 by default, or none with `top_k`.
  std::optional<std::int64_t> top_k = {};  ///< Only so many predictions of a sample are positive.
  std::optional<std::int64_t> class_id = {};  ///< Judge only this position on the last axis.
  std::string name = {};                      ///< Its name in the logs, if not Keras's.
};

/// The weight of the positives that were predicted.
struct TENRILL_API TruePositives : Metric {
  /// A new one.
  explicit TruePositives(const ThresholdOptions& options = {});
};

/// The weight of the negatives that were predicted positive.
struct TENRILL_API FalsePositives : Metric {
  /// A new one.
  explicit FalsePositives(const ThresholdOptions& options = {});
};

/// The weight of the negatives that were predicted.
struct TENRILL_API TrueNegatives : Metric {
  /// A new one.
  explicit TrueNegatives(const ThresholdOptions& options = {});
};

/// The weight of the positives that were missed.
struct TENRILL_API FalseNegatives : Metric {
  /// A new one.
  explicit FalseNegatives(const ThresholdOptions& options = {});
};

/// The part of the positive predictions that are right.
struct TENRILL_API Precision : Metric {
  /// A new one.
  explicit Precision(const ThresholdOptions& options = {});
};

/// The part of the positives that were predicted.
struct TENRILL_API Recall : Metric {
  /// A new one.
  explicit Recall(const ThresholdOptions& options = {});
};

/// Options of `AUC`.
struct AUCOptions {
  std::int64_t num_thresholds = 200;               ///< How many thresholds from 0 to 1 are tried.
  std::string curve = "ROC";                       ///< Or "PR", for precision against recall.
  std::string summation_method = "interpolation";  ///< Or "minoring" or "majoring".
  std::vector<double> thresholds = {};             ///< In place of evenly spaced ones.
  bool multi_label = false;                        ///< Average the areas of the last axis's labels.
  bool from_logits = false;  ///< Whether the predictions are logits, and not probabilities.
  std::string name = {};     ///< Its name in the logs, if not Keras's.
};

/// The area under a curve, for predictions from 0 to 1.
struct TENRILL_API AUC : Metric {
  /// A new one.
  explicit AUC(const AUCOptions& options = {});
};

/// Options of the metrics that find the best threshold.
struct OperatingPointOptions {
  std::int64_t num_thresholds = 200;          ///< How many thresholds from 0 to 1 are tried.
  std::optional<std::int64_t> class_id = {};  ///< Judge only this position on the last axis.
  std::string name = {};                      ///< Its name in the logs, if not Keras's.
};

/// The best precision among the thresholds with enough recall.
struct TENRILL_API PrecisionAtRecall : Metric {
  /// With at least that recall.
  explicit PrecisionAtRecall(double recall, const OperatingPointOptions& options = {});
};

/// The best recall among the thresholds with enough precision.
struct TENRILL_API RecallAtPrecision : Metric {
  /// With at least that precision.
  explicit RecallAtPrecision(double precision, const OperatingPointOptions& options = {});
};

/// The best sensitivity among the thresholds with enough specificity.
struct TENRILL_API SensitivityAtSpecificity : Metric {
  /// With at least that specificity.
  explicit SensitivityAtSpecificity(double specificity, const OperatingPointOptions& options = {});
};

/// The best specificity among the thresholds with enough sensitivity.
struct TENRILL_API SpecificityAtSensitivity : Metric {
  /// With at least that sensitivity.
  explicit SpecificityAtSensitivity(double sensitivity, const OperatingPointOptions& options = {});
};

/// Options of `F1Score` and `FBetaScore`.
struct FScoreOptions {
  std::string average = "none";  ///< Or "micro", "macro" or "weighted", for a single value.
  std::optional<double> threshold =
      {};                 ///< By default, a sample's greatest prediction is positive.
  std::string name = {};  ///< Its name in the logs, if not Keras's.
};

/// The harmonic mean of precision and recall, for labels of shape [samples, classes].
struct TENRILL_API F1Score : Metric {
  /// A new one.
  explicit F1Score(const FScoreOptions& options = {});
};

/// As F1Score, with more or less weight on recall.
struct TENRILL_API FBetaScore : Metric {
  /// Recall counts `beta` times as much as precision.
  explicit FBetaScore(double beta, const FScoreOptions& options = {});
};

/// Options of `MeanIoU`.
struct MeanIoUOptions {
  std::vector<std::int64_t> target_class_ids = {};  ///< The classes to average. All by default.
  std::optional<std::int64_t> ignore_class = {};    ///< A label whose samples do not count.
  bool sparse_y_true = true;  ///< Whether labels are numbers of classes, and not one-hot.
  bool sparse_y_pred = true;  ///< Whether predictions are such numbers, and not scores.
  std::string name = {};      ///< Its name in the logs, if not Keras's.
};

/// Intersection over union, averaged over the classes that occur.
struct TENRILL_API MeanIoU : Metric {
  /// For so many classes.
  explicit MeanIoU(std::int64_t num_classes, const MeanIoUOptions& options = {});
};

}  // namespace tenrill::nn::metrics
