#include "distribute/collectives.h"

#include <tenrill/autodiff/custom.h>
#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>

#include "core/thread_state.h"
#include "distribute/strategy_state.h"
#include "ops/along.h"

namespace tenrill::distribute {
namespace {

// Members whose calls differ would wait for each other, or mix unlike values. So a call that the
// user makes starts by comparing them. Gives everyone's number of rows.
Tensor compare_calls(const Group& group, std::int64_t call, const Tensor& x,
                     bool rows_can_differ = false) {
  constexpr std::int64_t radix = 1'000'003;
  constexpr std::int64_t modulus = 1'000'000'000'039;
  const Unrecorded unrecorded;
  const ops::Dims sizes = ops::dims(x);
  ops::Dim digest = (((call * 64) + static_cast<int>(x.dtype())) * 256) + std::ssize(sizes);
  for (std::size_t axis = rows_can_differ ? 1 : 0; axis < sizes.size(); ++axis) {
    digest = (digest * radix) + sizes[axis];
    digest = digest - ((digest / modulus) * modulus);
  }
  const Tensor all_of =
      group.stack(ops::dim_vector(ops::Dims{digest, sizes.empty() ? 1 : sizes.front()}));
  const auto column = [&](int index) {
    return ops::without_axis(ops::slice_along(all_of, 1, index, 1), 1);
  };
  return ops::checked(column(1), all(column(0) == digest.tensor()),
                      "the others are in another collective, or have another dtype or shape");
}

enum CallKind : std::int64_t {
  barrier_call,
  gather_call,
  first_reduce_call,
  first_broadcast_call = 8
};

// What the whole batch's loss owes to a result that every member has, in terms of this one's loss.
Tensor gathered_gradient(const Group& group, const Tensor& gradient) {
  return divide_no_nan(group.weighted_mean(gradient), group.share(gradient.dtype()));
}

// `backward` takes the gradient of the result, as `gathered_gradient` gives it, and `x`.
Tensor with_gradient(const Group& group, const Tensor& x, const auto& forward,
                     const auto& backward) {
  if (group.size() == 1 || !ops::is_floating(x.dtype())) return forward(x);
  return custom_gradient(
      [&](const Tensor& given) { return ops::run("StopGradient", {forward(given)}); },
      [group, backward](const Tensor& given, const Tensor& /*result*/, const Tensor& gradient) {
        return backward(gathered_gradient(group, gradient), given);
      })(x);
}

}  // namespace

const Group* current_replicas() {
  const StrategyState* strategy = StrategyState::current();
  return strategy != nullptr ? &strategy->group() : nullptr;
}

Tensor differentiable_sum(const Group& group, const Tensor& x) {
  return with_gradient(
      group, x, [&](const Tensor& given) { return group.reduce(given); },
      [](const Tensor& gradient, const Tensor& /*given*/) { return gradient; });
}

Tensor unless_stand_in(const Group& group, const Tensor& x) {
  return where(group.share(DType::float64) > 0, x, 0);
}

Tensor Strategy::all_reduce(const Tensor& x, Reduction reduction) const {
  return with_context("all_reduce", [&] {
    const char* merge = reduction == Reduction::min   ? "Min"
                        : reduction == Reduction::max ? "Max"
                                                      : "Add";
    const bool is_mean = reduction == Reduction::mean;
    if (is_mean) ops::require(ops::is_floating(x.dtype()), x, "floats for a mean");
    Tensor merged;
    if (state_->has_python_peers()) {
      merged = state_->reduce_with_python(x, merge);
      return is_mean ? merged / worker_count() : merged;
    }
    const Group& group = state_->group();
    compare_calls(group, first_reduce_call + static_cast<int>(reduction), x);
    merged = is_mean || reduction == Reduction::sum ? differentiable_sum(group, x)
                                                    : group.reduce(x, merge);
    return is_mean ? merged / group.size() : merged;
  });
}

Tensor Strategy::all_gather(const Tensor& x) const {
  return with_context("all_gather", [&] {
    const Group& group = state_->group();
    Tensor rows = ops::rank_of(x) == 0 ? ops::with_axis(x, 0) : x;
    ops::require(size_of(x.dtype()) > 0, x, "numbers or bools");
    const Tensor counts = compare_calls(group, gather_call, rows, true);
    if (group.size() == 1) return rows;
    const auto own_rows = [group, counts](const Tensor& gradient, const Tensor& given) {
      const Tensor before = sum(where(ops::positions(0, group.size()) < group.index(), counts, 0));
      return ops::slice_along(gradient, 0, ops::Dim(before), ops::dim(given, 0));
    };
    return with_gradient(
        group, rows, [&](const Tensor& given) { return group.concatenate(given, counts); },
        own_rows);
  });
}

Tensor Strategy::broadcast(const Tensor& x, int root) const {
  return with_context("broadcast", [&] {
    const Group& group = state_->group();
    if (root < 0 || root >= group.size())
      fail("the root is {}; expected 0 to {}", root, group.size() - 1);
    compare_calls(group, first_broadcast_call + root, x);
    return with_gradient(
        group, x, [&](const Tensor& given) { return group.broadcast(given, root); },
        [group, root](const Tensor& gradient, const Tensor& /*given*/) {
          return where(group.index() == root, gradient, 0);
        });
  });
}

void Strategy::barrier() const {
  with_context("barrier",
               [&] { compare_calls(state_->group(), barrier_call, ops::index_scalar(0)); });
}

}  // namespace tenrill::distribute
