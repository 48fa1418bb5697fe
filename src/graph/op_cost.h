#pragma once

#include <span>
#include <string_view>

#include "graph/graph_state.h"

// Rough costs of ops, from shapes alone. A size that is unknown counts as 1.
namespace tenrill {

// Orders of magnitude for one core of the last ten years, in microseconds.
inline constexpr double per_multiplication = 4e-5;
inline constexpr double per_element = 4e-4;

/// The number of elements, which cannot overflow.
double elements_of(const Shape& shape);

/// The numbers of elements in an op's first two inputs and in its result.
struct ProductSizes {
  double left = 0;
  double right = 0;
  double result = 0;
};

/// The multiplications of a convolution or a matrix product; 0 for other ops. `weights` is the
/// shape of the second input.
double multiplications(std::string_view op, const Shape& weights, const ProductSizes& sizes);

/// The microseconds that the slowest of these nodes takes on one core.
double dearest_of(const GraphState& graph, std::span<const capi::Operation> nodes);

}  // namespace tenrill
