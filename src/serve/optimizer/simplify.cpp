#include "serve/optimizer/simplify.h"

#include <tenrill/core/literal.h>

#include <algorithm>

namespace tenrill::optimizer {
namespace {

bool is_scalar_float(Value value, float number) {
  const Tensor* known = value.constant();
  return known != nullptr && known->dtype() == DType::float32 && known->rank() == 0 &&
         known->item<float>() == number;
}

bool is_empty_string(Value value) {
  const Tensor* known = value.constant();
  return known != nullptr && known->dtype() == DType::string && known->rank() == 0 &&
         known->item<std::string>().empty();
}

bool is_within(const Shape& shape, const Shape& bound) {
  const auto fits = [](std::int64_t size, std::int64_t wanted) {
    return wanted == Shape::unknown || size == wanted;
  };
  return !bound.has_rank() || (shape.has_rank() && std::ranges::equal(shape, bound, fits));
}

bool changes_nothing(const Node& node) {
  if (is_among(node.op, "Identity IdentityN StopGradient PreventGradient")) return true;
  if (node.op == "Cast") return node.inputs[0].dtype() == node.outputs[0].dtype;
  if (node.op == "EnsureShape") return is_within(node.inputs[0].shape(), node.get<Shape>("shape"));
  return is_among(node.op, "Mul RealDiv") && is_scalar_float(node.inputs[1], 1);
}

std::optional<Values> simplify_arithmetic(Dataflow& flow, Node& node) {
  if (changes_nothing(node)) {
    return node.op == "IdentityN" ? node.inputs : Values{node.inputs[0]};
  }
  if (node.op == "Pow" && is_scalar_float(node.inputs[1], 2)) {
    return Values{flow.add(node.name, "Square", {node.inputs[0]})};
  }
  // Feature columns look for padding so, and comparing copies each string.
  if (is_among(node.op, "Equal NotEqual") && is_empty_string(node.inputs[1])) {
    const Value lengths = flow.add(node.name, "StringLength", {node.inputs[0]});
    return Values{flow.add(node.name, node.op, {lengths, flow.constant(tensor(0))})};
  }
  return std::nullopt;
}

}  // namespace

Values simplified(Dataflow& flow, Node node) {
  // Most nodes are of this kind, and need no shape inferred.
  if (node.op == "Identity" && node.after.empty() && node.inputs.size() == 1) return node.inputs;
  const std::string op = node.op;
  Values values = flow.add(std::move(node));
  if (values.empty() || values[0].node->op != op || !values[0].node->after.empty()) return values;
  for (const auto rule : {simplify_arithmetic, simplify_sizes, simplify_lists, simplify_layout}) {
    if (std::optional<Values> simpler = rule(flow, *values[0].node)) return *simpler;
  }
  return values;
}

Value simplified(Dataflow& flow, const std::string& name, const std::string& op, Values inputs,
                 Attributes attributes) {
  return simplified(flow, {name, op, std::move(inputs), std::move(attributes)}).at(0);
}

}  // namespace tenrill::optimizer
