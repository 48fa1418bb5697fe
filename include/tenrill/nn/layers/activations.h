#pragma once

#include <tenrill/nn/activation.h>
#include <tenrill/nn/layer.h>
#include <tenrill/ops/arguments.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenrill::nn {

/// An activation function as a layer.
class TENRILL_API Activation final : public BuiltInLayer {
 public:
  /// Of a name, such as "relu", or a function.
  explicit Activation(const ActivationFunction& activation, const LayerOptions& options = {});
};

/// Options of `ReLU`.
struct ReLUOptions {
  std::optional<double> max_value = {};  ///< The greatest output.
  double negative_slope = 0;             ///< The slope below the threshold.
  double threshold = 0;                  ///< Where values start to pass.
  std::string name = {};                 ///< By default, one made from the class.
};

/// A rectifier.
class TENRILL_API ReLU final : public BuiltInLayer {
 public:
  /// A new one.
  explicit ReLU(const ReLUOptions& options = {});
};

/// Options of `LeakyReLU`.
struct LeakyReLUOptions {
  double negative_slope = 0.3;  ///< The slope below zero.
  std::string name = {};        ///< By default, one made from the class.
};

/// A rectifier with a slope below zero.
class TENRILL_API LeakyReLU final : public BuiltInLayer {
 public:
  /// A new one.
  explicit LeakyReLU(const LeakyReLUOptions& options = {});
};

/// Options of `PReLU`.
struct PReLUOptions {
  Initializer alpha_initializer = "zeros";     ///< The first value of the slopes.
  Regularizer alpha_regularizer = {};          ///< A penalty on the slopes.
  Constraint alpha_constraint = {};            ///< A bound on the slopes.
  std::vector<std::int64_t> shared_axes = {};  ///< The axes along which the slope is the same.
  std::string name = {};                       ///< By default, one made from the class.
};

/// A rectifier that learns its slopes below zero.
class TENRILL_API PReLU final : public BuiltInLayer {
 public:
  /// A new one.
  explicit PReLU(const PReLUOptions& options = {});
};

/// Options of `ELU`.
struct ELUOptions {
  double alpha = 1;       ///< Far below zero, the output nears `-alpha`.
  std::string name = {};  ///< By default, one made from the class.
};

/// `alpha * (exp(x) - 1)` below zero, and `x` above.
class TENRILL_API ELU final : public BuiltInLayer {
 public:
  /// A new one.
  explicit ELU(const ELUOptions& options = {});
};

/// Options of `Softmax`.
struct SoftmaxOptions {
  Axes axis = -1;         ///< The axes that sum to 1.
  std::string name = {};  ///< By default, one made from the class.
};

/// Turns logits into probabilities. Where a mask, broadcast from the last axis, is false, they are
/// 0.
class TENRILL_API Softmax final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Softmax(const SoftmaxOptions& options = {});
};

}  // namespace tenrill::nn
