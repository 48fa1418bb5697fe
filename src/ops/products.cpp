#include "ops/products.h"

#include <tenrill/ops/products.h>
#include <tenrill/ops/reshape.h>

#include <algorithm>

#include "capi/api.h"
#include "ops/along.h"

namespace tenrill {

using namespace ops;

Tensor ops::multipliable(const Tensor& x) {
  const DType dtype = x.dtype();
  if (is_floating(dtype) || is_complex(dtype)) return x;
  require(is_integer(dtype), x, "numbers");
  return convert(x, size_of(dtype) == 8 ? DType::int64 : DType::int32);
}

namespace {

void require_one_dtype(const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype()) unify(a, b);  // throws, in the words that arithmetic uses
}

// Older kernels keep the running total in float16 too.
bool adds_up_badly(DType dtype) {
  if (dtype != DType::float16) return false;
  const std::string& version = capi::api().version;
  return version.starts_with("2.15.") || version.starts_with("2.16.") ||
         version.starts_with("2.17.");
}

// Of operands of rank 2 or more.
Tensor multiply_matrices(const Tensor& a, const Tensor& b, const MatmulOptions& options = {}) {
  const bool plain = a.rank() == 2 && b.rank() == 2;
  Attributes attributes;
  const auto operand = [&](const Tensor& x, bool transpose, const char* attribute) {
    if (transpose) attributes.emplace(attribute, true);
    // The batched kernel can only transpose and conjugate at once.
    return transpose && !plain && is_complex(x.dtype()) ? run("Conj", {x})
           : adds_up_badly(x.dtype())                   ? convert(x, DType::float32)
                                                        : multipliable(x);
  };
  const Tensor left = operand(a, options.transpose_a, plain ? "transpose_a" : "adj_x");
  const Tensor right = operand(b, options.transpose_b, plain ? "transpose_b" : "adj_y");
  return convert(run(plain ? "MatMul" : "BatchMatMulV2", {left, right}, attributes), a.dtype());
}

// The axes that are not summed over, and their sizes.
std::pair<Ints, Dims> free_axes(const Tensor& x, const Ints& summed) {
  std::pair<Ints, Dims> result;
  for (std::int64_t axis = 0; axis < rank_of(x); ++axis) {
    if (std::ranges::count(summed, axis) > 0) continue;
    result.first.push_back(axis);
    result.second.push_back(dim(x, axis));
  }
  return result;
}

Tensor contract(const Tensor& a, const Tensor& b, const Ints& given_a, const Ints& given_b) {
  require_one_dtype(a, b);
  if (given_a.size() != given_b.size()) {
    fail("got {} axes of a and {} of b; expected as many of each", given_a.size(), given_b.size());
  }
  const Ints axes_a = normalize_axes(given_a, rank_of(a));
  Ints axes_b = normalize_axes(given_b, rank_of(b));
  Dim summed = 1;
  for (std::size_t i = 0; i < axes_a.size(); ++i) {
    summed = summed * agreed(dim(a, axes_a[i]), dim(b, axes_b[i]),
                             fmt::format("axis {} of {} and axis {} of {} differ in size",
                                         axes_a[i], describe(a), axes_b[i], describe(b)));
  }
  auto [order_a, sizes] = free_axes(a, axes_a);
  const auto [free_b, sizes_b] = free_axes(b, axes_b);
  order_a.insert(order_a.end(), axes_a.begin(), axes_a.end());
  axes_b.insert(axes_b.end(), free_b.begin(), free_b.end());
  const Tensor left = with_dims(permuted(a, order_a), Dims{product(sizes), summed});
  const Tensor right = with_dims(permuted(b, axes_b), Dims{summed, product(sizes_b)});
  sizes.insert(sizes.end(), sizes_b.begin(), sizes_b.end());
  return with_dims(multiply_matrices(left, right), sizes);
}

}  // namespace

Tensor matmul(const Tensor& a, const Tensor& b, const MatmulOptions& options) {
  return with_context("matmul", [&] {
    require_one_dtype(a, b);
    const auto is_vector = [](const Tensor& x, bool transposed) {
      require(rank_of(x) > (transposed ? 1 : 0), x,
              transposed ? "rank 2 or more, to transpose" : "rank 1 or more");
      return x.rank() == 1;
    };
    const bool row = is_vector(a, options.transpose_a);
    const bool column = is_vector(b, options.transpose_b);
    const std::int64_t columns = a.shape()[options.transpose_a ? -2 : -1];
    const std::int64_t rows = b.shape()[column || options.transpose_b ? -1 : -2];
    if (columns != rows && columns != Shape::unknown && rows != Shape::unknown) {
      fail("{} has {} columns, but {} has {} rows", describe(a), columns, describe(b), rows);
    }
    Tensor result =
        multiply_matrices(row ? with_axis(a, 0) : a, column ? with_axis(b, 1) : b, options);
    if (row) result = without_axis(result, -2);
    return column ? without_axis(result, -1) : result;
  });
}

Tensor dot(const Tensor& a, const Tensor& b) {
  return with_context("dot", [&] {
    if (rank_of(a) == 0 || rank_of(b) == 0) return contract(a, b, {}, {});
    return contract(a, b, {-1}, {b.rank() == 1 ? -1 : -2});
  });
}

Tensor vdot(const Tensor& a, const Tensor& b) {
  return with_context("vdot", [&] {
    return contract(flatten(is_complex(a.dtype()) ? run("Conj", {a}) : a), flatten(b), {0}, {0});
  });
}

Tensor inner(const Tensor& a, const Tensor& b) {
  return with_context("inner", [&] {
    const Ints axes = rank_of(a) == 0 || rank_of(b) == 0 ? Ints{} : Ints{-1};
    return contract(a, b, axes, axes);
  });
}

Tensor outer(const Tensor& a, const Tensor& b) {
  return with_context("outer", [&] { return contract(flatten(a), flatten(b), {}, {}); });
}

Tensor kron(const Tensor& a, const Tensor& b) {
  return with_context("kron", [&] {
    const std::int64_t rank = std::max(rank_of(a), rank_of(b));
    const auto at_full_rank = [&](const Tensor& x) {
      Dims sizes = dims(x);
      sizes.insert(sizes.begin(), static_cast<std::size_t>(rank) - x.rank(), 1);
      return with_dims(x, sizes);
    };
    const Tensor products = contract(at_full_rank(a), at_full_rank(b), {}, {});
    Ints interleaved;
    Dims sizes;
    for (std::int64_t axis = 0; axis < rank; ++axis) {
      interleaved.insert(interleaved.end(), {axis, rank + axis});
      sizes.push_back(dim(products, axis) * dim(products, rank + axis));
    }
    return with_dims(permuted(products, interleaved), sizes);
  });
}

Tensor tensordot(const Tensor& a, const Tensor& b, std::int64_t axes) {
  return with_context("tensordot", [&] {
    if (axes < 0 || axes > std::min(rank_of(a), rank_of(b))) {
      fail("cannot sum over {} axes of {} and {}", axes, describe(a), describe(b));
    }
    Ints last;
    Ints first;
    for (std::int64_t axis = 0; axis < axes; ++axis) {
      last.push_back(axis - axes);
      first.push_back(axis);
    }
    return contract(a, b, last, first);
  });
}

Tensor tensordot(const Tensor& a, const Tensor& b, const Ints& axes_a, const Ints& axes_b) {
  return with_context("tensordot", [&] { return contract(a, b, axes_a, axes_b); });
}

}  // namespace tenrill
