#pragma once

#include <tenrill/nn/layer.h>
#include <tenrill/ops/arguments.h>

#include <cstdint>
#include <string>

namespace tenrill::nn {

/// Options of `BatchNormalization`.
struct BatchNormalizationOptions {
  std::int64_t axis = -1;                  ///< That of the channels.
  double momentum = 0.99;                  ///< How much of the moving statistics a step keeps.
  double epsilon = 1e-3;                   ///< Added under the square root.
  bool center = true;                      ///< Whether it adds an offset, "beta".
  bool scale = true;                       ///< Whether it multiplies by a scale, "gamma".
  Initializer beta_initializer = "zeros";  ///< The first value of the offset.
  Initializer gamma_initializer = "ones";  ///< The first value of the scale.
  Initializer moving_mean_initializer = "zeros";     ///< The first moving mean.
  Initializer moving_variance_initializer = "ones";  ///< The first moving variance.
  Regularizer beta_regularizer = {};                 ///< A penalty on the offset.
  Regularizer gamma_regularizer = {};                ///< A penalty on the scale.
  Constraint beta_constraint = {};                   ///< A bound on the offset.
  Constraint gamma_constraint = {};                  ///< A bound on the scale.
  /// Under a strategy, whether the statistics are those of the whole batch, and not the replica's.
  bool synchronized = false;
  std::string name = {};  ///< By default, one made from the class.
};

/// Normalises each channel: in training by the batch's statistics, without masked steps; otherwise,
/// or when frozen, by their moving averages.
class TENRILL_API BatchNormalization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit BatchNormalization(const BatchNormalizationOptions& options = {});
};

/// Options of `LayerNormalization`.
struct LayerNormalizationOptions {
  Axes axis = -1;                          ///< The axes to normalise over.
  double epsilon = 1e-3;                   ///< Added under the square root.
  bool center = true;                      ///< Whether it adds an offset, "beta".
  bool scale = true;                       ///< Whether it multiplies by a scale, "gamma".
  Initializer beta_initializer = "zeros";  ///< The first value of the offset.
  Initializer gamma_initializer = "ones";  ///< The first value of the scale.
  Regularizer beta_regularizer = {};       ///< A penalty on the offset.
  Regularizer gamma_regularizer = {};      ///< A penalty on the scale.
  Constraint beta_constraint = {};         ///< A bound on the offset.
  Constraint gamma_constraint = {};        ///< A bound on the scale.
  std::string name = {};                   ///< By default, one made from the class.
};

/// Normalises each sample by its own mean and variance.
class TENRILL_API LayerNormalization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit LayerNormalization(const LayerNormalizationOptions& options = {});
};

/// Options of `GroupNormalization`.
struct GroupNormalizationOptions {
  std::int64_t groups = 32;  ///< Divides the number of channels; -1 for one group each.
  std::int64_t axis = -1;    ///< That of the channels.
  double epsilon = 1e-3;     ///< Added under the square root.
  bool center = true;        ///< Whether it adds an offset, "beta".
  bool scale = true;         ///< Whether it multiplies by a scale, "gamma".
  Initializer beta_initializer = "zeros";  ///< The first value of the offset.
  Initializer gamma_initializer = "ones";  ///< The first value of the scale.
  Regularizer beta_regularizer = {};       ///< A penalty on the offset.
  Regularizer gamma_regularizer = {};      ///< A penalty on the scale.
  Constraint beta_constraint = {};         ///< A bound on the offset.
  Constraint gamma_constraint = {};        ///< A bound on the scale.
  std::string name = {};                   ///< By default, one made from the class.
};

/// Normalises each group of a sample's channels.
class TENRILL_API GroupNormalization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit GroupNormalization(const GroupNormalizationOptions& options = {});
};

/// Options of `RMSNormalization`.
struct RMSNormalizationOptions {
  Axes axis = -1;         ///< The axes to normalise over.
  double epsilon = 1e-6;  ///< Added under the square root.
  std::string name = {};  ///< By default, one made from the class.
};

/// Divides by the root of the mean square, and multiplies by a scale.
class TENRILL_API RMSNormalization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit RMSNormalization(const RMSNormalizationOptions& options = {});
};

/// Options of `UnitNormalization`.
struct UnitNormalizationOptions {
  Axes axis = -1;         ///< The axes to normalise over.
  std::string name = {};  ///< By default, one made from the class.
};

/// Scales to a Euclidean norm of 1.
class TENRILL_API UnitNormalization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit UnitNormalization(const UnitNormalizationOptions& options = {});
};

}  // namespace tenrill::nn
