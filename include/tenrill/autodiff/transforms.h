#pragma once

/// @file
/// Derivatives of functions. Arguments and results are trees: a tensor, or a vector, array, pair,
/// tuple, optional or map of trees. They all nest, and work inside `jit`. Their tensors of
/// integers, bools or strings get no gradient.

#include <tenrill/autodiff/gradient.h>
#include <tenrill/base/export.h>
#include <tenrill/function/tree.h>

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace tenrill {
namespace detail {

class Tape;

// One run of a function, recorded so that it can be differentiated any number of times.
class TENRILL_API Linearized {
 public:
  using Tensors = std::vector<Tensor>;

  Linearized(const Leaves& at, const std::function<Leaves(const Tensors&)>& function,
             const DerivativeOptions& options);

  [[nodiscard]] Tensors grad() const;
  [[nodiscard]] Tensors pull_back(const Leaves& cotangents) const;
  [[nodiscard]] Tensors push_forward(const Leaves& tangents) const;
  [[nodiscard]] Tensor jacobian() const;

 private:
  std::shared_ptr<Tape> tape_;
  Leaves inputs_;
  Leaves outputs_;
  DerivativeOptions options_;
};

template <class F, class X, class... Rest>
auto linearize(const F& function, const DerivativeOptions& options, const X& x,
               const Rest&... rest) {
  std::optional<decltype(call_for_tree(function, x, rest...))> value;
  const auto run = [&](const std::vector<Tensor>& inputs) {
    return leaves_of(value.emplace(call_for_tree(function, rebuilt(x, inputs), rest...)));
  };
  Linearized recorded(leaves_of(x), run, options);
  return std::pair(*std::move(value), std::move(recorded));
}

}  // namespace detail

/// A function that returns a pair: the scalar that `function` returns, and its gradient with
/// respect to the first argument, as a tree like that argument. Other arguments are passed on.
template <class F>
auto value_and_grad(F function, const DerivativeOptions& options = {}) {
  return [function = std::move(function), options]<class X>(const X& x, const auto&... rest) {
    const detail::TreeOf<X>& at = x;
    const auto [value, recorded] = detail::linearize(function, options, at, rest...);
    return std::pair<Tensor, detail::TreeOf<X>>(value, detail::rebuilt(at, recorded.grad()));
  };
}

/// As `value_and_grad`, for the gradient alone.
template <class F>
auto grad(F function, const DerivativeOptions& options = {}) {
  return [both = value_and_grad(std::move(function), options)](const auto&... arguments) {
    return both(arguments...).second;
  };
}

/// A pair: `function(x)`, and a function from a tree like that to its product with the Jacobian, a
/// tree like `x`. The second can be called any number of times.
template <class F, class X>
auto vjp(const F& function, const X& x, const DerivativeOptions& options = {}) {
  const detail::TreeOf<X>& at = x;
  auto both = detail::linearize(function, options, at);
  auto pull_back = [like = detail::rebuilt(at, {}),
                    recorded = std::move(both.second)](const decltype(both.first)& cotangent) {
    return detail::rebuilt(like, recorded.pull_back(detail::leaves_of(cotangent)));
  };
  return std::pair(std::move(both.first), std::move(pull_back));
}

/// A pair: `function(x)`, and how it changes as `x` moves along `tangent`. It differentiates the
/// backward pass, so it needs the rules that a second derivative does.
template <class F, class X>
auto jvp(const F& function, const X& x, const detail::TreeOf<X>& tangent,
         const DerivativeOptions& options = {}) {
  const detail::TreeOf<X>& at = x;
  const auto [value, recorded] = detail::linearize(function, options, at);
  return std::pair(value,
                   detail::rebuilt(value, recorded.push_forward(detail::leaves_of(tangent))));
}

/// A function that returns the derivative of each element of `function`'s tensor with respect to
/// each of its first argument's, in the shape of the result and then of that argument.
template <class F>
auto jacobian(F function, const DerivativeOptions& options = {}) {
  return [function = std::move(function), options](const Tensor& x, const auto&... rest) {
    const auto one = [&](const auto&... arguments) -> Tensor { return function(arguments...); };
    return detail::linearize(one, options, x, rest...).second.jacobian();
  };
}

/// `jacobian(grad(function))`.
template <class F>
auto hessian(F function, const DerivativeOptions& options = {}) {
  return jacobian(grad(std::move(function), options), options);
}

}  // namespace tenrill
