#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tenrill::nn {

/// The function that a layer applies to its result.
class TENRILL_API ActivationFunction {
 public:
  /// None, which Keras calls "linear".
  ActivationFunction() = default;
  /// One of Keras's, such as "relu". Throws an Error that lists the names if there is no such one.
  template <tenrill::detail::Text T>
  ActivationFunction(const T& name) {
    choose(tenrill::detail::as_text(name));
  }
  /// A function of your own.
  template <class F>
    requires std::is_invocable_r_v<Tensor, const F&, const Tensor&> &&
                 (!std::is_same_v<F, ActivationFunction>) && (!std::is_same_v<F, Tensor>)
  ActivationFunction(F function) : name_("custom"), function_(std::move(function)) {}

  /// Keras's name for it, or "custom".
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  /// Applies it.
  Tensor operator()(const Tensor& x) const { return function_ ? function_(x) : x; }

 private:
  void choose(std::string_view name);

  std::string name_ = "linear";
  std::function<Tensor(const Tensor&)> function_;
};

}  // namespace tenrill::nn
