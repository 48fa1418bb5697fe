#pragma once

/// @file
/// Branches and loops that depend on tensors. Eagerly they are plain C++; in a trace they become
/// one op, whose functions are traced, perhaps more than once, whether or not they will run. Their
/// values are trees: a tensor, or a vector, array, pair, tuple, optional or map of trees.

#include <tenrill/base/export.h>
#include <tenrill/function/tree.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill {

/// Options of `while_loop`.
struct LoopOptions {
  /// Stop after this many rounds at the latest. XLA needs it to differentiate the loop.
  std::optional<std::int64_t> max_iterations = {};
};

/// Options of `scan`.
struct ScanOptions {
  /// Go from the last element to the first. The results keep the order of the elements.
  bool reverse = false;
};

namespace detail {

using Tensors = std::vector<Tensor>;

TENRILL_API Tensors cond(const Tensor& predicate, const std::function<Leaves()>& if_true,
                         const std::function<Leaves()>& if_false);
TENRILL_API Tensors while_loop(const std::function<Tensor(const Tensors&)>& condition,
                               const std::function<Leaves(const Tensors&)>& body,
                               const Leaves& initial, const LoopOptions& options);
using ScanStep = std::function<std::pair<Leaves, Leaves>(const Tensors&, const Tensors&)>;
TENRILL_API std::pair<Tensors, Tensors> scan(const char* name, const ScanStep& step,
                                             const Leaves& initial, const Tensors& elements,
                                             const ScanOptions& options);

// Passes a tuple whole, or as several arguments if the function takes it that way.
template <class F, class T>
auto call_with_state(F& function, const T& state) {
  if constexpr (std::is_invocable_v<F&, const T&>) {
    return function(state);
  } else {
    return std::apply(function, state);
  }
}

template <class F, class Carry, class Elements>
auto scan_trees(const char* name, F& step, const Carry& initial, const Elements& elements,
                const ScanOptions& options) {
  using Results = TreeOf<std::tuple_element_t<1, decltype(step(initial, elements))>>;
  std::optional<Results> results;
  const auto flat_step = [&](const Tensors& carry, const Tensors& element) {
    auto [next, result] = step(rebuilt(initial, carry), rebuilt(elements, element));
    return std::pair(leaves_of(Carry(std::move(next))),
                     leaves_of(results.emplace(std::move(result))));
  };
  const auto [last, stacked] =
      scan(name, flat_step, leaves_of(initial), leaves_of(elements).tensors, options);
  return std::pair(rebuilt(initial, last), rebuilt(*std::move(results), stacked));
}

}  // namespace detail

/// `if_true()` if the bool scalar is true, and otherwise `if_false()`. Only one of them runs. They
/// return nothing, or trees with the same layout and dtypes; shapes can differ.
template <class IfTrue, class IfFalse>
auto cond(const Tensor& predicate, IfTrue if_true, IfFalse if_false) {
  std::optional<decltype(detail::call_for_tree(if_true))> tree;
  const detail::Tensors tensors = detail::cond(
      predicate, [&] { return detail::leaves_of(tree.emplace(detail::call_for_tree(if_true))); },
      [&] { return detail::leaves_of(tree.emplace(detail::call_for_tree(if_false))); });
  return detail::as_result(detail::rebuilt(*std::move(tree), tensors));
}

/// `while (condition(state)) state = body(state);`, returning the last state. The functions take
/// the state whole, or a tuple's members as separate arguments. Its shapes can change.
template <class Condition, class Body, class State>
auto while_loop(Condition condition, Body body, const State& initial,
                const LoopOptions& options = {}) {
  using Tree = detail::TreeOf<State>;
  const Tree& first = initial;
  const auto holds = [&](const detail::Tensors& state) -> Tensor {
    return detail::call_with_state(condition, detail::rebuilt(first, state));
  };
  const auto next = [&](const detail::Tensors& state) {
    return detail::leaves_of(Tree(detail::call_with_state(body, detail::rebuilt(first, state))));
  };
  return detail::rebuilt(first, detail::while_loop(holds, next, detail::leaves_of(first), options));
}

/// Carries a value along the first axis of `elements`. `step(carry, element)` returns a pair: the
/// next carry and a result. `scan` returns a pair too: the last carry, and the results stacked.
template <class Step, class Carry, class Elements>
auto scan(Step step, const Carry& initial, const Elements& elements,
          const ScanOptions& options = {}) {
  return detail::scan_trees<Step, detail::TreeOf<Carry>, detail::TreeOf<Elements>>(
      "scan", step, initial, elements, options);
}

/// `function` of each slice along the first axis of `elements`, stacked.
template <class F, class Elements>
auto map(F function, const Elements& elements) {
  using Tree = detail::TreeOf<Elements>;
  auto step = [&](std::tuple<> none, const Tree& element) {
    return std::pair(none, detail::call_for_tree(function, element));
  };
  return detail::as_result(
      detail::scan_trees<decltype(step), std::tuple<>, Tree>("map", step, {}, elements, {}).second);
}

}  // namespace tenrill
