#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/nn/detail.h>

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tenrill::nn {

/// A penalty on a weight or on a layer's output, which training adds to the loss.
class TENRILL_API Regularizer : public detail::Remembering {
 public:
  /// None.
  Regularizer() = default;
  /// "l1" or "l2" with Keras's factor of 0.01, or "orthogonal_regularizer".
  template <tenrill::detail::Text T>
  Regularizer(const T& name) : Regularizer(named(tenrill::detail::as_text(name))) {}
  /// A function from the values to a scalar.
  template <class F>
    requires std::is_invocable_r_v<Tensor, const F&, const Tensor&> &&
             (!std::is_same_v<F, Regularizer>) && (!std::is_same_v<F, Tensor>)
  Regularizer(F function) : function_(std::move(function)) {}

  /// Whether there is one.
  explicit operator bool() const noexcept { return static_cast<bool>(function_); }
  /// The penalty: a scalar, which is 0 if there is none.
  Tensor operator()(const Tensor& x) const;

 private:
  static Regularizer named(std::string_view name);

  std::function<Tensor(const Tensor&)> function_;
};

/// The regularisers of `keras.regularizers`.
namespace regularizers {

/// Options of `orthogonal`.
struct OrthogonalOptions {
  double factor = 0.01;       ///< Multiplies the penalty.
  std::string mode = "rows";  ///< Or "columns".
};

/// `factor * sum(abs(x))`.
TENRILL_API Regularizer l1(double factor = 0.01);
/// `factor * sum(square(x))`.
TENRILL_API Regularizer l2(double factor = 0.01);
/// The sum of both.
TENRILL_API Regularizer l1_l2(double l1_factor, double l2_factor);
/// Grows as a matrix's rows or columns stop being orthogonal.
TENRILL_API Regularizer orthogonal(const OrthogonalOptions& options = {});

}  // namespace regularizers
}  // namespace tenrill::nn
