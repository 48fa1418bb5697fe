// `cond` and `while_loop`.

#include <tenrill/function/control_flow.h>

#include <limits>

#include "function/branches.h"
#include "function/call.h"
#include "function/loop.h"
#include "ops/along.h"

namespace tenrill::detail {

using namespace ops;

namespace {

Tensor as_predicate(const char* what, const Tensor& given) {
  with_context(what, [&] {
    require(given.dtype() == DType::boolean && given.shape().is_compatible_with({}), given,
            "a bool scalar. Reduce it with all or any.");
  });
  // TensorFlow would take any tensor that is not empty for true.
  return given.shape().has_rank() ? given : run("EnsureShape", {given}, {{"shape", Shape()}});
}

}  // namespace

Tensors cond(const Tensor& predicate, const std::function<Leaves()>& if_true,
             const std::function<Leaves()>& if_false) {
  const Tensor selector = as_predicate("cond: the predicate", predicate);
  if (!selector.is_symbolic()) return (selector.item<bool>() ? if_true : if_false)().tensors;
  Branches branches;
  Leaves first;
  branches.add([&] { return (first = if_true()).tensors; });
  branches.add([&] {
    Leaves second = if_false();
    require_alike(second, "the false branch of cond", first, "the true one");
    return std::move(second.tensors);
  });
  return branches.run(selector);
}

Tensors while_loop(const std::function<Tensor(const Tensors&)>& condition,
                   const std::function<Leaves(const Tensors&)>& body, const Leaves& initial,
                   const LoopOptions& options) {
  const std::int64_t most =
      options.max_iterations.value_or(std::numeric_limits<std::int64_t>::max());
  if (options.max_iterations && (most < 0 || !std::in_range<std::int32_t>(most))) {
    fail("while_loop: max_iterations is {}; expected 0 to 2^31 - 1", most);
  }
  const auto holds = [&](const Tensors& state) {
    return as_predicate("while_loop: the condition", condition(state));
  };
  const auto next = [&](const Tensors& state) {
    Leaves after = body(state);
    require_alike(after, "what the body of while_loop returns", initial, "the initial state");
    return std::move(after.tensors);
  };
  if (thread_state().tracer == nullptr) {
    Tensors state = initial.tensors;
    for (std::int64_t round = 0; holds(state).item<bool>() && round < most; ++round)
      state = next(state);
    return state;
  }
  // A count of the rounds comes last. TensorFlow needs some state, even where the caller has none.
  const auto own = [](const Tensors& state) { return Tensors(state.begin(), state.end() - 1); };
  Loop loop(joined(initial.tensors, Tensors{index_scalar(0)}), [&](const Tensors& state) {
    return joined(next(own(state)), Tensors{with_number("AddV2", state.back(), 1)});
  });
  const auto goes_on = [&](const Tensors& state) {
    if (!options.max_iterations) return holds(own(state));
    return run("LogicalAnd", {with_number("Less", state.back(), most), holds(own(state))});
  };
  return own(loop.run(goes_on, options.max_iterations ? int32_scalar(most) : Tensor()));
}

}  // namespace tenrill::detail
