#include <tenrill/ops/creation.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reshape.h>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor zero_of(DType dtype) {
  return dtype == DType::string ? scalar("", dtype) : scalar(0, dtype);
}

Tensor filled(const Sizes& shape, const Tensor& value) {
  if (value.shape() != Shape{}) return broadcast_to(value, shape);
  return run("Fill",
             {shape.tensor().defined() ? size_vector(shape) : dim_vector(resolve(shape)), value});
}

// An explicit dtype converts a tensor, but a number must fit it.
Tensor in_dtype(const Value& value, std::optional<DType> dtype) {
  if (dtype && !value.is_number()) return cast(value.to_tensor(), *dtype);
  return value.to_tensor(dtype.value_or(value.dtype()));
}

Tensor bound(const Value& value, DType dtype, unsigned kinds) {
  const Tensor own = value.to_tensor();
  require(of_kind(own, kinds).shape().is_compatible_with({}), own, "a scalar");
  return in_dtype(value, dtype);
}

// For each element of a matrix, which diagonal it is on.
Tensor diagonals(const Dim& rows, const Dim& columns) {
  return positions(0, columns) - expand_dims(positions(0, rows), 1);
}

Tensor diagonals(std::int64_t rows, const EyeOptions& options) {
  const Dims sizes = resolve(Sizes{rows, options.columns.value_or(rows)});
  return diagonals(sizes[0], sizes[1]);
}

Tensor diagonals(const Tensor& x) {
  require(rank_of(x) >= 2, x, "rank 2 or more");
  return diagonals(dim(x, -2), dim(x, -1));
}

// The values of `linspace` before they are rounded, and the dtype to round them to.
std::pair<Tensor, DType> spaced(const Value& start, const Value& stop, std::int64_t count,
                                const LinspaceOptions& options) {
  if (count < 0) fail("the count is {}; expected 0 or more", count);
  const DType own = common_dtype({&start, &stop});
  const DType work = is_complex(own) ? DType::complex128 : DType::float64;
  const Tensor first = bound(start, work, kind::numbers);
  const Tensor last = bound(stop, work, kind::numbers);
  const std::int64_t steps = std::max<std::int64_t>(options.endpoint ? count - 1 : count, 1);
  const Tensor index = positions(0, count);
  const Tensor values = convert(index, work) * ((last - first) / steps) + first;
  return {choose(index == steps, last, values),
          options.dtype.value_or(is_integer(own) ? work : own)};
}

}  // namespace

Tensor zeros(const Sizes& shape, DType dtype) {
  return with_context("zeros", [&] { return filled(shape, zero_of(dtype)); });
}

Tensor ones(const Sizes& shape, DType dtype) {
  return with_context("ones", [&] { return filled(shape, scalar(1, dtype)); });
}

Tensor full(const Sizes& shape, const Value& value, std::optional<DType> dtype) {
  return with_context("full", [&] { return filled(shape, in_dtype(value, dtype)); });
}

Tensor fill(const Sizes& shape, const Value& value, std::optional<DType> dtype) {
  return full(shape, value, dtype);
}

Tensor zeros_like(const Tensor& x, std::optional<DType> dtype) {
  return zeros(shape_vector(x), dtype.value_or(x.dtype()));
}

Tensor ones_like(const Tensor& x, std::optional<DType> dtype) {
  return ones(shape_vector(x), dtype.value_or(x.dtype()));
}

Tensor full_like(const Tensor& x, const Value& value, std::optional<DType> dtype) {
  return full(shape_vector(x), value, dtype.value_or(x.dtype()));
}

// The defaults 0 and 1 are bools, so that the other numbers decide the dtype.
Tensor arange(const Value& stop, std::optional<DType> dtype) {
  return arange(false, stop, true, dtype);
}

Tensor arange(const Value& start, const Value& stop, std::optional<DType> dtype) {
  return arange(start, stop, true, dtype);
}

Tensor arange(const Value& start, const Value& stop, const Value& step,
              std::optional<DType> dtype) {
  return with_context("arange", [&] {
    const DType own = common_dtype({&start, &stop, &step});
    const DType result = dtype.value_or(own);
    const DType work = is_integer(own) || is_integer(result) ? DType::int64
                       : own == DType::float32               ? own
                                                             : DType::float64;
    const Tensor first = bound(start, work, kind::ordered);
    const Tensor last = bound(stop, work, kind::ordered);
    const Tensor delta = bound(step, work, kind::ordered);
    // The kernel refuses a range that is empty because it leads the other way.
    const Tensor limit = choose(delta > 0, maximum(first, last), minimum(first, last));
    const Tensor range = run("Range", {first, limit, delta});
    if (work != DType::int64 || size_of(own) < 8) return cast(range, result);
    // The kernel's count would wrap.
    const Tensor reach = abs(inexact(limit) - inexact(first)) + abs(inexact(delta));
    return cast(checked(range, reach < 0x1p63, "the range and a step span more than int64"),
                result);
  });
}

Tensor linspace(const Value& start, const Value& stop, std::int64_t count,
                const LinspaceOptions& options) {
  return with_context("linspace", [&] {
    const auto [values, dtype] = spaced(start, stop, count, options);
    return cast(is_integer(dtype) ? floor(values) : values, dtype);
  });
}

Tensor logspace(const Value& start, const Value& stop, std::int64_t count,
                const LinspaceOptions& options) {
  return with_context("logspace", [&] {
    const auto [values, dtype] = spaced(start, stop, count, options);
    return cast(pow(10, values), dtype);
  });
}

Tensor eye(std::int64_t rows, const EyeOptions& options) {
  return with_context("eye",
                      [&] { return cast(diagonals(rows, options) == options.k, options.dtype); });
}

Tensor eye(std::int64_t rows, DType dtype) { return eye(rows, {.dtype = dtype}); }

Tensor tri(std::int64_t rows, const EyeOptions& options) {
  return with_context("tri",
                      [&] { return cast(diagonals(rows, options) <= options.k, options.dtype); });
}

Tensor tril(const Tensor& x, std::int64_t k) {
  return with_context("tril", [&] { return choose(diagonals(x) <= k, x, zero_of(x.dtype())); });
}

Tensor triu(const Tensor& x, std::int64_t k) {
  return with_context("triu", [&] { return choose(diagonals(x) >= k, x, zero_of(x.dtype())); });
}

Tensor diag(const Tensor& x, std::int64_t k) {
  return with_context("diag", [&] {
    require(rank_of(x) == 1 || rank_of(x) == 2, x, "a vector or a matrix");
    if (x.rank() == 2) return diagonal(x, k);
    const Dim above = larger(k, 0);
    const Dim below = larger(Dim(0) - k, 0);
    // Each column gets the element that it would have on the diagonal.
    const Tensor widths = with_dims(dim_vector(Dims{above, below}), Dims{1, 2});
    const Tensor row = run("PadV2", {x, widths, zero_of(x.dtype())});
    const Dim side = dim(x, 0) + above + below;
    return choose(diagonals(side, side) == k, row, zero_of(x.dtype()));
  });
}

Tensor diagonal(const Tensor& x, std::int64_t k) {
  return with_context("diagonal", [&] {
    require(rank_of(x) >= 2, x, "rank 2 or more");
    Dims sizes = dims(x);
    const Dim rows = sizes[sizes.size() - 2];
    const Dim columns = sizes.back();
    const Dim top = smaller(larger(Dim(0) - k, 0), rows);
    const Dim left = smaller(larger(k, 0), columns);
    const Tensor steps = positions(0, smaller(rows - top, columns - left));
    sizes.pop_back();
    sizes.back() = rows * columns;
    const Tensor flat = steps * (columns + 1).tensor() + (top * columns + left).tensor();
    return gather_along(with_dims(x, sizes), flat, rank_of(x) - 2);
  });
}

std::vector<Tensor> meshgrid(const std::vector<Tensor>& vectors, const MeshgridOptions& options) {
  return with_context("meshgrid", [&] {
    const bool swap = !options.matrix_indexing && vectors.size() > 1;
    const auto axis_of = [&](std::size_t i) { return swap && i < 2 ? 1 - i : i; };
    Dims grid(vectors.size(), 1);
    for (std::size_t i = 0; i < vectors.size(); ++i) grid[axis_of(i)] = product(dims(vectors[i]));
    std::vector<Tensor> result;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      Dims line(vectors.size(), 1);
      line[axis_of(i)] = grid[axis_of(i)];
      result.push_back(broadcast(with_dims(vectors[i], line), grid));
    }
    return result;
  });
}

Tensor one_hot(const Tensor& indices, std::int64_t depth, const OneHotOptions& options) {
  return unary("one_hot", indices, kind::integers, [&](const Tensor& x) {
    if (depth < 0) fail("the depth is {}; expected 0 or more", depth);
    const std::int64_t axis =
        options.axis == -1 ? -1 : normalize_axis(options.axis, rank_of(x) + 1);
    return run("OneHot",
               {convert(x, DType::int64), int32_scalar(depth), scalar(1, options.dtype),
                scalar(0, options.dtype)},
               {{"axis", axis}});
  });
}

Tensor cast(const Tensor& x, DType dtype) {
  return with_context("cast", [&] {
    if (x.dtype() == dtype) return x;
    if (x.dtype() == DType::string || dtype == DType::string) {
      fail("{} cannot become {}: use strings::to_number or strings::as_string", describe(x),
           to_string(dtype));
    }
    if (!is_complex(x.dtype()) || is_complex(dtype)) return convert(x, dtype);
    return dtype == DType::boolean ? truth(x) : convert(real(x), dtype);
  });
}

Tensor astype(const Tensor& x, DType dtype) { return cast(x, dtype); }

Tensor stop_gradient(const Tensor& x) { return run("StopGradient", {x}); }

}  // namespace tenrill
