#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/linalg.h>

#include <algorithm>
#include <cmath>

#include "ops/along.h"
#include "ops/layout.h"

namespace tenrill::linalg {

using namespace ops;

namespace {

// Every reduction here keeps its axes, so that the numbers of the others stay valid.
Tensor reduced(const char* op, const Tensor& x, const Ints& axes) {
  return run(op, {x, index_vector(axes)}, {{"keep_dims", true}});
}

// The largest of values that are not negative, or the smallest if `sign` is negative.
Tensor extreme_magnitude(const Tensor& x, const Ints& axes, double sign) {
  if (sign < 0) return reduced("Min", nonempty(x, axes), axes);
  return with_number("Maximum", reduced("Max", x, axes), 0);
}

Tensor vector_norm(const Tensor& x, const Ints& axes, double ord) {
  const Tensor sizes = abs(x);
  if (std::isinf(ord)) return extreme_magnitude(sizes, axes, ord);
  if (ord == 0)
    return reduced("Sum", convert(with_number("NotEqual", sizes, 0), sizes.dtype()), axes);
  if (ord == 1) return reduced("Sum", sizes, axes);
  if (ord == 2) return run("Sqrt", {reduced("Sum", run("Square", {sizes}), axes)});
  return with_number("Pow", reduced("Sum", with_number("Pow", sizes, ord), axes), 1 / ord);
}

Tensor matrix_norm(const Tensor& x, const Ints& axes, double ord) {
  if (std::isinf(ord) || std::abs(ord) == 1) {
    return extreme_magnitude(reduced("Sum", abs(x), {axes[std::isinf(ord) ? 1 : 0]}), axes, ord);
  }
  if (std::abs(ord) != 2) {
    fail("got an ord of {}; for matrices, expected 1, 2 or infinity, or their negatives", ord);
  }
  Ints order;
  Dims kept = dims(x);
  for (std::int64_t axis = 0; axis < rank_of(x); ++axis) {
    if (std::ranges::count(axes, axis) == 0) order.push_back(axis);
  }
  for (const std::int64_t axis : axes) {
    order.push_back(axis);
    kept[static_cast<std::size_t>(axis)] = 1;
  }
  return with_dims(extreme_magnitude(svdvals(permuted(x, order)), {rank_of(x) - 2}, ord), kept);
}

}  // namespace

Tensor norm(const Tensor& x, const NormOptions& options) {
  return with_context("linalg::norm", [&] {
    const DType dtype = x.dtype();
    require(is_integer(dtype) || is_floating(dtype) || is_complex(dtype), x, "numbers");
    const Ints axes = resolve(options.axis, rank_of(x));
    if ((options.ord || !options.axis.is_all()) && axes.size() != 1 && axes.size() != 2) {
      fail("got {} axes of {}; expected one for vectors or two for matrices", axes.size(),
           describe(x));
    }
    // The squares of 16-bit floats overflow early.
    const DType result_dtype = is_integer(dtype) ? DType::float64 : real_dtype(dtype);
    const Tensor wide = is_complex(dtype)
                            ? x
                            : convert(x, size_of(result_dtype) < 4 ? DType::float32 : result_dtype);
    Tensor result = options.ord && axes.size() == 2
                        ? matrix_norm(wide, axes, *options.ord)
                        : vector_norm(wide, axes, options.ord.value_or(2));
    if (!options.keepdims) result = run("Squeeze", {result}, {{"squeeze_dims", axes}});
    return convert(result, result_dtype);
  });
}

}  // namespace tenrill::linalg
