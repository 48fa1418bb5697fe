// Special functions, and random draws that are smooth in their distribution's parameters.

#include <tenrill/ops/operators.h>

#include <numbers>

#include "autodiff/rules/rules.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;
using std::numbers::sqrt2;

Tensor of(std::string_view function, const Tensor& x) { return run(function, {x}); }

Tensor square_of(const Tensor& x) { return of("Square", x); }

// The rule of a function whose derivative is `slope(input, output)`.
template <Tensor (*slope)(const Tensor&, const Tensor&)>
Tensor chained(Recorded op) {
  return op.grad() * slope(op.input(), op.output());
}

Tensor error_function(Recorded op) {
  const double scale = op.type() == "Erf" ? 2 * inv_sqrtpi : -2 * inv_sqrtpi;
  return op.grad() * scale * of("Exp", -square_of(op.input()));
}

Tensor erfinv_slope(const Tensor&, const Tensor& y) {
  return of("Exp", square_of(y)) * (0.5 / inv_sqrtpi);
}

Tensor ndtri_slope(const Tensor&, const Tensor& y) {
  return of("Exp", square_of(y) * 0.5) * (sqrt2 / inv_sqrtpi);
}

// Polygamma has no kernel for 16 bits.
Tensor trigamma(const Tensor& x, const Tensor&) {
  const Tensor wide = widened(x);
  return convert(run("Polygamma", {scalar(1, wide.dtype()), wide}), x.dtype());
}

Tensor polygamma_rule(Recorded op, std::size_t i) {
  if (i == 0) no_rule_for(op, i);
  return unbroadcast(op, i, op.grad() * zip("Polygamma", op.input(0) + 1, op.input(1)));
}

Tensor zeta_rule(Recorded op, std::size_t i) {
  if (i == 0) no_rule_for(op, i);
  return unbroadcast(op, i, op.grad() * -op.input(0) * zip("Zeta", op.input(0) + 1, op.input(1)));
}

// `factor * logarithm(x)`, which is zero at the logarithm's pole if the factor is. Xlogy would
// lose the derivative by a factor of zero everywhere else too.
Tensor times_log(const Tensor& factor, std::string_view logarithm, const Tensor& x, int pole) {
  return factor * of(logarithm, choose(zip("LogicalAnd", factor == 0, x == pole), pole + 1, x));
}

Tensor incomplete_gamma(Recorded op, std::size_t i) {
  const Tensor& a = op.input(0);
  const Tensor& x = op.input(1);
  const Tensor slope = i == 0 ? zip("IgammaGradA", a, x)
                              : of("Exp", times_log(a - 1, "Log", x, 0) - x - of("Lgamma", a));
  const Tensor grad = unbroadcast(op, i, op.grad() * slope);
  return op.type() == "Igamma" ? grad : -grad;
}

Tensor incomplete_beta(Recorded op, std::size_t i) {
  if (i < 2) no_rule_for(op, i);
  const Tensor& a = op.input(0);
  const Tensor& b = op.input(1);
  const Tensor& x = op.input(2);
  const Tensor log_density = times_log(a - 1, "Log", x, 0) + times_log(b - 1, "Log1p", -x, -1) +
                             (of("Lgamma", a + b) - of("Lgamma", a) - of("Lgamma", b));
  return unbroadcast(op, i, op.grad() * of("Exp", log_density));
}

// `y / x`, for a `y` that vanishes with `x`. There it is `series`, the start of the quotient's
// Taylor series, so that the next derivatives are right too.
Tensor removable_quotient(const Tensor& y, const Tensor& x, const Tensor& series) {
  const Tensor is_zero = x == 0;
  return choose(is_zero, series, y / choose(is_zero, 1, x));
}

Tensor spence_slope(const Tensor& x, const Tensor&) {
  const Tensor t = x - 1;
  return -removable_quotient(of("Log", x), t, 1 - t * (0.5 - t * (1.0 / 3 - t / 4)));
}

Tensor fresnel(Recorded op) {
  return op.grad() *
         of(op.type() == "FresnelCos" ? "Cos" : "Sin", square_of(op.input()) * (pi / 2));
}

Tensor dawson_slope(const Tensor& x, const Tensor& y) { return 1 - 2 * x * y; }

Tensor i0e_slope(const Tensor& x, const Tensor& y) {
  return of("BesselI1e", x) - of("Sign", x) * y;
}

Tensor i1_slope(const Tensor& x, const Tensor& y) {
  return of("BesselI0", x) - removable_quotient(y, x, 0.5 + square_of(x) / 16);
}

Tensor i1e_slope(const Tensor& x, const Tensor& y) {
  return of("BesselI0e", x) - removable_quotient(y, x, scalar(0.5, x.dtype())) - of("Sign", x) * y;
}

Tensor j1_slope(const Tensor& x, const Tensor& y) {
  return of("BesselJ0", x) - removable_quotient(y, x, 0.5 - square_of(x) / 16);
}

Tensor k0e_slope(const Tensor& x, const Tensor& y) { return y - of("BesselK1e", x); }

Tensor k1_slope(const Tensor& x, const Tensor& y) { return -(of("BesselK0", x) + y / x); }

Tensor k1e_slope(const Tensor& x, const Tensor& y) { return y - of("BesselK0e", x) - y / x; }

Tensor y1_slope(const Tensor& x, const Tensor& y) { return of("BesselY0", x) - y / x; }

// A draw moves with a parameter so as to stay at the same quantile.
Tensor gamma_draw(Recorded op, std::size_t i) {
  const Tensor& alpha = op.input(i);
  const Tensor slope = zip("RandomGammaGrad", widened(alpha), widened(op.output()));
  return convert(summed_to(widened(op.grad()) * slope, alpha), alpha.dtype());
}

// In float64, since the mass between bounds in a tail soon underflows.
Gradients truncated_normal_draw(Recorded op) {
  constexpr std::size_t first_parameter = 2;
  const auto wide = [](const Tensor& x) { return convert(x, DType::float64); };
  const Tensor mean = wide(op.input(first_parameter));
  const Tensor deviation = wide(op.input(first_parameter + 1));
  // An infinite bound acts as one so far out that it has no density, which spares us 0 * infinity.
  const auto standard_bound = [&](const Tensor& bound, double far) {
    const Tensor is_open = of("IsInf", bound);
    return choose(is_open, far, (choose(is_open, 0, bound) - mean) / deviation);
  };
  const Tensor low = standard_bound(wide(op.input(first_parameter + 2)), -1e3);
  const Tensor high = standard_bound(wide(op.input(first_parameter + 3)), 1e3);
  const Tensor draw = (wide(op.output()) - mean) / deviation;

  // Masses are measured from the nearer tail, where they keep their digits.
  const Tensor side = choose(low > 0, scalar(1 / sqrt2, DType::float64), -1 / sqrt2);
  const auto tail = [&](const Tensor& z) { return of("Erfc", z * side); };
  const Tensor mass = tail(high) - tail(low);
  const auto pull = [&](const Tensor& bound, const Tensor& mass_beyond_draw) {
    return mass_beyond_draw / mass * of("Exp", (draw - bound) * (draw + bound) * 0.5);
  };
  const Tensor by_low = pull(low, tail(high) - tail(draw));
  const Tensor by_high = pull(high, tail(draw) - tail(low));
  const Tensor slopes[] = {1 - by_low - by_high, draw - low * by_low - high * by_high, by_low,
                           by_high};

  Gradients grads(op.inputs().size());
  for (std::size_t i = first_parameter; i < grads.size(); ++i) {
    if (!op.needs(i)) continue;
    grads[i] = convert(summed_to(wide(op.grad()) * slopes[i - first_parameter], op.input(i)),
                       op.input(i).dtype());
  }
  return grads;
}

constexpr Rule special_table[] = {
    {"Erf Erfc", error_function},
    {"Erfinv", chained<erfinv_slope>},
    {"Ndtri", chained<ndtri_slope>},
    {"Lgamma", [](Recorded op) { return op.grad() * of("Digamma", op.input()); }},
    {"Digamma", chained<trigamma>},
    {"Polygamma", polygamma_rule},
    {"Zeta", zeta_rule},
    {"Igamma Igammac", incomplete_gamma},
    {"Betainc", incomplete_beta},
    {"Dawsn", chained<dawson_slope>},
    {"Expint", [](Recorded op) { return op.grad() * of("Exp", op.input()) / op.input(); }},
    {"FresnelCos FresnelSin", fresnel},
    {"Spence", chained<spence_slope>},
    {"BesselI0", [](Recorded op) { return op.grad() * of("BesselI1", op.input()); }},
    {"BesselJ0", [](Recorded op) { return op.grad() * -of("BesselJ1", op.input()); }},
    {"BesselK0", [](Recorded op) { return op.grad() * -of("BesselK1", op.input()); }},
    {"BesselY0", [](Recorded op) { return op.grad() * -of("BesselY1", op.input()); }},
    {"BesselI0e", chained<i0e_slope>},
    {"BesselK0e", chained<k0e_slope>},
    {"BesselI1", chained<i1_slope>},
    {"BesselJ1", chained<j1_slope>},
    {"BesselK1", chained<k1_slope>},
    {"BesselY1", chained<y1_slope>},
    {"BesselI1e", chained<i1e_slope>},
    {"BesselK1e", chained<k1e_slope>},
    {"StatelessRandomGammaV2 StatelessRandomGammaV3", gamma_draw},
    {"StatelessParameterizedTruncatedNormal", truncated_normal_draw},
};

}  // namespace

std::span<const Rule> special_rules() { return special_table; }

}  // namespace tenrill::rules
