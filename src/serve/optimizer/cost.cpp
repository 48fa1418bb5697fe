#include "serve/optimizer/cost.h"

#include <algorithm>
#include <cmath>

namespace tenrill::optimizer {
namespace {

// Orders of magnitude for one core of the last ten years, in microseconds.
constexpr double per_op = 0.4;
constexpr double per_multiplication = 4e-5;
constexpr double per_element = 4e-4;
constexpr double per_string = 0.05;
// An op that takes longer spreads over the cores by itself.
constexpr double spreads_from = 100;

double microseconds_of(const Node& node) {
  if (node.op == "Reshape") return per_op;
  double total = per_op + (multiplications_of(node) * per_multiplication);
  for (const Node::Output& output : node.outputs) {
    total += elements_of(output.shape) * (output.dtype == DType::string ? per_string : per_element);
  }
  return total;
}

Cost estimate_one(const Entry& entry) {
  Cost cost;
  std::unordered_map<const Node*, double> done_at;
  double serial = 0;
  double longest = 0;
  for (const Node* node : in_order({&entry, 1})) {
    if (node->inputs.empty()) continue;
    const double own = microseconds_of(*node);
    ++cost.ops;
    cost.total += own;
    cost.has_functions = cost.has_functions || control_of(node->op) != Control::none;
    double start = 0;
    for (const Value& input : node->inputs) start = std::max(start, done_at[input.node]);
    // Handing an op to another thread costs about what a small one takes.
    const double gain = own < spreads_from / 10 ? 0 : std::min(own, spreads_from);
    serial += gain;
    longest = std::max(longest, done_at[node] = start + gain);
  }
  cost.side_by_side = serial - longest;
  return cost;
}

}  // namespace

double elements_of(const Shape& shape) {
  double count = 1;
  for (const std::int64_t size : shape) count *= std::abs(static_cast<double>(size));
  return count;
}

double multiplications_of(const Node& node) {
  if (node.inputs.size() < 2 || node.outputs.empty()) return 0;
  const double results = elements_of(node.outputs[0].shape);
  const Shape& weights = node.inputs[1].shape();
  const auto has = [&](std::string_view part) { return node.op.find(part) != std::string::npos; };
  if (weights.dims().size() < 2) return 0;
  if (has("DepthwiseConv")) return results * elements_of(Shape::from_dims(weights.dims().first(2)));
  if (has("Conv")) return results * elements_of(weights) / std::max(1.0, elements_of({weights[-1]}));
  if (!has("MatMul") && node.op != "Einsum") return 0;
  // Of an m-by-k times a k-by-n matrix, it is the root of mk * kn * mn.
  return std::sqrt(elements_of(node.inputs[0].shape()) * elements_of(weights) * results);
}

Cost estimate(std::span<const Entry> entries) {
  Cost dearest;
  bool has_functions = false;
  bool is_fixed = true;
  for (const Entry& entry : entries) {
    const Cost cost = estimate_one(entry);
    if (cost.total >= dearest.total) dearest = cost;
    has_functions = has_functions || cost.has_functions;
    for (const Value& input : entry.inputs) is_fixed = is_fixed && input.shape().is_fully_defined();
  }
  dearest.has_functions = has_functions;
  dearest.is_fixed = is_fixed;
  return dearest;
}

}  // namespace tenrill::optimizer
