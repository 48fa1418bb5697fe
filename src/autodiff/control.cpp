#include "autodiff/control.h"

#include <algorithm>
#include <unordered_set>

#include "autodiff/formula.h"
#include "autodiff/recording.h"
#include "base/fail.h"
#include "core/thread_state.h"

namespace tenrill {
namespace {

// If and While take any tensor as their condition, by rules of their own.
Tensor as_bool(const Tensor& condition) {
  const bool is_plain = condition.dtype() == DType::boolean && condition.shape() == Shape();
  return is_plain ? condition : dispatch("ToBool", {condition})[0];
}

std::vector<Tensor> run_branch(Tape& tape, std::span<const Operand> operands,
                               const Attributes& attributes) {
  Tensor selector = operands[0].tensors()[0];
  const std::span<const Tensor> inputs = operands[1].tensors();
  std::vector<const FunctionState*> functions;
  if (attributes.contains("branches")) {
    functions = functions_in(attributes, "branches");
  } else {
    functions = {functions_in(attributes, "then_branch")[0],
                 functions_in(attributes, "else_branch")[0]};
    selector = as_bool(selector);
  }
  if (selector.is_symbolic()) return trace_branches(tape, functions, selector, inputs);
  const std::size_t chosen = selector.dtype() == DType::boolean
                                 ? (selector.item<bool>() ? 0 : 1)
                                 : static_cast<std::size_t>(selector.item<std::int32_t>());
  return replay(*functions[std::min(chosen, functions.size() - 1)], inputs);
}

// The elements of the lists that a round has changed.
std::int64_t list_elements(std::span<const Tensor> before, std::span<const Tensor> after) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (after[i].dtype() != DType::variant || TensorKey(after[i]) == TensorKey(before[i])) continue;
    try {
      count += dispatch("TensorListLength", {after[i]})[0].item<std::int32_t>();
    } catch (const Error&) {
      ++count;  // it is some other kind of variant
    }
  }
  return count;
}

// An eager op copies the list that it changes, and the tape keeps each copy. Before that adds up,
// the rest of a long loop is traced, which costs the same at any length.
std::vector<Tensor> run_loop(Tape& tape, std::span<const Tensor> inputs,
                             const Attributes& attributes) {
  constexpr std::int64_t most_copied = 1'000'000;
  std::vector<Tensor> state(inputs.begin(), inputs.end());
  for (std::int64_t copied = 0; thread_state().tracer == nullptr && copied < most_copied;) {
    if (!as_bool(replay(*functions_in(attributes, "cond")[0], state).at(0)).item<bool>())
      return state;
    const std::vector<Tensor> before =
        std::exchange(state, replay(*functions_in(attributes, "body")[0], state));
    if (state.size() != before.size())
      fail("the body has {} outputs for {} inputs", state.size(), before.size());
    copied += list_elements(before, state);
  }
  return trace_loop(tape, state, attributes);
}

}  // namespace

std::vector<const FunctionState*> functions_in(const Attributes& attributes,
                                               std::string_view name) {
  const auto found = attributes.find(name);
  if (found == attributes.end() || AttributeAccess::functions(found->second).empty()) {
    fail("attribute \"{}\" must be a Function for a gradient to go through it", name);
  }
  std::vector<const FunctionState*> functions;
  for (const auto& callee : AttributeAccess::functions(found->second))
    functions.push_back(&function_of(*callee));
  return functions;
}

const FunctionState& callee_of(const Op& op, const Attributes& attributes) {
  return op.function != nullptr ? function_of(*op.function) : *functions_in(attributes, "f")[0];
}

std::vector<Tensor> run_in_sight(Tape& tape, const Op& op, std::span<const Operand> inputs,
                                 const Attributes& attributes) {
  if (op.control == Control::branch) return run_branch(tape, inputs, attributes);
  if (op.control == Control::loop) return run_loop(tape, inputs[0].tensors(), attributes);
  const FunctionState& function = callee_of(op, attributes);
  const std::vector<Tensor> arguments = flattened(inputs);
  const bool recomputes = function.definition().attr.contains(recomputed_mark);
  std::vector<Tensor> outputs =
      recomputes ? replay_to_recompute(function, arguments) : replay(function, arguments);
  // Each result is a tensor of its own, as without a tape, since a caller can go on to watch it.
  std::unordered_set<TensorKey, TensorKey::Hash> seen;
  for (const Tensor& argument : arguments) seen.emplace(argument);
  for (Tensor& output : outputs) {
    if (output.dtype() == DType::resource) continue;
    if (!seen.emplace(output).second || TensorAccess::state(output).is_constant_everywhere())
      output = dispatch("Identity", {output})[0];
  }
  return outputs;
}

std::vector<Gradient> gradient_by_running_again(const RecordedOp& op) {
  const Call& call = RecordedOpAccess::call(op);
  if (effect_of(*call.op, call.attributes) == Effect::writes) {
    fail(ErrorCode::unimplemented,
         "it changes state or draws random numbers, so it cannot be run again for its gradient. "
         "Call its Function under a GradientTape instead.");
  }
  return by_formula(op, [&](const std::vector<Tensor>& inputs) {
    std::vector<Operand> operands(inputs.begin(), inputs.end());
    if (call.op->function == nullptr) {
      const bool has_selector = call.op->control == Control::branch;
      operands.erase(operands.begin() + has_selector, operands.end());
      operands.emplace_back(std::vector(inputs.begin() + has_selector, inputs.end()));
    }
    return dispatch(*call.op, operands, call.attributes);
  });
}

}  // namespace tenrill
