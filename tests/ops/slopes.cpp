#include "ops/slopes.h"

#include <tenrill/autodiff/tape.h>
#include <tenrill/base/error.h>
#include <tenrill/core/literal.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/random.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>

#include <cmath>

namespace cases {
namespace {

using tr::DType;
using tr::Tensor;

bool is_float(const Tensor& x) {
  return x.dtype() == DType::float32 || x.dtype() == DType::float64;
}

Tensor pattern(const Tensor& like, std::size_t seed) {
  return tr::random::uniform(like.shape(),
                             {0.5, 1.5, like.dtype(), {static_cast<std::int64_t>(seed), 9}});
}

// A weighted sum of the results that have gradients.
Tensor height(const Entry& entry, const Call& call) {
  Tensor total = tr::tensor(0.0);
  for (Tensor result : entry.call(call).tensors) {
    if (result.dtype() == DType::complex64 || result.dtype() == DType::complex128)
      result = tr::real(result) - 2 * tr::imag(result);
    if (is_float(result))
      total = total + tr::cast(tr::sum(result * pattern(result, 0)), DType::float64);
  }
  return total;
}

}  // namespace

SlopeCheck check_slope(const Entry& entry, const Case& given) try {
  std::vector<std::size_t> places;
  std::vector<Tensor> sources;
  bool is_double = true;
  tr::GradientTape tape;
  for (std::size_t i = 0; i < given.call.inputs.size(); ++i) {
    const Tensor& input = given.call[i];
    if (given.call.is_number[i] || !is_float(input)) continue;
    if (!tr::all(tr::abs(input) < 1000).item<bool>()) return {};
    is_double = is_double && input.dtype() == DType::float64;
    places.push_back(i);
    tape.watch(sources.emplace_back(input));
  }
  if (sources.empty()) return {};
  const Tensor middle = height(entry, given.call);
  const std::vector<Tensor> gradients =
      tape.gradient(middle, sources, {.unconnected = tr::Unconnected::zero});
  if (given.call.has("no_slope")) return {false, "the gradient was not refused"};
  if (!is_double) return {};

  // A function of symmetric matrices has a slope only along those.
  const auto direction = [&](std::size_t i) {
    const Tensor any = pattern(given.call[i], i + 1);
    return given.call.has("is_symmetric") ? any + tr::swapaxes(any, -2, -1) : any;
  };
  const auto slope_over = [&](double step) {
    Call moved = given.call;
    for (const std::size_t i : places) moved.inputs[i] = moved[i] + direction(i) * step;
    try {
      return (height(entry, moved) - middle).item<double>() / step;
    } catch (const tr::Error&) {
      return std::nan("");  // the step left the function's domain
    }
  };
  const double above = slope_over(1e-7);
  const double below = slope_over(-1e-7);
  const auto agree = [](double a, double b) { return std::abs(a - b) <= 1e-4 * (1 + std::abs(a)); };
  if (!agree(above, below) || !agree(above, slope_over(1e-6))) return {};
  double ours = 0;
  for (std::size_t k = 0; k < places.size(); ++k)
    ours += tr::sum(gradients[k] * direction(places[k])).item<double>();
  if (agree((above + below) / 2, ours)) return {true, ""};
  return {true, "the slope is " + std::to_string(above) + ", but the gradient gives " +
                    std::to_string(ours)};
} catch (const tr::Error& error) {
  const std::string message = error.what();
  const bool is_expected =
      given.call.has("no_slope") && message.find(given.call.text("no_slope")) != std::string::npos;
  return {false, is_expected ? "" : message};
}

}  // namespace cases
