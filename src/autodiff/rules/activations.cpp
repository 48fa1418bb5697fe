// Activations and biases, and the fused kernels that give their gradients.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"

namespace tenrill::rules {
namespace {

Tensor by_activation_kernel(Recorded op, const Tensor& at) {
  return run(std::string(op.type()) + "Grad", {op.grad(), at}, forwarded(op, {"alpha"}));
}

// A fused kernel of `dy` and `x` gives `dy` times a slope at `x`.
Tensor fused(Recorded op, std::size_t i) {
  const Tensor& x = op.input(1);
  if (i == 0) return run(op.type(), {op.grad(), x}, forwarded(op, {"alpha"}));
  const auto times = [&](const Tensor& curvature) { return op.grad() * op.input(0) * curvature; };
  if (op.type() == "SoftplusGrad") return times(run("Sigmoid", {x}) * run("Sigmoid", {-x}));
  if (op.type() == "SoftsignGrad")
    return times(-2 * run("Sign", {x}) * with_number("Pow", run("Abs", {x}) + 1, -3));
  if (op.type() == "EluGrad" || op.type() == "SeluGrad") return times(convert(x < 0, x.dtype()));
  return zeros_for(x);
}

Tensor row_sums(const Tensor& x) {
  return run("Sum", {x, int32_scalar(-1)}, {{"keep_dims", true}});
}

Tensor bias(Recorded op, std::size_t i) {
  return i == 0 ? op.grad() : run("BiasAddGrad", {op.grad()}, forwarded(op, {"data_format"}));
}

// Not as BiasAdd to zeros, which Grappler rewrites with no regard for the data format.
Tensor spread_bias(Recorded op) {
  Tensor grad = op.grad();
  if (text(op, "data_format") == "NCHW") {
    for (std::int64_t axis = 2; axis < rank_of(op.input()); ++axis) grad = with_axis(grad, -1);
  }
  return run("BroadcastTo", {grad, shape_vector(op.input())});
}

constexpr Rule activations_table[] = {
    {"Relu Relu6 Elu Selu", [](Recorded op) { return by_activation_kernel(op, op.output()); }},
    {"LeakyRelu Softsign", [](Recorded op) { return by_activation_kernel(op, op.input()); }},
    {"Softplus", [](Recorded op) { return op.grad() * run("Sigmoid", {op.input()}); }},
    {"ReluGrad Relu6Grad LeakyReluGrad EluGrad SeluGrad SoftplusGrad SoftsignGrad", fused},
    {"Softmax",
     [](Recorded op) { return (op.grad() - row_sums(op.grad() * op.output())) * op.output(); }},
    {"LogSoftmax",
     [](Recorded op) { return op.grad() - row_sums(op.grad()) * run("Exp", {op.output()}); }},
    {"BiasAdd BiasAddV1", bias},
    {"BiasAddGrad", spread_bias},
};

}  // namespace

std::span<const Rule> activations_rules() { return activations_table; }

}  // namespace tenrill::rules
