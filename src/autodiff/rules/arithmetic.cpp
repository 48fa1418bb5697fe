// The operators, which broadcast.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

constexpr Rule table[] = {
    {"Add AddV2", [](Recorded op, std::size_t i) { return unbroadcast(op, i, op.grad()); }},
    {"AddN", [](Recorded op, std::size_t) { return op.sparse_grad(); }},
    {"Sub",
     [](Recorded op, std::size_t i) {
       const Tensor sum = unbroadcast(op, i, op.grad());
       return i == 0 ? sum : -sum;
     }},
    {"Mul",
     [](Recorded op, std::size_t i) {
       return unbroadcast(op, i, op.grad() * conjugate(op.input(1 - i)));
     }},
    {"Neg", [](Recorded op) { return -op.grad(); }},
};

}  // namespace

std::span<const Rule> arithmetic_rules() { return table; }

}  // namespace tenrill::rules
