#include <tenrill/autodiff/custom.h>

#include <algorithm>

#include "autodiff/control.h"
#include "autodiff/recording.h"
#include "core/recorder.h"
#include "function/call.h"
#include "graph/body.h"

namespace tenrill {
namespace {

using Tensors = std::vector<Tensor>;

bool cannot_run_twice(const Program::Step& step) {
  const Effect effect = effect_of(*step.op, step.attributes);
  return effect == Effect::reads || effect == Effect::writes;
}

// A kept result is a dead end for the gradient, unless it is that of a variable.
bool can_recompute(const FunctionState& function) {
  return std::ranges::all_of(function.program().steps, [](const Program::Step& step) {
    if (!cannot_run_twice(step)) return true;
    if (step.op->control == Control::call)
      return can_recompute(callee_of(*step.op, step.attributes));
    const auto may_have_gradient = [](const proto::ArgDef& arg) {
      return arg.type == DType{} || is_differentiable(arg.type);
    };
    return step.op->control == Control::none &&
           (step.op->effect == Effect::reads ||
            std::ranges::none_of(step.op->def.output_arg, may_have_gradient));
  });
}

// Replays a function and those that it calls, with a runner for each kind of op.
Tensors replay_apart(const FunctionState& function, std::span<const Tensor> inputs,
                     const StepRunner& run_once, const StepRunner& run_twice) {
  return replay(function, inputs,
                [&](const Program::Step& step, std::span<const Operand> operands) {
                  if (!cannot_run_twice(step)) return run_twice(step, operands);
                  if (step.op->control == Control::none) return run_once(step, operands);
                  return replay_apart(callee_of(*step.op, step.attributes), flattened(operands),
                                      run_once, run_twice);
                });
}

Tensors run_step(const Program::Step& step, std::span<const Operand> operands) {
  return dispatch(*step.op, operands, step.attributes);
}

// The op's inputs are the function's, and then the results that were kept.
std::vector<Gradient> run_again(const RecordedOp& op, const FunctionState& function,
                                const std::vector<std::size_t>& kept_counts) {
  std::vector<Gradient> seeds;
  Tensors tied;
  for (std::size_t i = 0; i < op.outputs().size(); ++i) {
    seeds.push_back(op.sparse_grad(i));
    if (seeds.back().defined()) tied.push_back(seeds.back().values());
  }
  // Tied to the seeds, so that the optimiser neither merges the two runs nor starts this one early.
  const std::size_t first = tied.size();
  Tensors inputs = op.inputs();
  const auto is_tied = [](const Tensor& x) {
    return is_differentiable(x.dtype()) && x.dtype() != DType::resource;
  };
  std::ranges::copy_if(inputs, std::back_inserter(tied), is_tied);
  tied = dispatch("IdentityN", {tied});
  const SharedTape tape = start_tape();
  for (std::size_t i = 0, next = first; i < inputs.size(); ++i) {
    if (!is_tied(inputs[i])) continue;
    inputs[i] = tied[next++];
    if (op.needs(i)) tape->watch(inputs[i]);
  }
  const std::size_t argument_count = function.op().def.input_arg.size();
  auto kept = inputs.begin() + static_cast<std::ptrdiff_t>(argument_count);
  auto count = kept_counts.begin();
  const auto take_kept = [&](const Program::Step&, std::span<const Operand>) {
    const auto from = std::exchange(kept, kept + static_cast<std::ptrdiff_t>(*count++));
    return Tensors(from, kept);
  };
  const Tensors outputs =
      replay_apart(function, std::span(inputs).first(argument_count), take_kept, run_step);
  return tape->gradients(outputs, seeds, inputs, Tape::Afterwards::discard);
}

}  // namespace

Tensors replay_to_recompute(const FunctionState& function, std::span<const Tensor> inputs) {
  if (!can_recompute(function)) return replay(function, inputs);
  Tensors kept(inputs.begin(), inputs.end());
  std::vector<std::size_t> kept_counts;
  const auto keep = [&](const Program::Step& step, std::span<const Operand> operands) {
    Tensors results = run_step(step, operands);
    kept.insert(kept.end(), results.begin(), results.end());
    kept_counts.push_back(results.size());
    return results;
  };
  const auto forget = [](const Program::Step& step, std::span<const Operand> operands) {
    const Unrecorded unseen;
    return run_step(step, operands);
  };
  Tensors outputs = unconnected_copies(replay_apart(function, inputs, keep, forget));
  record({.inputs = kept,
          .outputs = outputs,
          .rule = [owner = function.shared_from_this(), kept_counts](
                      const RecordedOp& op) { return run_again(op, *owner, kept_counts); },
          .name = "recompute"});
  return outputs;
}

Tensors detail::call_to_recompute(const Tensors& inputs, const FlatFunction& function) {
  const bool is_tracing = thread_state().tracer != nullptr;
  if (!is_tracing && !is_recording()) return function(inputs);
  FunctionBody body;
  const Tensors arguments = body.arguments(inputs);
  const Function traced = body.finish(
      "recomputed", arguments, body.trace([&] { return after_effects(function(arguments)); }));
  const Tensors all = joined(inputs, body.captures());
  // In a trace, the tape that wants the gradient may come only with a later replay.
  if (is_tracing) return call(traced.with_attribute(recomputed_mark, true), all);
  return replay_to_recompute(state_of(traced), all);
}

}  // namespace tenrill
