#include "ops/lookup.h"

#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>

#include "ops/along.h"
#include "ops/elementwise.h"

namespace tenrill::ops {
namespace {

// Of eager indices, the first that is not `inside`, as it was given.
std::string first_outside(const Tensor& given, const Tensor& inside) {
  const Tensor index = gather_along(flatten(given), argmin(inside), 0);
  if (index.dtype() == DType::uint64) return std::to_string(index.item<std::uint64_t>());
  return std::to_string(convert(index, DType::int64).item<std::int64_t>());
}

}  // namespace

Tensor as_indices(const Tensor& given) {
  require(is_integer(given.dtype()), given, "integer indices");
  return convert(given.dtype() == DType::uint64 ? minimum(given, INT64_MAX) : given, DType::int64);
}

Tensor in_range(const Tensor& given, const Dim& size, std::int64_t axis) {
  const Tensor limit = size.tensor();
  Tensor indices = as_indices(given);
  if (!is_unsigned(given.dtype())) indices = choose(indices < 0, indices + limit, indices);
  const Tensor inside = logical_and(indices >= 0, indices < limit);
  const Tensor ok = all(inside);
  std::string problem = fmt::format("is out of range for axis {}", axis);
  if (size.known()) problem += fmt::format(" with size {}", size.value());
  try {
    return checked(indices, ok, "an index " + problem);
  } catch (const Error&) {
    if (ok.is_symbolic() || ok.item<bool>()) throw;
    fail("index {} {}", first_outside(given, inside), problem);
  }
}

Tensor row_numbers(const std::vector<Tensor>& indices, std::span<const Dim> sizes,
                   const Ints& names) {
  Tensor rows = in_range(indices[0], sizes[0], names[0]);
  for (std::size_t i = 1; i < indices.size(); ++i) {
    rows = rows * sizes[i].tensor() + in_range(indices[i], sizes[i], names[i]);
  }
  return rows;
}

Tensor scatter_rows(std::string_view op, const Tensor& x, std::size_t depth, const Tensor& rows,
                    const Tensor& updates) {
  const Dims sizes = dims(x);
  const Dim width = product(std::span(sizes).subspan(depth));
  // The kernels refuse indices into empty slices.
  const Dim count = product(dims(rows)) * smaller(width, 1);
  const Tensor table = with_dims(x, Dims{product(std::span(sizes).first(depth)), width});
  const Tensor column = with_dims(cut(flatten(rows), 0, 0, count), Dims{count, 1});
  return with_dims(run(op, {table, column, with_dims(updates, Dims{count, width})}), sizes);
}

}  // namespace tenrill::ops
