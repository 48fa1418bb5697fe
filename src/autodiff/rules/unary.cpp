// Elementary functions of one input, and the fused kernels that give their gradients.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"

namespace tenrill::rules {
namespace {

Tensor scaled(Recorded op, const Tensor& slope) { return op.grad() * conjugate(slope); }

Tensor over(Recorded op, const Tensor& divisor) { return op.grad() / conjugate(divisor); }

Tensor of_input(Recorded op, std::string_view function) { return run(function, {op.input()}); }

// As a product, which keeps its digits near 1 and -1.
Tensor one_minus_square(const Tensor& x) { return (1 - x) * (1 + x); }

// A complex sign turns with its input: only the part of the gradient across it counts.
Tensor sign_rule(Recorded op) {
  const Tensor& x = op.input();
  if (!is_complex(x.dtype())) return zeros_for(x);
  const Tensor& unit = op.output();
  const Tensor across = op.grad() - unit * real_part(conjugate(unit) * op.grad());
  const Tensor length = run("ComplexAbs", {x}, {{"Tout", real_dtype(x.dtype())}});
  return run("DivNoNan", {across, convert(length, x.dtype())});
}

Tensor magnitude(Recorded op) {
  return convert(op.grad(), op.input().dtype()) * of_input(op, "Sign");
}

Tensor angle_rule(Recorded op) {
  const Tensor grad = op.grad();
  return run("Complex", {scalar(0, grad.dtype()), grad}, {{"Tout", op.input().dtype()}}) /
         conjugate(op.input());
}

// A fused kernel of `y` and `dy` gives `dy` times a function of `y`. The kernels of roots and
// reciprocals conjugate `y` first; those of Tanh and Sigmoid do not.
Tensor fused_by_dy(Recorded op) { return run(op.type(), {conjugate(op.input(0)), op.grad()}); }

Tensor fused_power(Recorded op, std::size_t i) {
  if (i == 1) return fused_by_dy(op);
  const Tensor& y = op.input(0);
  if (op.type() == "SqrtGrad") return -conjugate(op.grad() / y) * op.output();
  const Tensor slope = op.type() == "RsqrtGrad" ? -1.5 * y * y : -2 * y;
  return conjugate(op.grad() * slope) * op.input(1);
}

Tensor fused_squashing(Recorded op, std::size_t i) {
  if (i == 1) return fused_by_dy(op);
  const Tensor slope = -2 * op.input(0);
  return scaled(op, op.input(1) * (op.type() == "TanhGrad" ? slope : slope + 1));
}

Tensor by_kernel(Recorded op, std::string_view kernel, const Tensor& y) {
  return run(kernel, {y, op.grad()});
}

constexpr Rule unary_table[] = {
    {"Abs ComplexAbs", magnitude},
    {"Sign", sign_rule},
    {"Angle", angle_rule},
    {"Square", [](Recorded op) { return scaled(op, op.input() + op.input()); }},
    {"Sqrt", [](Recorded op) { return by_kernel(op, "SqrtGrad", op.output()); }},
    {"Rsqrt", [](Recorded op) { return by_kernel(op, "RsqrtGrad", op.output()); }},
    {"Reciprocal Inv", [](Recorded op) { return by_kernel(op, "ReciprocalGrad", op.output()); }},
    {"Tanh", [](Recorded op) { return by_kernel(op, "TanhGrad", conjugate(op.output())); }},
    {"Sigmoid", [](Recorded op) { return by_kernel(op, "SigmoidGrad", conjugate(op.output())); }},
    {"SqrtGrad RsqrtGrad ReciprocalGrad InvGrad", fused_power},
    {"TanhGrad SigmoidGrad", fused_squashing},
    {"Exp", [](Recorded op) { return scaled(op, op.output()); }},
    {"Expm1", [](Recorded op) { return scaled(op, of_input(op, "Exp")); }},
    {"Log", [](Recorded op) { return over(op, op.input()); }},
    {"Log1p", [](Recorded op) { return over(op, op.input() + 1); }},
    {"Sin", [](Recorded op) { return scaled(op, of_input(op, "Cos")); }},
    {"Cos", [](Recorded op) { return scaled(op, -of_input(op, "Sin")); }},
    {"Tan", [](Recorded op) { return over(op, run("Square", {of_input(op, "Cos")})); }},
    {"Asin", [](Recorded op) { return over(op, run("Sqrt", {one_minus_square(op.input())})); }},
    {"Acos", [](Recorded op) { return over(op, -run("Sqrt", {one_minus_square(op.input())})); }},
    {"Atan", [](Recorded op) { return over(op, of_input(op, "Square") + 1); }},
    {"Sinh", [](Recorded op) { return scaled(op, of_input(op, "Cosh")); }},
    {"Cosh", [](Recorded op) { return scaled(op, of_input(op, "Sinh")); }},
    {"Asinh", [](Recorded op) { return over(op, run("Cosh", {op.output()})); }},
    {"Acosh", [](Recorded op) { return over(op, run("Sinh", {op.output()})); }},
    {"Atanh", [](Recorded op) { return over(op, one_minus_square(op.input())); }},
};

}  // namespace

std::span<const Rule> unary_rules() { return unary_table; }

}  // namespace tenrill::rules
