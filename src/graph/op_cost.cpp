#include "graph/op_cost.h"

#include <algorithm>
#include <cmath>

namespace tenrill {

double elements_of(const Shape& shape) {
  double count = 1;
  for (const std::int64_t size : shape) count *= std::abs(static_cast<double>(size));
  return count;
}

double multiplications(std::string_view op, const Shape& weights, const ProductSizes& sizes) {
  const auto has = [&](std::string_view part) { return op.find(part) != std::string_view::npos; };
  if (weights.dims().size() < 2) return 0;
  if (has("DepthwiseConv"))
    return sizes.result * elements_of(Shape::from_dims(weights.dims().first(2)));
  if (has("Conv"))
    return sizes.result * elements_of(weights) /
           std::max(1.0, std::abs(static_cast<double>(weights[-1])));
  if (!has("MatMul") && op != "Einsum") return 0;
  // Of an m-by-k times a k-by-n matrix, it is the root of mk * kn * mn.
  return std::sqrt(sizes.left * sizes.right * sizes.result);
}

double dearest_of(const GraphState& graph, std::span<const capi::Operation> nodes) {
  double dearest = 0;
  for (const capi::Operation node : nodes) {
    if (capi::output_count(node) == 0) continue;
    const double result = elements_of(graph.shape({node, 0}));
    double own = result * per_element;
    if (const std::vector<capi::Output> inputs = capi::inputs_of(node); inputs.size() >= 2) {
      const Shape weights = graph.shape(inputs[1]);
      const ProductSizes sizes{elements_of(graph.shape(inputs[0])), elements_of(weights), result};
      own += multiplications(capi::type_of(node), weights, sizes) * per_multiplication;
    }
    dearest = std::max(dearest, own);
  }
  return dearest;
}

}  // namespace tenrill
