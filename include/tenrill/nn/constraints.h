#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/nn/detail.h>
#include <tenrill/ops/arguments.h>

#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tenrill::nn {

/// Brings a weight back within bounds after each of an optimiser's steps.
class TENRILL_API Constraint : public detail::Remembering {
 public:
  /// None.
  Constraint() = default;
  /// One of Keras's with its defaults, such as "non_neg".
  template <tenrill::detail::Text T>
  Constraint(const T& name) : Constraint(named(tenrill::detail::as_text(name))) {}
  /// A function from the weight's value to the value that it should have.
  template <class F>
    requires std::is_invocable_r_v<Tensor, const F&, const Tensor&> &&
             (!std::is_same_v<F, Constraint>) && (!std::is_same_v<F, Tensor>)
  Constraint(F function) : function_(std::move(function)) {}

  /// Whether there is one.
  explicit operator bool() const noexcept { return static_cast<bool>(function_); }
  /// The value within its bounds.
  Tensor operator()(const Tensor& x) const { return function_ ? function_(x) : x; }

 private:
  static Constraint named(std::string_view name);

  std::function<Tensor(const Tensor&)> function_;
};

/// The constraints of `keras.constraints`.
namespace constraints {

/// Options of `max_norm` and `unit_norm`.
struct NormOptions {
  Axes axis = 0;  ///< The axes that a norm is taken over.
};

/// Options of `min_max_norm`.
struct MinMaxNormOptions {
  double min_value = 0;  ///< The least norm.
  double max_value = 1;  ///< The greatest norm.
  double rate = 1;       ///< How much of the way there one step goes.
  Axes axis = 0;         ///< The axes that a norm is taken over.
};

/// Scales down the vectors whose norm is above `max_value`.
TENRILL_API Constraint max_norm(double max_value = 2, const NormOptions& options = {});
/// Scales the vectors whose norm is out of a range.
TENRILL_API Constraint min_max_norm(const MinMaxNormOptions& options = {});
/// Scales each vector to a norm of 1.
TENRILL_API Constraint unit_norm(const NormOptions& options = {});
/// Turns negative values into 0.
TENRILL_API Constraint non_neg();

}  // namespace constraints
}  // namespace tenrill::nn
