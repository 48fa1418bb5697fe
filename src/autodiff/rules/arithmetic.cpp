// Elementwise ops of several inputs, which broadcast, and changes of dtype.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

Tensor zero_like(const Tensor& x) { return scalar(0, x.dtype()); }

// `grad` where `mask` is as wanted, and zero elsewhere, even if `grad` is not finite there.
Tensor where_is(bool wanted, const Tensor& mask, const Tensor& grad) {
  return wanted ? choose(mask, grad, 0) : choose(mask, 0, grad);
}

Tensor subtract_rule(Recorded op, std::size_t i) {
  const Tensor sum = unbroadcast(op, i, op.grad());
  return i == 0 ? sum : -sum;
}

Tensor quotient(Recorded op, std::size_t i) {
  const char* divide = op.type() == "DivNoNan" ? "DivNoNan" : "RealDiv";
  const Tensor part = zip(divide, op.grad(), conjugate(op.input(1)));
  return i == 0 ? unbroadcast(op, i, part) : -unbroadcast(op, i, part * conjugate(op.output()));
}

// Python takes the logarithm of a base that is not positive for zero.
Tensor power(Recorded op, std::size_t i) {
  const Tensor& base = op.input(0);
  const Tensor& exponent = op.input(1);
  if (i == 0)
    return unbroadcast(op, i, op.grad() * conjugate(exponent * zip("Pow", base, exponent - 1)));
  const Tensor safe = choose(is_complex(base.dtype()) ? base != 0 : base > 0, base, 1);
  return unbroadcast(op, i, op.grad() * conjugate(op.output() * run("Log", {safe})));
}

// The first input takes a tie.
Tensor extreme_of_two(Recorded op, std::size_t i) {
  const Tensor first_wins =
      zip(op.type() == "Maximum" ? "GreaterEqual" : "LessEqual", op.input(0), op.input(1));
  return unbroadcast(op, i, where_is(i == 0, first_wins, op.grad()));
}

Tensor clip(Recorded op, std::size_t i) {
  const auto beyond = [&](std::size_t bound) {
    return bound == 1 ? op.input(0) < op.input(1) : op.input(0) > op.input(2);
  };
  return unbroadcast(
      op, i,
      where_is(i != 0, i == 0 ? run("LogicalOr", {beyond(1), beyond(2)}) : beyond(i), op.grad()));
}

Tensor squared_difference(Recorded op, std::size_t i) {
  return unbroadcast(op, i, real_part(op.grad()) * 2 * (op.input(i) - op.input(1 - i)));
}

Tensor remainder(Recorded op, std::size_t i) {
  if (i == 0) return unbroadcast(op, i, op.grad());
  return -unbroadcast(op, i, op.grad() * run("Rint", {(op.input(0) - op.output()) / op.input(1)}));
}

// These give zero where x is zero, whatever y is, and Python lets the gradient do the same.
Tensor x_times(Recorded op, std::size_t i) {
  const Tensor& x = op.input(0);
  const Tensor& y = op.input(1);
  Tensor slope;
  if (i == 0) {
    slope = zip(op.type(), convert(x != 0, x.dtype()), y);
  } else if (op.type() == "Xdivy") {
    slope = zip("Xdivy", -x, y * y);
  } else {
    slope = zip("Xdivy", x, op.type() == "Xlogy" ? y : y + 1);
  }
  return unbroadcast(op, i, op.grad() * conjugate(slope));
}

Tensor multiply_no_nan(Recorded op, std::size_t i) {
  return unbroadcast(op, i,
                     i == 0 ? zip("MulNoNan", op.grad(), conjugate(op.input(1)))
                            : zip("MulNoNan", conjugate(op.input(0)), op.grad()));
}

Tensor angle_of(Recorded op, std::size_t i) {
  const Tensor& y = op.input(0);
  const Tensor& x = op.input(1);
  return unbroadcast(op, i, op.grad() * (i == 0 ? x : -y) / (x * x + y * y));
}

Tensor select_rows(Recorded op, std::size_t i) {
  const Tensor zeros = zeros_for(op.output());
  return run("Select", {op.input(0), i == 1 ? op.grad() : zeros, i == 1 ? zeros : op.grad()});
}

Tensor as_part(Recorded op) {
  const Tensor grad = op.grad();
  const bool is_real = op.type() == "Real";
  return run("Complex", {is_real ? grad : zero_like(grad), is_real ? zero_like(grad) : grad},
             {{"Tout", op.input().dtype()}});
}

Tensor from_parts(Recorded op, std::size_t i) {
  return unbroadcast(op, i,
                     run(i == 0 ? "Real" : "Imag", {op.grad()}, {{"Tout", op.input(i).dtype()}}));
}

Gradient cast_back(Recorded op) {
  const Gradient& grad = op.sparse_grad();
  const Tensor values = convert(grad.values(), op.input().dtype());
  return grad.is_sparse() ? Gradient(values, grad.indices(), grad.rows()) : values;
}

constexpr Rule arithmetic_table[] = {
    {"Add AddV2", [](Recorded op, std::size_t i) { return unbroadcast(op, i, op.grad()); }},
    {"AddN", [](Recorded op, std::size_t) { return op.sparse_grad(); }},
    {"Sub", subtract_rule},
    {"Neg", [](Recorded op) { return -op.grad(); }},
    {"Mul",
     [](Recorded op, std::size_t i) {
       return unbroadcast(op, i, op.grad() * conjugate(op.input(1 - i)));
     }},
    {"MulNoNan", multiply_no_nan},
    {"Div RealDiv DivNoNan", quotient},
    {"FloorMod TruncateMod Mod", remainder},
    {"Pow", power},
    {"Maximum Minimum", extreme_of_two},
    {"ClipByValue", clip},
    {"SquaredDifference", squared_difference},
    {"Xlogy Xlog1py Xdivy", x_times},
    {"Atan2", angle_of},
    {"NextAfter",
     [](Recorded op, std::size_t i) {
       return i == 0 ? unbroadcast(op, i, op.grad()) : zeros_for(op.input(1));
     }},
    {"Select", select_rows},
    {"SelectV2",
     [](Recorded op, std::size_t i) {
       return unbroadcast(op, i, where_is(i == 1, op.input(0), op.grad()));
     }},
    {"Cast", cast_back},
    {"Conj", [](Recorded op) { return conjugate(op.grad()); }},
    {"Real Imag", as_part},
    {"Complex", from_parts},
};

}  // namespace

std::span<const Rule> arithmetic_rules() { return arithmetic_table; }

}  // namespace tenrill::rules
