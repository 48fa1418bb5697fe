#pragma once

#include <tenrill/core/tensor_map.h>

#include <functional>

#include "cli/call.h"

// What to try a model on, for the commands that need no particular answer.
namespace tenrill::cli {

/// Whether the command line gives any inputs.
bool has_inputs(const InputArguments& inputs);

/// With no inputs to say which signature is meant, any is better than an error.
ModelArguments with_some_signature(const Model& model, ModelArguments arguments,
                                   const InputArguments& inputs);

/// The given inputs, or else made-up ones that `attempt` accepts. It has been called with them.
TensorMap tried_inputs(const InputArguments& inputs, const Call& call,
                       const std::function<void(const TensorMap&)>& attempt);

}  // namespace tenrill::cli
