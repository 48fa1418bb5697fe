#pragma once

#include <tenrill/graph/function.h>

#include <span>
#include <vector>

#include "graph/access.h"
#include "graph/function_state.h"

// Putting traced functions to use.
namespace tenrill {

inline const FunctionState& state_of(const Function& function) {
  return *GraphAccess::state(function);
}

/// Runs a function, or adds the node that Python would to the graph that is being built.
std::vector<Tensor> call(const Function& function, std::vector<Tensor> inputs);

class FunctionBody;

/// The function of a body, marked for XLA, or else for the executor that suits it.
Function for_executor(const Function& function, const FunctionBody& body, bool uses_xla);

/// `first`, and then `second`.
std::vector<Tensor> joined(std::vector<Tensor> first, std::span<const Tensor> second);

/// What is known of a value that has one of two shapes.
Shape common_shape(const Shape& a, const Shape& b);

std::vector<Shape> shapes_of(std::span<const Tensor> tensors);

/// The dtypes of a function's outputs.
std::vector<DType> output_dtypes(const Function& function);

}  // namespace tenrill
