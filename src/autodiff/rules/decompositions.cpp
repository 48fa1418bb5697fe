// Factorisations of matrices. The phase of a complex eigenvector or singular vector is arbitrary,
// so the rules hold for targets that do not depend on it.

#include "autodiff/rules/steps.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

Tensor as_diagonal(const Tensor& x) { return run("MatrixDiag", {x}); }

Tensor as_row(const Tensor& x) { return with_axis(x, -2); }

Tensor plus_adjoint(const Tensor& a) { return a + adjoint(a); }

Tensor minus_adjoint(const Tensor& a) { return a - adjoint(a); }

// The lower triangle, with half of the diagonal.
Tensor lower_half(const Tensor& a) {
  return run("MatrixSetDiag", {triangle(a, true), run("MatrixDiagPart", {a}) * 0.5});
}

Tensor substitute(const Tensor& a, const Tensor& b, bool lower, bool is_adjoint) {
  return run("MatrixTriangularSolve", {a, b}, {{"lower", lower}, {"adjoint", is_adjoint}});
}

// Vectors whose values tie have no derivative. That does no harm to a target that leaves them
// alone, so 0 / 0 is 0. Any other gets infinities or NaNs, and not a finite gradient that is wrong.
Tensor quotient_or_zero(const Tensor& a, const Tensor& b) {
  const Tensor is_idle = zip("LogicalAnd", a == 0, b == 0);
  return choose(is_idle, 0, a / choose(is_idle, 1, b));
}

// a[i, j] / (values[j] - values[i]), and zero on the diagonal.
Tensor over_gaps(const Tensor& a, const Tensor& values) {
  const Tensor zeros = run("Fill", {shape_vector(values), scalar(0, a.dtype())});
  return quotient_or_zero(run("MatrixSetDiag", {a, zeros}), as_row(values) - with_axis(values, -1));
}

// `count`, once it is sure that at most `limit` columns only complete a basis.
Dim with_few_extra(const Dim& count, const Dim& extra, std::int64_t limit) {
  const char* message =
      "the columns that full_matrices adds are arbitrary, and have no gradient. Turn it off.";
  if (extra.known() && extra.value() > limit) fail(ErrorCode::unimplemented, "{}", message);
  return checked_order(count, extra, limit, message);
}

// As in Python, the input counts as Hermitian, and so is its gradient.
Tensor cholesky(Recorded op) {
  const Tensor& l = op.output();
  const Tensor middle = plus_adjoint(lower_half(adjoint_times(l, op.grad()))) * 0.5;
  return substitute(l, adjoint(substitute(l, middle, true, true)), true, true);
}

// For `r` square and invertible.
Tensor square_qr(const Tensor& q, const Tensor& r, const Tensor& by_q, const Tensor& by_r) {
  const Tensor middle = plus_adjoint(lower_half(times_adjoint(r, by_r) - adjoint_times(by_q, q)));
  return adjoint(substitute(r, adjoint(by_q + times(q, middle)), false, false));
}

// The leading columns settle q. Any others of r are qᴴ times those of the input.
Tensor qr(Recorded op) {
  const Tensor& a = op.input();
  Dim count = smaller(dim(a, -2), dim(a, -1));
  if (flag(op, "full_matrices") && op.sparse_grad(0).defined())
    count = with_few_extra(count, dim(a, -2) - count, 0);
  const Tensor q = slice_along(op.output(0), -1, 0, count);
  const Tensor by_q = slice_along(op.grad(0), -1, 0, count);
  const Tensor r = slice_along(op.output(1), -2, 0, count);
  const Tensor by_r = slice_along(op.grad(1), -2, 0, count);
  const Dim rest = dim(a, -1) - count;
  if (rest.is(0)) return square_qr(q, r, by_q, by_r);
  const Tensor by_rest = slice_along(by_r, -1, count, rest);
  const Tensor leading = square_qr(q, slice_along(r, -1, 0, count),
                                   by_q + times_adjoint(slice_along(a, -1, count, rest), by_rest),
                                   slice_along(by_r, -1, 0, count));
  return side_by_side(leading, times(q, by_rest), -1);
}

// What the left or the right singular vectors add to the gradient.
struct Side {
  Tensor vectors;  // one for each singular value
  Tensor turning;  // from their turning among themselves
  Tensor leaving;  // from their leaving the space that they span; undefined if they cannot
};

Side side_of(Recorded op, std::size_t output, const Tensor& values) {
  const Tensor& all = op.output(output);
  Dim count = dim(values, -1);
  const Dim extra = dim(all, -2) - count;
  const bool has_grad = op.sparse_grad(output).defined();
  const bool uses_extra = has_grad && flag(op, "full_matrices") && !extra.is(0);
  if (uses_extra) count = with_few_extra(count, extra, 1);
  const Tensor vectors = slice_along(all, -1, 0, count);
  const Tensor grad = slice_along(op.grad(output), -1, 0, count);
  const Tensor within = adjoint_times(vectors, grad);
  if (!has_grad || extra.is(0)) return {vectors, within, {}};

  Tensor outside = grad - times(vectors, within);
  if (uses_extra) {
    outside -= times(slice_along(all, -1, count, extra),
                     adjoint_times(slice_along(op.grad(output), -1, count, extra), vectors));
  }
  // With no room outside there is only rounding, which a small singular value would blow up.
  if (!extra.known()) outside = choose(extra.tensor() > 0, outside, 0);
  return {vectors, within, quotient_or_zero(outside, as_row(values))};
}

Tensor svd(Recorded op) {
  // The values have the matrix's dtype, but never an imaginary part.
  const Tensor by_values = real_part(op.grad(0));
  const bool has_vectors = flag(op, "compute_uv");
  if (!has_vectors || (!op.sparse_grad(1).defined() && !op.sparse_grad(2).defined())) {
    const std::vector<Tensor> thin =
        has_vectors && !flag(op, "full_matrices") ? op.outputs() : dispatch("Svd", {op.input()});
    return times_adjoint(thin[1] * as_row(by_values), thin[2]);
  }
  const Tensor& values = op.output(0);
  const Side u = side_of(op, 1, values);
  const Side v = side_of(op, 2, values);
  // Divided before it is symmetrised, or at a tie what is missing would cancel to 0 / 0 unnoticed.
  const Tensor together = plus_adjoint(over_gaps(u.turning + v.turning, values));
  const Tensor apart = quotient_or_zero(minus_adjoint(u.turning - v.turning),
                                        as_row(values) + with_axis(values, -1));
  Tensor left = times(u.vectors, as_diagonal(by_values) + (together + apart) * 0.5);
  if (u.leaving.defined()) left += u.leaving;
  const Tensor grad = times_adjoint(left, v.vectors);
  return v.leaving.defined() ? grad + times_adjoint(u.vectors, v.leaving) : grad;
}

bool uses_eigenvectors(Recorded op) { return flag(op, "compute_v") && op.sparse_grad(1).defined(); }

Tensor eigenvectors(Recorded op) {
  if (flag(op, "compute_v")) return op.output(1);
  Attributes attributes;
  if (op.type() == "Eig") attributes.insert({"Tout", op.output().dtype()});
  return dispatch(op.type(), {op.input()}, attributes)[1];
}

// The kernel reads only the lower triangle, so that takes the gradient of both.
Tensor hermitian_eig(Recorded op) {
  const Tensor v = eigenvectors(op);
  Tensor middle = as_diagonal(op.grad(0));
  if (uses_eigenvectors(op)) middle += over_gaps(adjoint_times(v, op.grad(1)), op.output(0));
  return lower_half(plus_adjoint(times_adjoint(times(v, middle), v)));
}

Tensor general_eig(Recorded op) {
  const Tensor v = eigenvectors(op);
  Tensor middle = as_diagonal(op.grad(0));
  if (uses_eigenvectors(op)) {
    // The vectors keep a length of 1, so the part of the gradient along each does not count.
    const Tensor along =
        run("Sum", {conjugate(v) * op.grad(1), int32_scalar(-2)}, {{"keep_dims", true}});
    middle +=
        over_gaps(adjoint_times(v, op.grad(1) - v * real_part(along)), conjugate(op.output(0)));
  }
  return convert(run("MatrixSolve", {v, times_adjoint(middle, v)}, {{"adjoint", true}}),
                 op.input().dtype());
}

constexpr Rule decompositions_table[] = {
    {"Cholesky", cholesky}, {"Qr", qr}, {"Svd", svd}, {"SelfAdjointEigV2", hermitian_eig},
    {"Eig", general_eig},
};

}  // namespace

std::span<const Rule> decompositions_rules() { return decompositions_table; }

}  // namespace tenrill::rules
