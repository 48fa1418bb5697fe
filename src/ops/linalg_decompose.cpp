#include <tenrill/ops/linalg.h>
#include <tenrill/ops/math.h>

#include <limits>

#include "ops/along.h"
#include "ops/matrices.h"

namespace tenrill::linalg {

using namespace ops;

namespace {

// An identity matrix for each of `a`, as large as its `axis`.
Tensor identities(const Tensor& a, std::int64_t axis) {
  Dims sizes = dims(a);
  sizes.pop_back();
  sizes.back() = dim(a, axis);
  return run("MatrixDiag", {run("Fill", {dim_vector(sizes), scalar(1, a.dtype())})});
}

// The kernels leave the square factor of an empty matrix unwritten; it is an identity.
Tensor square_factor(const Tensor& factor, const Tensor& a, std::int64_t axis) {
  const Dim other = dim(a, axis == -1 ? -2 : -1);
  if (other.known()) return other.is(0) ? identities(a, axis) : factor;
  return run("SelectV2", {with_number("Equal", other.tensor(), 0), identities(a, axis), factor});
}

// Here and below, the kernels give real results in the dtype of their input.
Eig hermitian_eigen(const Tensor& a, bool vectors) {
  require_decomposable_square(a);
  const auto outputs = dispatch("SelfAdjointEigV2", {a}, {{"compute_v", vectors}});
  return {real(outputs[0]), outputs[1]};
}

Eig general_eigen(const Tensor& a, bool vectors) {
  require_decomposable_square(a);
  const bool single = real_dtype(a.dtype()) == DType::float32;
  const auto outputs =
      dispatch("Eig", {a},
               {{"compute_v", vectors}, {"Tout", single ? DType::complex64 : DType::complex128}});
  return {outputs[0], outputs[1]};
}

// Older kernels take a matrix with a NaN for a singular one.
Tensor nan_where_any(const Tensor& a, const Tensor& result) {
  const Tensor has_nan = run("Any", {run("NotEqual", {a, a}), index_vector(Ints{-2, -1})});
  return run("SelectV2",
             {has_nan, scalar(std::numeric_limits<double>::quiet_NaN(), result.dtype()), result});
}

}  // namespace

Tensor det(const Tensor& a) {
  return with_context("linalg::det", [&] {
    require_decomposable_square(a);
    return nan_where_any(a, run("MatrixDeterminant", {a}));
  });
}

Slogdet slogdet(const Tensor& a) {
  return with_context("linalg::slogdet", [&] {
    require_decomposable_square(a);
    const auto outputs = dispatch("LogMatrixDeterminant", {a});
    return Slogdet{nan_where_any(a, outputs[0]), nan_where_any(a, real(outputs[1]))};
  });
}

Tensor cholesky(const Tensor& a) {
  return with_context("linalg::cholesky", [&] {
    require_decomposable_square(a);
    return run("Cholesky", {a});
  });
}

Qr qr(const Tensor& a, const QrOptions& options) {
  return with_context("linalg::qr", [&] {
    require_decomposable(a);
    const auto outputs = dispatch("Qr", {a}, {{"full_matrices", options.full_matrices}});
    return Qr{outputs[0], outputs[1]};
  });
}

Svd svd(const Tensor& a, const SvdOptions& options) {
  return with_context("linalg::svd", [&] {
    require_decomposable(a);
    auto outputs = dispatch("Svd", {a}, {{"full_matrices", options.full_matrices}});
    if (options.full_matrices) {
      outputs[1] = square_factor(outputs[1], a, -2);
      outputs[2] = square_factor(outputs[2], a, -1);
    }
    return Svd{outputs[1], real(outputs[0]), adjoint(outputs[2])};
  });
}

Tensor svdvals(const Tensor& a) {
  return with_context("linalg::svdvals", [&] {
    require_decomposable(a);
    return real(run("Svd", {a}, {{"compute_uv", false}}));
  });
}

Eig eigh(const Tensor& a) {
  return with_context("linalg::eigh", [&] { return hermitian_eigen(a, true); });
}

Tensor eigvalsh(const Tensor& a) {
  return with_context("linalg::eigvalsh", [&] { return hermitian_eigen(a, false).eigenvalues; });
}

Eig eig(const Tensor& a) {
  return with_context("linalg::eig", [&] { return general_eigen(a, true); });
}

Tensor eigvals(const Tensor& a) {
  return with_context("linalg::eigvals", [&] { return general_eigen(a, false).eigenvalues; });
}

}  // namespace tenrill::linalg
