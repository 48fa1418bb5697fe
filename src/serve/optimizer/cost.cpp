#include "serve/optimizer/cost.h"

#include <algorithm>

#include "graph/op_cost.h"

namespace tenrill::optimizer {
namespace {

// Orders of magnitude for one core of the last ten years, in microseconds.
constexpr double per_op = 0.4;
constexpr double per_string = 0.05;
// An op that takes longer spreads over the cores by itself.
constexpr double spreads_from = 100;

double microseconds_of(const Node& node) {
  constexpr double per_factorised_element = 50 * per_element;
  if (node.op == "Reshape") return per_op;
  const bool factorises =
      is_among(node.op,
               "Cholesky Eig LogMatrixDeterminant Lu MatrixDeterminant MatrixInverse MatrixSolve "
               "MatrixSolveLs MatrixSquareRoot MatrixTriangularSolve Qr SelfAdjointEigV2 Svd");
  const auto pass_over = [&](const Node::Output& output) {
    if (output.dtype == DType::string) return elements_of(output) * per_string;
    return elements_of(output) * (factorises ? per_factorised_element : per_element);
  };
  double written = 0;
  for (const Node::Output& output : node.outputs) written += pass_over(output);
  double read = 0;
  for (const Value& input : node.inputs) {
    if (input.constant() == nullptr)
      read = std::max(read, pass_over(input.node->outputs[input.index]));
  }
  return per_op + (multiplications_of(node) * per_multiplication) + std::max(read, written);
}

}  // namespace

double multiplications_of(const Node& node) {
  if (node.inputs.size() < 2 || node.outputs.empty()) return 0;
  return multiplications(
      node.op, node.inputs[1].shape(),
      {elements_of(node.inputs[0]), elements_of(node.inputs[1]), elements_of(node.outputs[0])});
}

Cost estimate(const Entry& entry) {
  Cost cost;
  std::size_t open_sizes = 0;
  for (const Value& input : entry.inputs) {
    cost.is_fixed = cost.is_fixed && input.shape().is_fully_defined();
    open_sizes = std::max(open_sizes, unknown_count(input.shape()));
  }
  std::unordered_map<const Node*, double> done_at;
  double serial = 0;
  double longest = 0;
  for (const Node* node : in_order({&entry, 1})) {
    for (const Node::Output& output : node->outputs) {
      if (!output.shape.has_rank() || unknown_count(output.shape) > open_sizes)
        cost.follows_inputs = false;
    }
    if (node->inputs.empty()) continue;
    const double own = microseconds_of(*node);
    ++cost.ops;
    cost.total += own;
    cost.dearest_op = std::max(cost.dearest_op, own);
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

}  // namespace tenrill::optimizer
