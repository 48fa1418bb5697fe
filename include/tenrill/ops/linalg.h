#pragma once

/// @file
/// Linear algebra, as in `numpy.linalg`. Matrices are the last two axes, and any before them are
/// batches. The solvers and decompositions take float32, float64, complex64 and complex128.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/ops/arguments.h>

#include <cstdint>
#include <optional>

namespace tenrill::linalg {

/// Options of `solve_triangular`.
struct TriangularOptions {
  bool lower = true;     ///< Which triangle of the matrix to read.
  bool adjoint = false;  ///< Solve with the matrix's conjugate transpose.
};

/// Options of `qr`.
struct QrOptions {
  bool full_matrices = false;  ///< Make `q` square, as NumPy's mode "complete" does.
};

/// Options of `svd`.
struct SvdOptions {
  bool full_matrices = true;  ///< Make `u` and `vh` square.
};

/// Options of `pinv`, `lstsq` and `matrix_rank`.
struct RankOptions {
  /// Singular values up to this fraction of the largest count as zero. By default, the dtype's
  /// epsilon times the larger of the matrix's sizes.
  std::optional<double> rtol = {};
};

/// Options of `norm`.
struct NormOptions {
  /// Of vectors, any power, 0 for the count of non-zeros, or an infinity. Of matrices, 1, 2 or
  /// infinity, or their negatives. By default, the root of the sum of squares.
  std::optional<double> ord = {};
  /// One axis for norms of vectors, or two for norms of matrices. All by default.
  Axes axis = {};
  Flag keepdims = false;  ///< Keep those axes, with size 1.
};

/// Options of `trace`.
struct TraceOptions {
  std::int64_t offset = 0;  ///< How far above the main diagonal to sum.
};

/// Options of `cross`.
struct CrossOptions {
  std::int64_t axis = -1;  ///< The axis of size 3, in both operands and in the result.
};

/// A determinant as `sign * exp(logabsdet)`.
struct Slogdet {
  Tensor sign;       ///< Of magnitude 1, or 0 for a singular matrix.
  Tensor logabsdet;  ///< Real.
};

/// A matrix as `matmul(q, r)`.
struct Qr {
  Tensor q;  ///< Has orthonormal columns.
  Tensor r;  ///< Upper triangular.
};

/// A matrix as the product of `u`, the diagonal matrix of `s`, and `vh`.
struct Svd {
  Tensor u;   ///< The left singular vectors, as columns.
  Tensor s;   ///< The singular values: real, and largest first.
  Tensor vh;  ///< The right singular vectors, as conjugated rows.
};

/// What `eig` and `eigh` give.
struct Eig {
  Tensor eigenvalues;   ///< One for each column of `eigenvectors`.
  Tensor eigenvectors;  ///< Columns of length 1.
};

/// The conjugate transpose of each matrix.
TENRILL_API Tensor adjoint(const Tensor& a);
/// The sum of each matrix's diagonal, in the dtype that `sum` gives.
TENRILL_API Tensor trace(const Tensor& a, const TraceOptions& options = {});
/// The cross product of vectors of size 3, which broadcast.
TENRILL_API Tensor cross(const Tensor& a, const Tensor& b, const CrossOptions& options = {});
/// The norm of vectors or matrices. It is real, and float64 for integers.
TENRILL_API Tensor norm(const Tensor& x, const NormOptions& options = {});
/// A square matrix multiplied by itself `n` times; for a negative `n`, its inverse.
TENRILL_API Tensor matrix_power(const Tensor& a, std::int64_t n);

/// The inverse. Throws if a matrix is exactly singular.
TENRILL_API Tensor inv(const Tensor& a);
/// The determinant.
TENRILL_API Tensor det(const Tensor& a);
/// The determinant in a form that does not overflow.
TENRILL_API Slogdet slogdet(const Tensor& a);

/// The `x` for which `matmul(a, x)` is `b`. `b` is one vector, or matrices; batches broadcast.
TENRILL_API Tensor solve(const Tensor& a, const Tensor& b);
/// As `solve`, for a triangular `a`.
TENRILL_API Tensor solve_triangular(const Tensor& a, const Tensor& b,
                                    const TriangularOptions& options = {});
/// As `solve`, given the `cholesky` factor of the matrix.
TENRILL_API Tensor cholesky_solve(const Tensor& factor, const Tensor& b);
/// The shortest `x` that brings `matmul(a, x)` nearest to `b`, for an `a` of any shape and rank.
TENRILL_API Tensor lstsq(const Tensor& a, const Tensor& b, const RankOptions& options = {});
/// The Moore-Penrose pseudo-inverse.
TENRILL_API Tensor pinv(const Tensor& a, const RankOptions& options = {});
/// The number of singular values that are not negligible, as int64. Throws if one is not finite.
TENRILL_API Tensor matrix_rank(const Tensor& a, const RankOptions& options = {});

/// The lower triangular `l` for which `matmul(l, adjoint(l))` is `a`. As in TensorFlow, a matrix
/// that is not positive definite gives NaNs.
TENRILL_API Tensor cholesky(const Tensor& a);
/// The QR decomposition.
TENRILL_API Qr qr(const Tensor& a, const QrOptions& options = {});
/// The singular value decomposition.
TENRILL_API Svd svd(const Tensor& a, const SvdOptions& options = {});
/// The singular values alone.
TENRILL_API Tensor svdvals(const Tensor& a);
/// The eigenvalues, real and ascending, and eigenvectors of a Hermitian matrix's lower triangle.
TENRILL_API Eig eigh(const Tensor& a);
/// The eigenvalues of `eigh` alone.
TENRILL_API Tensor eigvalsh(const Tensor& a);
/// The eigenvalues and eigenvectors of any square matrix: always complex, and in no set order.
TENRILL_API Eig eig(const Tensor& a);
/// The eigenvalues of `eig` alone.
TENRILL_API Tensor eigvals(const Tensor& a);

}  // namespace tenrill::linalg
