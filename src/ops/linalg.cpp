#include <tenrill/ops/creation.h>
#include <tenrill/ops/linalg.h>
#include <tenrill/ops/products.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "ops/products.h"

namespace tenrill::linalg {

using namespace ops;

namespace {

// `x` with its vectors on the last axis, each turned by `by` places.
Tensor turned(const Tensor& x, std::int64_t by) {
  const Tensor order = index_vector(Ints{by, (by + 1) % 3, (by + 2) % 3});
  return gather_along(x, order, rank_of(x) - 1);
}

Tensor vectors_last(const Tensor& x, std::int64_t axis) {
  const Tensor vectors = moveaxis(widened(multipliable(x)), axis, -1);
  Dims sizes = dims(vectors);
  sizes.back() =
      agreed(sizes.back(), 3, fmt::format("got {}; expected size 3 on axis {}", describe(x), axis));
  return with_dims(vectors, sizes);
}

}  // namespace

Tensor adjoint(const Tensor& a) {
  return with_context("linalg::adjoint", [&] {
    require_matrices(a);
    return swapped(is_complex(a.dtype()) ? run("Conj", {a}) : a, -2, -1);
  });
}

Tensor trace(const Tensor& a, const TraceOptions& options) {
  return with_context("linalg::trace",
                      [&] { return sum(diagonal(a, options.offset), {.axis = -1}); });
}

Tensor cross(const Tensor& a, const Tensor& b, const CrossOptions& options) {
  return with_context("linalg::cross", [&] {
    unify(a, b);
    const Tensor u = vectors_last(a, options.axis);
    const Tensor v = vectors_last(b, options.axis);
    const Tensor result = run("Sub", {run("Mul", {turned(u, 1), turned(v, 2)}),
                                      run("Mul", {turned(u, 2), turned(v, 1)})});
    return convert(moveaxis(result, -1, options.axis), a.dtype());
  });
}

Tensor matrix_power(const Tensor& a, std::int64_t n) {
  return with_context("linalg::matrix_power", [&] {
    require_square(a);
    Dims sizes = dims(a);
    sizes.back() = agreed(sizes.back(), dim(a, -2), "expected square matrices");
    if (n == 0) {
      sizes.erase(sizes.end() - 2);
      return run("MatrixDiag", {run("Fill", {dim_vector(sizes), scalar(1, a.dtype())})});
    }
    Tensor square = n < 0 ? inv(a) : with_dims(a, sizes);
    Tensor result;
    const auto bits = static_cast<std::uint64_t>(n);
    for (std::uint64_t left = n < 0 ? -bits : bits; left > 0; left /= 2) {
      if (left % 2 == 1) result = result.defined() ? matmul(result, square) : square;
      if (left > 1) square = matmul(square, square);
    }
    return result;
  });
}

}  // namespace tenrill::linalg
