// Products of matrices and of vectors.

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

// The two factors of a gradient of `op(a) op(b)`, and whether each is to be transposed.
struct Factors {
  Tensor left;
  Tensor right;
  bool turns_left;
  bool turns_right;
};

// `other` is the input whose gradient this is not.
Factors factors_for(std::size_t input, const Tensor& grad, const Tensor& other, bool turns_a,
                    bool turns_b) {
  if (input == 0)
    return turns_a ? Factors{other, grad, turns_b, true} : Factors{grad, other, false, !turns_b};
  return turns_b ? Factors{grad, other, true, turns_a} : Factors{other, grad, !turns_a, false};
}

// MatMul transposes without conjugating, so the rule has to.
Tensor matrices(Recorded op, std::size_t i) {
  const Tensor other = convert(conjugate(op.input(1 - i)), op.output().dtype());
  const Factors factors =
      factors_for(i, op.grad(), other, flag(op, "transpose_a"), flag(op, "transpose_b"));
  return convert(run("MatMul", {factors.left, factors.right},
                     {{"transpose_a", factors.turns_left}, {"transpose_b", factors.turns_right}}),
                 op.input(i).dtype());
}

Tensor batches(Recorded op, std::size_t i) {
  const Tensor other = convert(op.input(1 - i), op.output().dtype());
  const Factors factors = factors_for(i, op.grad(), other, flag(op, "adj_x"), flag(op, "adj_y"));
  Attributes attributes{{"adj_x", factors.turns_left}, {"adj_y", factors.turns_right}};
  // A product that was kept from oneDNN has gradients that should be too.
  const bool is_plain = op.type() == "BatchMatMulV3";
  if (is_plain) attributes["Tout"] = other.dtype();
  const Tensor grad =
      run(is_plain ? "BatchMatMulV3" : "BatchMatMulV2", {factors.left, factors.right}, attributes);
  const bool can_broadcast =
      op.type() != "BatchMatMul" && !(other.shape().has_rank() && other.rank() == 2);
  return convert(can_broadcast ? summed_to(grad, op.input(i)) : grad, op.input(i).dtype());
}

Tensor cross(Recorded op, std::size_t i) {
  return i == 0 ? run("Cross", {op.input(1), op.grad()}) : run("Cross", {op.grad(), op.input(0)});
}

constexpr Rule products_table[] = {
    {"MatMul SparseMatMul", matrices},
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3", batches},
    {"Cross", cross},
};

}  // namespace

std::span<const Rule> products_rules() { return products_table; }

}  // namespace tenrill::rules
