#pragma once

#include <tenrill/nn/metric.h>

#include <cstdint>
#include <string>

// Keras's metrics that are means over the samples, and those of regression.
namespace tenrill::nn::metrics {

/// The mean of the values that `update_state(values)` is given.
struct TENRILL_API Mean : Metric {
  /// A new one.
  explicit Mean(const MetricOptions& options = {});
};

/// Their sum.
struct TENRILL_API Sum : Metric {
  /// A new one.
  explicit Sum(const MetricOptions& options = {});
};

/// How often predictions equal labels. The name "accuracy" picks one of the next three.
struct TENRILL_API Accuracy : Metric {
  /// A new one.
  explicit Accuracy(const MetricOptions& options = {});
};

/// How often the greatest prediction is that of the one-hot label.
struct TENRILL_API CategoricalAccuracy : Metric {
  /// A new one.
  explicit CategoricalAccuracy(const MetricOptions& options = {});
};

/// How often the greatest prediction is that of the class with the label's number.
struct TENRILL_API SparseCategoricalAccuracy : Metric {
  /// A new one.
  explicit SparseCategoricalAccuracy(const MetricOptions& options = {});
};

/// Options of `BinaryAccuracy`.
struct BinaryAccuracyOptions {
  double threshold = 0.5;  ///< A greater prediction means 1. Use 0 for logits.
  std::string name = {};   ///< Its name in the logs, if not Keras's.
};

/// How often a prediction is on the label's side of a threshold.
struct TENRILL_API BinaryAccuracy : Metric {
  /// A new one.
  explicit BinaryAccuracy(const BinaryAccuracyOptions& options = {});
};

/// Options of the top-k accuracies.
struct TopKOptions {
  std::int64_t k = 5;     ///< How many of the greatest predictions count.
  std::string name = {};  ///< Its name in the logs, if not Keras's.
};

/// How often the one-hot label is among the `k` greatest predictions.
struct TENRILL_API TopKCategoricalAccuracy : Metric {
  /// A new one.
  explicit TopKCategoricalAccuracy(const TopKOptions& options = {});
};

/// The same, for labels that are the numbers of classes.
struct TENRILL_API SparseTopKCategoricalAccuracy : Metric {
  /// A new one.
  explicit SparseTopKCategoricalAccuracy(const TopKOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API MeanSquaredError : Metric {
  /// A new one.
  explicit MeanSquaredError(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API MeanAbsoluteError : Metric {
  /// A new one.
  explicit MeanAbsoluteError(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API MeanAbsolutePercentageError : Metric {
  /// A new one.
  explicit MeanAbsolutePercentageError(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API MeanSquaredLogarithmicError : Metric {
  /// A new one.
  explicit MeanSquaredLogarithmicError(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API Poisson : Metric {
  /// A new one.
  explicit Poisson(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API KLDivergence : Metric {
  /// A new one.
  explicit KLDivergence(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API Hinge : Metric {
  /// A new one.
  explicit Hinge(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API SquaredHinge : Metric {
  /// A new one.
  explicit SquaredHinge(const MetricOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API CategoricalHinge : Metric {
  /// A new one.
  explicit CategoricalHinge(const MetricOptions& options = {});
};

/// The mean of the loss LogCosh.
struct TENRILL_API LogCoshError : Metric {
  /// A new one.
  explicit LogCoshError(const MetricOptions& options = {});
};

/// Options of `BinaryCrossentropy` and `CategoricalCrossentropy`.
struct CrossentropyOptions {
  bool from_logits = false;    ///< Whether the predictions are logits, and not probabilities.
  double label_smoothing = 0;  ///< How far the labels are moved towards uniform.
  std::string name = {};       ///< Its name in the logs, if not Keras's.
};

/// The mean of the loss of that name.
struct TENRILL_API BinaryCrossentropy : Metric {
  /// A new one.
  explicit BinaryCrossentropy(const CrossentropyOptions& options = {});
};

/// The mean of the loss of that name.
struct TENRILL_API CategoricalCrossentropy : Metric {
  /// A new one.
  explicit CategoricalCrossentropy(const CrossentropyOptions& options = {});
};

/// Options of `SparseCategoricalCrossentropy`.
struct SparseCrossentropyOptions {
  bool from_logits = false;  ///< Whether the predictions are logits, and not probabilities.
  std::string name = {};     ///< Its name in the logs, if not Keras's.
};

/// The mean of the loss of that name.
struct TENRILL_API SparseCategoricalCrossentropy : Metric {
  /// A new one.
  explicit SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options = {});
};

/// Options of `CosineSimilarity`.
struct CosineSimilarityOptions {
  std::int64_t axis = -1;  ///< The axis of the vectors.
  std::string name = {};   ///< Its name in the logs, if not Keras's.
};

/// The mean cosine of the angle between labels and predictions.
struct TENRILL_API CosineSimilarity : Metric {
  /// A new one.
  explicit CosineSimilarity(const CosineSimilarityOptions& options = {});
};

/// The root of the mean squared error.
struct TENRILL_API RootMeanSquaredError : Metric {
  /// A new one.
  explicit RootMeanSquaredError(const MetricOptions& options = {});
};

/// Options of `R2Score`.
struct R2ScoreOptions {
  std::string class_aggregation = "uniform_average";  ///< Or "variance_weighted_average" or "none".
  std::int64_t num_regressors = 0;  ///< If not 0, the score is adjusted for so many.
  std::string name = {};            ///< Its name in the logs, if not Keras's.
};

/// The part of the labels' variance that the predictions explain.
struct TENRILL_API R2Score : Metric {
  /// A new one.
  explicit R2Score(const R2ScoreOptions& options = {});
};

}  // namespace tenrill::nn::metrics
