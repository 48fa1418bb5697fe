// Ops that pass values on: identities, reads of variables, and those that run functions.

#include "autodiff/control.h"
#include "autodiff/custom_gradient.h"
#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

Gradient unchanged(Recorded op) { return op.sparse_grad(); }

Gradients first_unchanged(Recorded op) { return {op.sparse_grad()}; }

Tensor checked_numerics(Recorded op) {
  return run(op.type(), {op.grad()},
             {{"message", "the gradient has a NaN or an infinity. " + text(op, "message")}});
}

Tensor prevented(Recorded op) { fail("it is prevented: {}", text(op, "message")); }

constexpr Rule identity_table[] = {
    {"Identity Snapshot DeepCopy EnsureShape GuaranteeConst PlaceholderWithDefault "
     "DebugIdentityV2 ReadVariableOp",
     unchanged},
    {"Print", first_unchanged},
    {"IdentityN", identity_n_gradient},
    {"CheckNumerics CheckNumericsV2", checked_numerics},
    {"PreventGradient", prevented},
    {"PartitionedCall StatefulPartitionedCall If StatelessIf Case StatelessCase While "
     "StatelessWhile",
     gradient_by_running_again},
};

}  // namespace

std::span<const Rule> identity_rules() { return identity_table; }

}  // namespace tenrill::rules
