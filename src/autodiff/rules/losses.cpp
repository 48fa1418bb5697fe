// Fused losses. Their second output is the gradient of their first.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

// The kernel's gradient is the softmax less the labels, which it takes to add up to 1.
Tensor by_logits(Recorded op) {
  Tensor first = with_axis(op.grad(), -1) * op.output(1);
  if (!op.sparse_grad(1).defined()) return first;
  const Tensor chances = run("Softmax", {op.input()});
  const Tensor mean = run("Sum", {op.grad(1) * chances, int32_scalar(-1)}, {{"keep_dims", true}});
  return first + (op.grad(1) - mean) * chances;
}

Tensor by_labels(Recorded op) {
  const Tensor logits = run("BroadcastTo", {op.input(), shape_vector(op.output(1))});
  return -(with_axis(op.grad(), -1) * run("LogSoftmax", {logits}) + op.grad(1));
}

Tensor cross_entropy(Recorded op, std::size_t i) {
  return unbroadcast(op, i, i == 0 ? by_logits(op) : by_labels(op));
}

Tensor ctc(Recorded op) {
  if (op.sparse_grad(1).defined()) fail(ErrorCode::unimplemented, "it has no second derivative");
  return with_axis(op.grad(), -1) * op.output(1);
}

constexpr Rule losses_table[] = {
    {"SoftmaxCrossEntropyWithLogits", cross_entropy},
    {"SparseSoftmaxCrossEntropyWithLogits", by_logits},
    {"CTCLoss", ctc},
    {"L2Loss", [](Recorded op) { return op.input() * op.grad(); }},
};

}  // namespace

std::span<const Rule> losses_rules() { return losses_table; }

}  // namespace tenrill::rules
