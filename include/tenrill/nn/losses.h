#pragma once

#include <tenrill/nn/loss.h>
#include <tenrill/ops/arguments.h>
#include <tenrill/ops/value.h>

#include <cstdint>
#include <optional>
#include <string>

// Keras's losses. Unless one says otherwise, a sample's loss is a mean over the last axis.
namespace tenrill::nn {

/// `(y_true - y_pred)²`.
struct TENRILL_API MeanSquaredError : Loss {
  /// A new one.
  explicit MeanSquaredError(const LossOptions& options = {});
};

/// `|y_true - y_pred|`.
struct TENRILL_API MeanAbsoluteError : Loss {
  /// A new one.
  explicit MeanAbsoluteError(const LossOptions& options = {});
};

/// `100 |y_true - y_pred| / |y_true|`.
struct TENRILL_API MeanAbsolutePercentageError : Loss {
  /// A new one.
  explicit MeanAbsolutePercentageError(const LossOptions& options = {});
};

/// `(log(1 + y_true) - log(1 + y_pred))²`.
struct TENRILL_API MeanSquaredLogarithmicError : Loss {
  /// A new one.
  explicit MeanSquaredLogarithmicError(const LossOptions& options = {});
};

/// `log(cosh(y_pred - y_true))`.
struct TENRILL_API LogCosh : Loss {
  /// A new one.
  explicit LogCosh(const LossOptions& options = {});
};

/// `y_pred - y_true log(y_pred)`.
struct TENRILL_API Poisson : Loss {
  /// A new one.
  explicit Poisson(const LossOptions& options = {});
};

/// The sum of `y_true log(y_true / y_pred)`.
struct TENRILL_API KLDivergence : Loss {
  /// A new one.
  explicit KLDivergence(const LossOptions& options = {});
};

/// `max(1 - y_true y_pred, 0)`, for labels of -1 and 1, or of 0 and 1.
struct TENRILL_API Hinge : Loss {
  /// A new one.
  explicit Hinge(const LossOptions& options = {});
};

/// The square of the hinge.
struct TENRILL_API SquaredHinge : Loss {
  /// A new one.
  explicit SquaredHinge(const LossOptions& options = {});
};

/// The hinge of the right class's lead over the best other, for one-hot labels.
struct TENRILL_API CategoricalHinge : Loss {
  /// A new one.
  explicit CategoricalHinge(const LossOptions& options = {});
};

/// Options of `Huber`.
struct HuberOptions {
  double delta = 1;  ///< The error at which it turns from quadratic to linear.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// Quadratic for small errors, and linear for large ones.
struct TENRILL_API Huber : Loss {
  /// A new one.
  explicit Huber(const HuberOptions& options = {});
};

/// Options of `CosineSimilarity`.
struct CosineSimilarityOptions {
  std::int64_t axis = -1;                         ///< The axis of the vectors.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// Minus the cosine of the angle between labels and predictions.
struct TENRILL_API CosineSimilarity : Loss {
  /// A new one.
  explicit CosineSimilarity(const CosineSimilarityOptions& options = {});
};

/// Options of `BinaryCrossentropy` and `CategoricalCrossentropy`.
struct CrossentropyOptions {
  bool from_logits = false;    ///< Whether the predictions are logits, and not probabilities.
  double label_smoothing = 0;  ///< How far the labels are moved towards uniform.
  std::int64_t axis = -1;      ///< The axis of the classes.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// The cross-entropy for labels from 0 to 1.
struct TENRILL_API BinaryCrossentropy : Loss {
  /// A new one.
  explicit BinaryCrossentropy(const CrossentropyOptions& options = {});
};

/// The cross-entropy for one-hot labels.
struct TENRILL_API CategoricalCrossentropy : Loss {
  /// A new one.
  explicit CategoricalCrossentropy(const CrossentropyOptions& options = {});
};

/// Options of `SparseCategoricalCrossentropy`.
struct SparseCrossentropyOptions {
  bool from_logits = false;  ///< Whether the predictions are logits, and not probabilities.
  std::optional<std::int64_t> ignore_class = {};  ///< A label whose samples do not count.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// The cross-entropy for labels that are the numbers of classes, which are on the last axis.
struct TENRILL_API SparseCategoricalCrossentropy : Loss {
  /// A new one.
  explicit SparseCategoricalCrossentropy(const SparseCrossentropyOptions& options = {});
};

/// Options of `BinaryFocalCrossentropy`.
struct BinaryFocalOptions {
  bool apply_class_balancing = false;  ///< Weight class 1 by `alpha`, and 0 by `1 - alpha`.
  double alpha = 0.25;                 ///< That weight.
  double gamma = 2;                    ///< How much less the easy samples count.
  bool from_logits = false;    ///< Whether the predictions are logits, and not probabilities.
  double label_smoothing = 0;  ///< How far the labels are moved towards uniform.
  std::int64_t axis = -1;      ///< The axis of the classes.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// A binary cross-entropy in which easy samples count less.
struct TENRILL_API BinaryFocalCrossentropy : Loss {
  /// A new one.
  explicit BinaryFocalCrossentropy(const BinaryFocalOptions& options = {});
};

/// Options of `CategoricalFocalCrossentropy`.
struct CategoricalFocalOptions {
  Value alpha = 0.25;          ///< A weight for all classes, or one for each.
  double gamma = 2;            ///< How much less the easy samples count.
  bool from_logits = false;    ///< Whether the predictions are logits, and not probabilities.
  double label_smoothing = 0;  ///< How far the labels are moved towards uniform.
  std::int64_t axis = -1;      ///< The axis of the classes.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// A categorical cross-entropy in which easy samples count less.
struct TENRILL_API CategoricalFocalCrossentropy : Loss {
  /// A new one.
  explicit CategoricalFocalCrossentropy(const CategoricalFocalOptions& options = {});
};

/// Options of `Dice`.
struct DiceOptions {
  Axes axis = {};                                 ///< The axes of one overlap. All by default.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// 1 minus the Dice coefficient of two masks.
struct TENRILL_API Dice : Loss {
  /// A new one.
  explicit Dice(const DiceOptions& options = {});
};

/// Options of `Tversky`.
struct TverskyOptions {
  double alpha = 0.5;  ///< The weight of what is labelled and not predicted.
  double beta = 0.5;   ///< The weight of what is predicted and not labelled.
  Axes axis = {};      ///< The axes of one overlap. All by default.
  std::string reduction = "sum_over_batch_size";  ///< As in LossOptions.
};

/// 1 minus the Tversky index of two masks.
struct TENRILL_API Tversky : Loss {
  /// A new one.
  explicit Tversky(const TverskyOptions& options = {});
};

}  // namespace tenrill::nn
