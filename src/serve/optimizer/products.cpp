// Products with constant weights, as the fewest and plainest MatMuls.

#include <algorithm>
#include <set>

#include "serve/optimizer/rewrite.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

// The last axes of `x` times the first `shared` axes of the weights, in the shape `result`.
std::optional<Value> as_matrices(Dataflow& flow, const std::string& name, Value x, Value weights,
                                 std::size_t shared, const Shape& result) {
  const std::span<const std::int64_t> sizes = weights.shape().dims();
  if (floats_of(weights).empty() || !is_reshape_target(result) || !x.shape().has_rank() ||
      x.shape().rank() < shared || sizes.size() < shared ||
      !std::ranges::equal(x.shape().dims().last(shared), sizes.first(shared))) {
    return std::nullopt;
  }
  const std::size_t depth = Shape::from_dims(sizes.first(shared)).num_elements();
  const Shape matrix{depth, floats_of(weights).size() / depth};
  if (!is_reshape_target(matrix)) return std::nullopt;
  const Value product = flow.add(name, "MatMul",
                                 {reshaped(flow, name, x, {Shape::unknown, depth}),
                                  reshaped(flow, weights.node->name, weights, matrix)});
  return reshaped(flow, name, product, result);
}

// For "abc,cde->abde" it is 1: how many axes end the first operand and begin the second.
std::optional<std::size_t> shared_axes(std::string_view equation) {
  const std::size_t comma = equation.find(',');
  const std::size_t arrow = equation.find("->");
  if (comma == equation.npos || arrow == equation.npos || arrow < comma) return std::nullopt;
  const std::string_view left = equation.substr(0, comma);
  const std::string_view right = equation.substr(comma + 1, arrow - comma - 1);
  for (std::size_t count = 1; count <= std::min(left.size(), right.size()); ++count) {
    if (!left.ends_with(right.substr(0, count))) continue;
    std::string letters = std::string(left) + std::string(right.substr(count));
    if (letters.starts_with("...")) letters.erase(0, 3);
    const std::string kept =
        std::string(left.substr(0, left.size() - count)) + std::string(right.substr(count));
    if (std::set(letters.begin(), letters.end()).size() == letters.size() &&
        right.find('.') == right.npos && equation.substr(arrow + 2) == kept) {
      return count;
    }
  }
  return std::nullopt;
}

bool is_pointwise(const Node& convolution) {
  const Shape& filter = convolution.inputs[1].shape();
  return has_channels_last(convolution) && filter.dims().size() == 4 && filter[0] == 1 &&
         filter[1] == 1 && convolution.integers("strides") == Ints{1, 1, 1, 1} &&
         convolution.get<std::string>("padding") != "EXPLICIT";
}

}  // namespace

std::optional<Value> to_matmul(Rewriter& pass, Node& node) {
  if (node.inputs.size() != 2 || floats_of(node.inputs[1]).empty()) return std::nullopt;
  Value weights = node.inputs[1];
  const Shape& result = node.outputs[0].shape;
  std::optional<std::size_t> shared;
  if (node.op == "Einsum") shared = shared_axes(node.get<std::string>("equation"));
  if (is_among(node.op, "BatchMatMul BatchMatMulV2") && weights.shape().rank() == 2 &&
      !node.get<bool>("adj_x") && !node.get<bool>("adj_y")) {
    shared = 1;
  }
  // On one pixel, as a Conv1D on one time step has.
  if (node.op == "Conv2D" && is_pointwise(node) && result.has_rank() && result[1] == 1 &&
      result[2] == 1) {
    weights = reshaped(pass.flow, weights.node->name, weights,
                       Shape::from_dims(weights.shape().dims().last(2)));
    shared = 1;
  }
  if (!shared) return std::nullopt;
  return as_matrices(pass.flow, node.name, node.inputs[0], weights, *shared, result);
}

std::optional<Value> hoist_matmul(Rewriter& pass, Node& node) {
  const auto is_step = [](const Node& each) {
    return each.op == "MatMul" && each.inputs[0].from("Unpack") != nullptr &&
           !each.get<bool>("transpose_a") && !each.get<bool>("transpose_b");
  };
  if (!is_step(node)) return std::nullopt;
  const Node& steps = *node.inputs[0].node;
  const Value weights = node.inputs[1];
  const auto is_alike = [&](const Node* each) {
    return each->op == "MatMul" && each->inputs[0].node == &steps && each->inputs[1] == weights;
  };
  const Shape& row = node.outputs[0].shape;
  if (steps.integer("axis") != 0 || !steps.after.empty() || !row.has_rank() ||
      std::ranges::count_if(pass.nodes(), is_alike) < std::ssize(steps.outputs)) {
    return std::nullopt;
  }
  const std::optional<Value> all = as_matrices(pass.flow, node.name, steps.inputs[0], weights, 1,
                                               {steps.outputs.size(), row[0], row[1]});
  if (!all) return std::nullopt;
  const Attributes attributes{{"num", steps.outputs.size()}, {"axis", 0}};
  return pass.flow.add({steps.name, "Unpack", {*all}, attributes}).at(node.inputs[0].index);
}

}  // namespace tenrill::optimizer
