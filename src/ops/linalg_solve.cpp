#include <tenrill/ops/linalg.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/products.h>
#include <tenrill/ops/reduce.h>

#include <algorithm>
#include <limits>

#include "ops/along.h"
#include "ops/matrices.h"

namespace tenrill::linalg {

using namespace ops;

namespace {

// Calls `solver` with `b` as matrices, and gives a vector back for a vector.
template <class Solver>
Tensor with_right_side(const Tensor& a, const Tensor& b, Solver solver) {
  unify(a, b);
  require(rank_of(b) >= 1, b, "a right side of rank 1 or more");
  const bool vector = b.rank() == 1;
  const std::int64_t rows = b.shape()[vector ? 0 : -2];
  if (rows != a.shape()[-2] && rows != Shape::unknown && a.shape()[-2] != Shape::unknown) {
    fail("{} has {} rows, but the right side, {}, has {}", describe(a), a.shape()[-2], describe(b),
         rows);
  }
  return vector ? without_axis(solver(with_axis(b, 1)), -1) : solver(b);
}

// `x` with the batch axes that it and `other` broadcast to.
Tensor broadcast_batches(const Tensor& x, const Tensor& other) {
  if (other.rank() == 2) return x;
  const Dims own = dims(x);
  const Dims others = dims(other);
  const Tensor batch =
      run("BroadcastArgs", {dim_vector(std::span(own).first(own.size() - 2)),
                            dim_vector(std::span(others).first(others.size() - 2))});
  const std::vector<Tensor> parts = {batch, dim_vector(std::span(own).last(2))};
  return run("BroadcastTo", {x, run("ConcatV2", {parts, int32_scalar(0)})});
}

Tensor substitute(const Tensor& a, const Tensor& b, const TriangularOptions& options) {
  return run("MatrixTriangularSolve", {a, b},
             {{"lower", options.lower}, {"adjoint", options.adjoint}});
}

// Which of the singular values `s` of `a` are not negligible.
Tensor significant(const Tensor& s, const Tensor& a, const RankOptions& options) {
  Tensor tolerance;
  if (options.rtol) {
    if (!(*options.rtol >= 0)) fail("got an rtol of {}; expected 0 or more", *options.rtol);
    tolerance = scalar(*options.rtol, s.dtype());
  } else {
    const double epsilon = s.dtype() == DType::float32 ? std::numeric_limits<float>::epsilon()
                                                       : std::numeric_limits<double>::epsilon();
    const Tensor size = convert(larger(dim(a, -2), dim(a, -1)).tensor(), s.dtype());
    tolerance = with_number("Mul", size, epsilon);
  }
  const Tensor largest = run("Max", {s, int32_scalar(-1)}, {{"keep_dims", true}});
  return run("Greater", {s, run("Mul", {largest, tolerance})});
}

// The pseudo-inverse is the product of these two.
std::pair<Tensor, Tensor> pseudo_inverse_factors(const Tensor& a, const RankOptions& options) {
  const auto [u, s, vh] = svd(a, {.full_matrices = false});
  const Tensor infinity = scalar(std::numeric_limits<double>::infinity(), s.dtype());
  const Tensor scale =
      run("Reciprocal", {run("SelectV2", {significant(s, a, options), s, infinity})});
  return {run("Mul", {adjoint(vh), with_axis(convert(scale, a.dtype()), -2)}), adjoint(u)};
}

}  // namespace

Tensor inv(const Tensor& a) {
  return with_context("linalg::inv", [&] {
    require_decomposable_square(a);
    return run("MatrixInverse", {a});
  });
}

Tensor solve(const Tensor& a, const Tensor& b) {
  return with_context("linalg::solve", [&] {
    require_decomposable_square(a);
    return with_right_side(a, b, [&](const Tensor& right) {
      return run("MatrixSolve", {broadcast_batches(a, right), broadcast_batches(right, a)});
    });
  });
}

Tensor solve_triangular(const Tensor& a, const Tensor& b, const TriangularOptions& options) {
  return with_context("linalg::solve_triangular", [&] {
    require_decomposable_square(a);
    return with_right_side(a, b,
                           [&](const Tensor& right) { return substitute(a, right, options); });
  });
}

Tensor cholesky_solve(const Tensor& factor, const Tensor& b) {
  return with_context("linalg::cholesky_solve", [&] {
    require_decomposable_square(factor);
    return with_right_side(factor, b, [&](const Tensor& right) {
      return substitute(factor, substitute(factor, right, {}), {.adjoint = true});
    });
  });
}

Tensor lstsq(const Tensor& a, const Tensor& b, const RankOptions& options) {
  return with_context("linalg::lstsq", [&] {
    require_decomposable(a);
    return with_right_side(a, b, [&](const Tensor& right) {
      const auto [first, second] = pseudo_inverse_factors(a, options);
      return matmul(first, matmul(second, right));
    });
  });
}

Tensor pinv(const Tensor& a, const RankOptions& options) {
  return with_context("linalg::pinv", [&] {
    require_decomposable(a);
    const auto [first, second] = pseudo_inverse_factors(a, options);
    return matmul(first, second);
  });
}

Tensor matrix_rank(const Tensor& a, const RankOptions& options) {
  return with_context("linalg::matrix_rank", [&] {
    require_decomposable(a);
    const Tensor s = svdvals(a);
    return checked(count_nonzero(significant(s, a, options), {.axis = -1}), all(isfinite(s)),
                   "a matrix has a NaN or an infinity, or its singular values overflow");
  });
}

}  // namespace tenrill::linalg
