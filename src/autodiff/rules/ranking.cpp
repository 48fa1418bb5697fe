// Ops that pick elements of the last axis by their rank.

#include "autodiff/rules/steps.h"

namespace tenrill::rules {
namespace {

Tensor largest(Recorded op) {
  const Dims sizes = dims(op.input());
  const Dim count = product(std::span(sizes).first(sizes.size() - 1));
  const Dims picked = {count, dim(op.output(), -1)};
  const Tensor starts = with_axis(positions(0, count) * sizes.back().tensor(), 1);
  const Tensor places = with_dims(convert(op.output(1), DType::int64), picked) + starts;
  return with_dims(segment_sums(with_dims(op.grad(), picked), places, count * sizes.back()), sizes);
}

// Ties share the gradient equally.
Tensor nth(Recorded op) {
  const Tensor chosen = convert(op.input() == with_axis(op.output(), -1), op.output().dtype());
  return chosen * with_axis(op.grad() / run("Sum", {chosen, int32_scalar(-1)}), -1);
}

constexpr Rule ranking_table[] = {
    {"TopKV2", largest},
    {"NthElement", nth},
};

}  // namespace

std::span<const Rule> ranking_rules() { return ranking_table; }

}  // namespace tenrill::rules
