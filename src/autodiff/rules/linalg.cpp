// Inverses, determinants, roots and solutions of linear systems.

#include "autodiff/rules/steps.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

Tensor matrix_inverse_rule(Recorded op) {
  const Tensor& y = op.output();
  return -(flag(op, "adjoint") ? times(y, adjoint_times(op.grad(), y))
                               : adjoint_times(y, times_adjoint(op.grad(), y)));
}

// From the gradient of the determinant's logarithm. A singular matrix is an error.
Tensor through_log_determinant(Recorded op, const Tensor& grad) {
  return with_axis(with_axis(grad, -1), -1) *
         run("MatrixInverse", {op.input()}, {{"adjoint", true}});
}

Tensor determinant(Recorded op) {
  return through_log_determinant(op, op.grad() * conjugate(op.output()));
}

// The second output is the real part of the logarithm, and a complex sign has its imaginary part.
Tensor log_determinant(Recorded op) {
  Tensor grad = real_part(op.grad(1));
  if (is_complex(grad.dtype()) && op.sparse_grad(0).defined()) {
    const Tensor turn = op.grad(0) * conjugate(op.output(0));
    grad += turn - real_part(turn);
  }
  return through_log_determinant(op, grad);
}

Gradients solve_rule(Recorded op) {
  const bool is_adjoint = flag(op, "adjoint");
  const bool is_triangular = op.type() == "MatrixTriangularSolve";
  Attributes turned = forwarded(op, {"lower"});
  turned.insert({"adjoint", !is_adjoint});
  const Tensor right = run(op.type(), {op.input(0), op.grad()}, turned);
  // Only the triangular kernel broadcasts.
  const auto fitted = [&](const Tensor& grad, std::size_t i) {
    return is_triangular ? summed_to(grad, op.input(i)) : grad;
  };
  Gradients grads(2);
  if (op.needs(0)) {
    const Tensor& x = op.output();
    const Tensor matrix =
        -fitted(is_adjoint ? times_adjoint(x, right) : times_adjoint(right, x), 0);
    grads[0] = is_triangular ? triangle(matrix, flag(op, "lower")) : matrix;
  }
  if (op.needs(1)) grads[1] = fitted(right, 1);
  return grads;
}

// Solves (gram + ridge I) x = b. Where a graph finds `applies` false it gives zeros, and never
// touches `gram`, which is then singular.
Tensor solve_gram(const Tensor& gram, const Tensor& ridge, const Tensor& b, const Tensor& applies) {
  const Tensor ones = run("Fill", {dim_vector(Dims{dim(gram, -1)}), scalar(1, gram.dtype())});
  const Tensor identity = run("MatrixDiag", {ones});
  const Tensor matrix = gram + ridge * identity;
  if (!applies.defined()) return run("MatrixSolve", {matrix, b});
  return run("MatrixSolve", {choose(applies, matrix, identity), choose(applies, b, 0)});
}

Tensor real_inner_product(const Tensor& a, const Tensor& b) {
  const Tensor terms = convert(conjugate(a) * b, DType::float64);
  return run("Sum", {terms, positions(0, rank_of(terms))});
}

// The fast kernel solves the normal equations of the smaller side, with a ridge. The other applies
// the pseudo-inverse and ignores the ridge; its gradient is that among matrices of the same rank.
Gradients least_squares(Recorded op) {
  const Tensor& a = op.input(0);
  const Tensor& b = op.input(1);
  const Tensor& x = op.output();
  const auto solved = [&](const Tensor& matrix, const Tensor& right) {
    return run(op.type(), {matrix, right, op.input(2)}, forwarded(op, {"fast"}));
  };
  const Tensor by_b = solved(adjoint(a), op.grad());
  if (!op.needs(0) && !op.needs(2)) return {{}, by_b};

  const Tensor residual = b - times(a, x);
  const Tensor grad_residual = op.grad() - adjoint_times(a, by_b);
  Tensor by_a = -times_adjoint(by_b, x);
  if (!flag(op, "fast")) {
    return {by_a + times_adjoint(residual, solved(a, by_b)) +
                times_adjoint(solved(adjoint(a), x), grad_residual),
            by_b};
  }
  const Tensor ridge = convert(op.input(2), a.dtype());
  const Dim excess = dim(a, -2) - dim(a, -1);
  const Tensor is_tall = excess.known() ? Tensor() : excess.tensor() >= 0;
  Tensor by_ridge = scalar(0, DType::float64);
  if (!excess.known() || excess.value() >= 0) {
    const Tensor z = solve_gram(adjoint_times(a, a), ridge, op.grad(), is_tall);
    by_a += times_adjoint(residual, z);
    if (op.needs(2)) by_ridge -= real_inner_product(z, x);
  }
  if (!excess.known() || excess.value() < 0) {
    const Tensor w =
        solve_gram(times_adjoint(a, a), ridge, b, excess.known() ? Tensor() : !is_tall);
    by_a += times_adjoint(w, grad_residual);
    if (op.needs(2)) by_ridge -= real_inner_product(by_b, w);
  }
  return {by_a, by_b, by_ridge};
}

// The root of [a e; 0 a] has the derivative along e as its upper right block, at a cost that is
// cubic in the size. A large e would drown a in rounding, so it is scaled down meanwhile.
Tensor square_root(Recorded op) {
  const Tensor& a = op.input();
  const Dim size = dim(a, -1);
  const Tensor grad = adjoint(op.grad());
  const Tensor fixed = run("StopGradient", {grad});
  const Tensor sizes = is_complex(a.dtype())
                           ? run("ComplexAbs", {fixed}, {{"Tout", real_dtype(a.dtype())}})
                           : run("Abs", {fixed});
  const Tensor largest = run("Max", {sizes, index_vector(Ints{-2, -1})}, {{"keep_dims", true}});
  const Tensor scale = convert(with_number("Maximum", largest, 1), a.dtype());
  const Tensor blocks =
      side_by_side(side_by_side(a, grad / scale, -1), pad_along(a, -1, size, 0), -2);
  const Tensor top = slice_along(run("MatrixSquareRoot", {blocks}), -2, 0, size);
  return adjoint(slice_along(top, -1, size, size) * scale);
}

// Diagonals are rows, in the order upper, main, lower. Each element is in its matrix row's place.
using Bands = std::vector<Tensor>;

Bands adjoint_diagonals(const Bands& of) {
  return {shifted(conjugate(of[2]), -1, 1, true), conjugate(of[1]),
          shifted(conjugate(of[0]), -1, 1, false)};
}

// One of the three diagonals of `a bᴴ`.
Tensor diagonal_of_product(const Tensor& a, const Tensor& b, std::size_t which) {
  const Tensor partners = which == 1 ? b : shifted(b, -2, 1, which == 0);
  return with_axis(run("Sum", {a * conjugate(partners), int32_scalar(-1)}), -2);
}

Tensor tridiagonal_product(Recorded op, std::size_t i) {
  if (i < 3) return diagonal_of_product(op.grad(), op.input(3), i);
  const Bands turned = adjoint_diagonals(op.inputs());
  return run(op.type(), {turned[0], turned[1], turned[2], op.grad()});
}

Gradients tridiagonal_solve(Recorded op) {
  const auto stacked = [](const Bands& rows) { return run("ConcatV2", {rows, int32_scalar(-2)}); };
  Bands rows(3);
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = slice_along(op.input(0), -2, static_cast<std::int64_t>(i), 1);
  const Tensor right = run(op.type(), {stacked(adjoint_diagonals(rows)), op.grad()},
                           forwarded(op, {"partial_pivoting", "perturb_singular"}));
  if (!op.needs(0)) return {{}, right};
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = diagonal_of_product(right, op.output(), i);
  return {-stacked(rows), right};
}

constexpr Rule linalg_table[] = {
    {"MatrixInverse", matrix_inverse_rule},     {"MatrixDeterminant", determinant},
    {"LogMatrixDeterminant", log_determinant},  {"MatrixSolve MatrixTriangularSolve", solve_rule},
    {"MatrixSolveLs", least_squares},           {"MatrixSquareRoot", square_root},
    {"TridiagonalMatMul", tridiagonal_product}, {"TridiagonalSolve", tridiagonal_solve},
};

}  // namespace

std::span<const Rule> linalg_rules() { return linalg_table; }

}  // namespace tenrill::rules
