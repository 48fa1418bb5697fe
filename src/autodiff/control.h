#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "autodiff/tape.h"
#include "graph/function_state.h"

// Differentiating the ops that run functions: calls, branches and loops.
namespace tenrill {

/// The attribute of a function whose results a tape is to compute again, and not keep.
inline constexpr std::string_view recomputed_mark = "_tenrill_recompute";

/// Makes such a call so that the tapes can differentiate it. `tape` is the latest that tracks one
/// of its inputs. A call is replayed op by op, as are eager branches and loops.
std::vector<Tensor> run_in_sight(Tape& tape, const Op& op, std::span<const Operand> inputs,
                                 const Attributes& attributes);

/// The rule of such a call in a Graph that no tape saw being built.
std::vector<Gradient> gradient_by_running_again(const RecordedOp& op);

/// The function of a call.
const FunctionState& callee_of(const Op& op, const Attributes& attributes);
/// The functions that an attribute names.
std::vector<const FunctionState*> functions_in(const Attributes& attributes, std::string_view name);

/// Traces branches that also give what their gradients need, and records them on the tape.
std::vector<Tensor> trace_branches(Tape& tape, std::span<const FunctionState* const> functions,
                                   const Tensor& selector, std::span<const Tensor> inputs);

/// Traces a loop that also collects what its gradient needs, and records it on the tape.
std::vector<Tensor> trace_loop(Tape& tape, std::span<const Tensor> inputs,
                               const Attributes& attributes);

/// Replays a function so that the tapes keep only its inputs and the results of its stateful ops.
std::vector<Tensor> replay_to_recompute(const FunctionState& function,
                                        std::span<const Tensor> inputs);

}  // namespace tenrill
