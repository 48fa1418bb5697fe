// Running sums and products.

#include <tenrill/function/control_flow.h>

#include <limits>
#include <tuple>

#include "autodiff/rules/steps.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

Tensor sum_rule(Recorded op) {
  return run("Cumsum", {op.grad(), op.input(1)},
             {{"exclusive", flag(op, "exclusive")}, {"reverse", !flag(op, "reverse")}});
}

// The op's running results with or without each place's own element, whichever it gave itself.
Tensor running(Recorded op, bool exclusive) {
  if (exclusive == flag(op, "exclusive")) return op.output();
  return run(op.type(), {op.input(0), op.input(1)},
             {{"exclusive", exclusive}, {"reverse", flag(op, "reverse")}});
}

// The gradient of each inclusive running result, given the slope `carry` of each by the one before:
// total[i] = grad[i] + carry[i + 1] * total[i + 1]. Each round doubles the distance that is
// covered. Nothing is divided, so zeros do no harm to a derivative of any order.
Tensor carried_back(Recorded op, const Tensor& carry) {
  const std::int64_t axis = constant_ints(op.input(1), "the axis").at(0);
  const bool to_start = !flag(op, "reverse");
  const auto later = [&](const Tensor& x, const Dim& by) { return shifted(x, axis, by, to_start); };
  Tensor total = flag(op, "exclusive") ? later(op.grad(), 1) : op.grad();
  Tensor factor = later(carry, 1);
  const Dim size = dim(op.input(0), axis);
  if (size.known()) {
    for (std::int64_t reach = 1; reach < size.value(); reach *= 2) {
      total += factor * later(total, reach);
      if (2 * reach < size.value()) factor *= later(factor, reach);
    }
    return total;
  }
  const auto falls_short = [&](const Tensor& reach, const Tensor&, const Tensor&) {
    return reach < size.tensor();
  };
  const auto doubled = [&](const Tensor& reach, const Tensor& sums, const Tensor& factors) {
    return std::tuple(reach * 2, reshaped_like(sums + factors * later(sums, Dim(reach)), sums),
                      reshaped_like(factors * later(factors, Dim(reach)), factors));
  };
  return std::get<1>(while_loop(falls_short, doubled, std::tuple(index_scalar(1), total, factor)));
}

Tensor running_product_rule(Recorded op) {
  return conjugate(running(op, true)) * carried_back(op, conjugate(op.input(0)));
}

// Every exponent is at most zero. Where all so far is minus infinity, there is no gradient to
// share.
Tensor logsumexp_rule(Recorded op) {
  const Tensor so_far = running(op, false);
  const Tensor level = choose(so_far == -std::numeric_limits<double>::infinity(), 0, so_far);
  const auto share = [&](const Tensor& part) { return run("Exp", {part - level}); };
  return share(op.input(0)) * carried_back(op, share(running(op, true)));
}

constexpr Rule cumulative_table[] = {
    {"Cumsum", sum_rule},
    {"Cumprod", running_product_rule},
    {"CumulativeLogsumexp", logsumexp_rule},
};

}  // namespace

std::span<const Rule> cumulative_rules() { return cumulative_table; }

}  // namespace tenrill::rules
