#include <tenrill/core/dispatch.h>
#include <tenrill/core/literal.h>
#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/fft.h>
#include <tenrill/ops/linalg.h>
#include <tenrill/ops/products.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include "ops/cases.h"
#include "support/support.h"

namespace {

namespace fft = tr::fft;
namespace linalg = tr::linalg;
using cases::Call;
using cases::Results;

tr::Tensor diagonal(const tr::Tensor& values, tr::DType dtype) {
  return tr::dispatch("MatrixDiag", {tr::cast(values, dtype)})[0];
}

// Decompositions are compared through what is unique in them.
Results slogdet(const Call& c) {
  const auto [sign, logarithm] = linalg::slogdet(c[0]);
  return {sign, logarithm};
}

Results qr(const Call& c) {
  const auto [q, r] = linalg::qr(c[0]);
  return {tr::matmul(q, r), tr::abs(r)};
}

Results full_qr(const Call& c) {
  const auto [q, r] = linalg::qr(c[0], {.full_matrices = true});
  return {tr::matmul(q, r), tr::matmul(q, linalg::adjoint(q))};
}

Results svd(const Call& c) {
  const auto [u, s, vh] = linalg::svd(c[0], {.full_matrices = false});
  return {tr::matmul(tr::matmul(u, diagonal(s, u.dtype())), vh), s, tr::abs(u), tr::abs(vh)};
}

Results full_svd(const Call& c) {
  const auto [u, s, vh] = linalg::svd(c[0]);
  return {tr::shape(u), tr::shape(s), tr::shape(vh)};
}

Results eigh(const Call& c) {
  const auto [w, v] = linalg::eigh(c[0]);
  return {w, tr::abs(v)};
}

Results eig(const Call& c) {
  const auto [w, v] = linalg::eig(c[0]);
  return tr::matmul(tr::matmul(v, diagonal(w, w.dtype())), linalg::inv(v));
}

linalg::RankOptions cut_off(const Call& c) {
  if (!c.has("rtol")) return {};
  return {.rtol = c.number("rtol")};
}

fft::ShiftOptions shifted(const Call& c) {
  if (!c.has("axes")) return {};
  return {.axes = c.integers("axes")};
}

fft::FftOptions one_axis(const Call& c) {
  return {.n = c.optional_integer("n"), .axis = c.integer("axis"), .norm = c.text("norm")};
}

fft::FftnOptions many_axes(const Call& c) {
  if (!c.has("s")) return {};
  return {.s = c.integers("s"), .axes = c.integers("axes")};
}

#define UNARY(f) ENTRY(#f, tr::f(c[0]))
#define BINARY(f) ENTRY(#f, tr::f(c[0], c[1]))
#define TRANSFORMS(f)                                                       \
  ENTRY(#f, f(c[0], one_axis(c))), ENTRY(#f "2", f##2(c[0], many_axes(c))), \
      ENTRY(#f "n", f##n(c[0], many_axes(c)))

const std::vector<cases::Entry> table{
    ENTRY("matmul",
          tr::matmul(c[0], c[1],
                     {.transpose_a = c.flag("transpose"), .transpose_b = c.flag("transpose_b")})),
    BINARY(dot),
    BINARY(vdot),
    BINARY(inner),
    BINARY(outer),
    BINARY(kron),
    ENTRY("tensordot", tr::tensordot(c[0], c[1], c.integers("a"), c.integers("b"))),
    ENTRY("tensordot/count", tr::tensordot(c[0], c[1])),
    ENTRY("einsum", tr::einsum(c.text("equation"), c.inputs)),
    UNARY(linalg::adjoint),
    ENTRY("linalg::cross",
          linalg::cross(c[0], c[1], {.axis = c.optional_integer("axis").value_or(-1)})),
    UNARY(linalg::inv),
    UNARY(linalg::det),
    UNARY(linalg::cholesky),
    UNARY(linalg::eigvalsh),
    UNARY(linalg::svdvals),
    ENTRY("linalg::pinv", linalg::pinv(c[0], cut_off(c))),
    ENTRY("linalg::matrix_rank", linalg::matrix_rank(c[0], cut_off(c))),
    BINARY(linalg::solve),
    BINARY(linalg::cholesky_solve),
    ENTRY("linalg::lstsq", linalg::lstsq(c[0], c[1], cut_off(c))),
    ENTRY("linalg::solve_triangular/adjoint",
          linalg::solve_triangular(c[0], c[1], {.adjoint = true})),
    ENTRY("linalg::solve_triangular", linalg::solve_triangular(c[0], c[1], {.lower = false})),
    ENTRY("linalg::trace", linalg::trace(c[0], {.offset = c.integer("k")})),
    ENTRY("linalg::matrix_power", linalg::matrix_power(c[0], c.integer("n"))),
    ENTRY("linalg::norm/all", linalg::norm(c[0])),
    ENTRY("linalg::norm", linalg::norm(c[0], {.ord = c.number("ord"),
                                              .axis = c.integers("axis"),
                                              .keepdims = c.flag("keepdims")})),
    ENTRY("linalg::eigvals", tr::sort(tr::abs(linalg::eigvals(c[0])))),
    {"linalg::slogdet", slogdet},
    {"linalg::qr", qr},
    {"linalg::qr/full", full_qr},
    {"linalg::svd", svd},
    {"linalg::svd/full", full_svd},
    {"linalg::eigh", eigh},
    {"linalg::eig", eig},
    TRANSFORMS(fft::fft),
    TRANSFORMS(fft::ifft),
    TRANSFORMS(fft::rfft),
    TRANSFORMS(fft::irfft),
    ENTRY("fft::fftshift", fft::fftshift(c[0], shifted(c))),
    ENTRY("fft::ifftshift", fft::ifftshift(c[0], shifted(c))),
    ENTRY("fft::fftfreq", fft::fftfreq(c.integer("n"), {.d = 0.1})),
    ENTRY("fft::rfftfreq", fft::rfftfreq(c.integer("n"), {.d = 0.1})),
};

TEST(Numeric, AgreesWithNumPy) {
  cases::check("numeric", {"products.h", "linalg.h", "fft.h"}, table);
}

TEST(Misuse, NeverCrashes) { cases::misuse("numeric", table); }

}  // namespace
