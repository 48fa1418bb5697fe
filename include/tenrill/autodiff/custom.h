#pragma once

/// @file
/// Functions that are differentiated in a way of the caller's choice. Their arguments and results
/// are trees: a tensor, or a vector, array, pair, tuple, optional or map of trees.

#include <tenrill/base/export.h>
#include <tenrill/function/tree.h>

#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace tenrill {
namespace detail {

using FlatFunction = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;
// From inputs, outputs and the outputs' gradients to the inputs'.
using FlatBackward = std::function<std::vector<Tensor>(
    const std::vector<Tensor>&, const std::vector<Tensor>&, const std::vector<Tensor>&)>;

TENRILL_API std::vector<Tensor> call_with_gradient(const std::vector<Tensor>& inputs,
                                                   const FlatFunction& forward,
                                                   FlatBackward backward);
TENRILL_API std::vector<Tensor> call_to_recompute(const std::vector<Tensor>& inputs,
                                                  const FlatFunction& function);

// `function` of flat tensors, which leaves its result in `result`.
template <class F, class Arguments, class Result>
auto flat_function(const F& function, const Arguments& like, std::optional<Result>& result) {
  return [&](const std::vector<Tensor>& inputs) {
    const auto call = [&](const auto&... each) { return call_for_tree(function, each...); };
    return leaves_of(result.emplace(std::apply(call, rebuilt(like, inputs)))).tensors;
  };
}

}  // namespace detail

/// `forward`, with `backward` as its gradient. `backward(arguments..., result, result_gradient)`
/// returns the gradient of the argument, or a tuple with that of each; an undefined tensor is none.
/// Variables and other tensors that `forward` captures get their usual gradients. For a second
/// derivative, `backward` depends on the arguments only through what it is passed.
template <class Forward, class Backward>
auto custom_gradient(Forward forward, Backward backward) {
  return [forward = std::move(forward),
          backward = std::move(backward)]<class... Args>(const Args&... given) {
    const std::tuple<detail::TreeOf<Args>...> arguments(given...);
    using Result = decltype(detail::call_for_tree(forward, detail::TreeOf<Args>(given)...));
    const auto result = std::make_shared<std::optional<Result>>();
    auto flat_backward = [backward, result, like = detail::rebuilt(arguments, {})](
                             const auto& inputs, const auto& outputs, const auto& grads) {
      const auto call = [&](const auto&... each) {
        return detail::call_for_tree(backward, each..., detail::rebuilt(**result, outputs),
                                     detail::rebuilt(**result, grads));
      };
      return detail::leaves_of(std::apply(call, detail::rebuilt(like, inputs))).tensors;
    };
    const std::vector<Tensor> outputs = detail::call_with_gradient(
        detail::leaves_of(arguments).tensors, detail::flat_function(forward, arguments, *result),
        std::move(flat_backward));
    return detail::rebuilt(**result, outputs);
  };
}

/// `function`, with less memory for its gradient: a tape keeps its arguments, and computes what
/// lies between them and the result again when it needs that. Random numbers and the values of
/// variables are kept, so the second run equals the first. Each call under a tape traces it.
template <class F>
auto recompute(F function) {
  return [function = std::move(function)]<class... Args>(const Args&... given) {
    const std::tuple<detail::TreeOf<Args>...> arguments(given...);
    std::optional<decltype(detail::call_for_tree(function, detail::TreeOf<Args>(given)...))> result;
    const std::vector<Tensor> outputs = detail::call_to_recompute(
        detail::leaves_of(arguments).tensors, detail::flat_function(function, arguments, result));
    return detail::rebuilt(*std::move(result), outputs);
  };
}

}  // namespace tenrill
