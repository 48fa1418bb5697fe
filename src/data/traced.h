#pragma once

#include <tenrill/graph/function.h>

#include "data/stage.h"

namespace tenrill::data {

/// A user's function of an item, as dataset ops take it.
struct Traced {
  /// Of an item's tensors, then its seed if `is_random`, then the captures.
  Function function;
  std::vector<Tensor> captures;
  std::vector<TensorSpec> spec;  ///< Of its result.
  std::vector<std::string> names;
  bool is_random = false;
  bool needs_seed = false;     ///< Whether it draws with no Generator.
  bool changes_state = false;  ///< Whether the order of its calls matters.
  bool is_light = false;       ///< Whether it is too quick for another thread to pay.
};

/// Each stream of random numbers that the function draws from is replaced by a new one for each
/// item, so that its numbers depend neither on threads nor on what has been drawn before.
Traced trace_for(const Dataset& input, const detail::ItemFunction& function);

/// The spec of the function's arguments, without the captures.
std::vector<TensorSpec> argument_spec(const Dataset& input, const Traced& traced);

/// TensorFlow's dataset of those arguments.
Tensor build_arguments(const Dataset& input, const Traced& traced, PassState& pass);

}  // namespace tenrill::data
