#pragma once

#include <tenrill/nn/optimizer.h>

#include <cstdint>
#include <optional>

// The members that every optimiser's options end with. Designated initialisers cannot name those
// of a base class.
#define TENRILL_OPTIMIZER_OPTIONS(default_weight_decay)                           \
  /** Each step takes this, times the learning rate, off the weights. */          \
  double weight_decay = default_weight_decay;                                     \
  /** The greatest norm of one weight's gradient. */                              \
  std::optional<double> clipnorm = {};                                            \
  /** Or the greatest size of a gradient's elements. */                           \
  std::optional<double> clipvalue = {};                                           \
  /** Or the greatest norm of all the gradients together. */                      \
  std::optional<double> global_clipnorm = {};                                     \
  /** Keep moving averages of the weights, which replace them when `fit` ends. */ \
  bool use_ema = false;                                                           \
  /** The momentum of those averages. */                                          \
  double ema_momentum = 0.99;                                                     \
  /** They also replace the weights every so many steps. */                       \
  std::optional<std::int64_t> ema_overwrite_frequency = {};                       \
  /** Update only every so many steps, with the mean of their gradients. */       \
  std::optional<std::int64_t> gradient_accumulation_steps = {}

namespace tenrill::nn {

/// Options of `SGD`.
struct SGDOptions {
  LearningRate learning_rate = 0.01;  ///< A number or a schedule.
  double momentum = 0;                ///< How much of the last step is kept.
  bool nesterov = false;              ///< Use Nesterov's momentum.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Gradient descent, with or without momentum.
struct TENRILL_API SGD : Optimizer {
  /// A new one.
  explicit SGD(const SGDOptions& options = {});
  /// One with the default options, but for this.
  explicit SGD(const LearningRate& rate) : SGD(SGDOptions{.learning_rate = rate}) {}
};

/// Options of `Adam`.
struct AdamOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double beta_1 = 0.9;                 ///< The decay of the gradients' average.
  double beta_2 = 0.999;               ///< The decay of their squares' average.
  double epsilon = 1e-7;               ///< Keeps a divisor from 0.
  bool amsgrad = false;                ///< Divide by the greatest average so far.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Steps by the gradients' average over the root of their squares' average.
struct TENRILL_API Adam : Optimizer {
  /// A new one.
  explicit Adam(const AdamOptions& options = {});
  /// One with the default options, but for this.
  explicit Adam(const LearningRate& rate) : Adam(AdamOptions{.learning_rate = rate}) {}
};

/// Options of `AdamW`.
struct AdamWOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double beta_1 = 0.9;                 ///< The decay of the gradients' average.
  double beta_2 = 0.999;               ///< The decay of their squares' average.
  double epsilon = 1e-7;               ///< Keeps a divisor from 0.
  bool amsgrad = false;                ///< Divide by the greatest average so far.
  TENRILL_OPTIMIZER_OPTIONS(0.004);
};

/// Adam with weight decay.
struct TENRILL_API AdamW : Optimizer {
  /// A new one.
  explicit AdamW(const AdamWOptions& options = {});
  /// One with the default options, but for this.
  explicit AdamW(const LearningRate& rate) : AdamW(AdamWOptions{.learning_rate = rate}) {}
};

/// Options of `Adamax`.
struct AdamaxOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double beta_1 = 0.9;                 ///< The decay of the gradients' average.
  double beta_2 = 0.999;               ///< The decay of the greatest gradient.
  double epsilon = 1e-7;               ///< Keeps a divisor from 0.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Adam with the greatest gradient in place of the root of the squares.
struct TENRILL_API Adamax : Optimizer {
  /// A new one.
  explicit Adamax(const AdamaxOptions& options = {});
  /// One with the default options, but for this.
  explicit Adamax(const LearningRate& rate) : Adamax(AdamaxOptions{.learning_rate = rate}) {}
};

/// Options of `Nadam`.
struct NadamOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double beta_1 = 0.9;                 ///< The decay of the gradients' average.
  double beta_2 = 0.999;               ///< The decay of their squares' average.
  double epsilon = 1e-7;               ///< Keeps a divisor from 0.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Adam with Nesterov's momentum.
struct TENRILL_API Nadam : Optimizer {
  /// A new one.
  explicit Nadam(const NadamOptions& options = {});
  /// One with the default options, but for this.
  explicit Nadam(const LearningRate& rate) : Nadam(NadamOptions{.learning_rate = rate}) {}
};

/// Options of `RMSprop`.
struct RMSpropOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double rho = 0.9;                    ///< The decay of that average.
  double momentum = 0;                 ///< How much of the last step is kept.
  double epsilon = 1e-7;               ///< Keeps a divisor from 0.
  bool centered = false;               ///< Use the gradients' variance.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Divides the gradient by the root of its squares' average.
struct TENRILL_API RMSprop : Optimizer {
  /// A new one.
  explicit RMSprop(const RMSpropOptions& options = {});
  /// One with the default options, but for this.
  explicit RMSprop(const LearningRate& rate) : RMSprop(RMSpropOptions{.learning_rate = rate}) {}
};

/// Options of `Adagrad`.
struct AdagradOptions {
  LearningRate learning_rate = 0.001;      ///< A number or a schedule.
  double initial_accumulator_value = 0.1;  ///< What the sum of squared gradients starts at.
  double epsilon = 1e-7;                   ///< Keeps a divisor from 0.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Divides the gradient by the root of its squares' sum.
struct TENRILL_API Adagrad : Optimizer {
  /// A new one.
  explicit Adagrad(const AdagradOptions& options = {});
  /// One with the default options, but for this.
  explicit Adagrad(const LearningRate& rate) : Adagrad(AdagradOptions{.learning_rate = rate}) {}
};

/// Options of `Adadelta`.
struct AdadeltaOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double rho = 0.95;                   ///< The decay of both averages.
  double epsilon = 1e-7;               ///< Keeps a divisor from 0.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Scales the gradient by the size of past steps over that of past gradients.
struct TENRILL_API Adadelta : Optimizer {
  /// A new one.
  explicit Adadelta(const AdadeltaOptions& options = {});
  /// One with the default options, but for this.
  explicit Adadelta(const LearningRate& rate) : Adadelta(AdadeltaOptions{.learning_rate = rate}) {}
};

/// Options of `Ftrl`.
struct FtrlOptions {
  LearningRate learning_rate = 0.001;      ///< A number or a schedule.
  double learning_rate_power = -0.5;       ///< How the rate falls: 0 or less.
  double initial_accumulator_value = 0.1;  ///< What the sum of squared gradients starts at.
  double l1_regularization_strength = 0;   ///< Drives weights to 0.
  double l2_regularization_strength = 0;   ///< Steadies the steps.
  double l2_shrinkage_regularization_strength = 0;  ///< Penalises the weights' size.
  double beta = 0;                                  ///< Steadies the first steps.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Follow the regularised leader, for large sparse models.
struct TENRILL_API Ftrl : Optimizer {
  /// A new one.
  explicit Ftrl(const FtrlOptions& options = {});
  /// One with the default options, but for this.
  explicit Ftrl(const LearningRate& rate) : Ftrl(FtrlOptions{.learning_rate = rate}) {}
};

/// Options of `Lion`.
struct LionOptions {
  LearningRate learning_rate = 0.001;  ///< A number or a schedule.
  double beta_1 = 0.9;                 ///< The average's part of that blend.
  double beta_2 = 0.99;                ///< The decay of the average.
  TENRILL_OPTIMIZER_OPTIONS(0);
};

/// Steps by the sign of a blend of the gradient and its average.
struct TENRILL_API Lion : Optimizer {
  /// A new one.
  explicit Lion(const LionOptions& options = {});
  /// One with the default options, but for this.
  explicit Lion(const LearningRate& rate) : Lion(LionOptions{.learning_rate = rate}) {}
};

}  // namespace tenrill::nn

#undef TENRILL_OPTIMIZER_OPTIONS
