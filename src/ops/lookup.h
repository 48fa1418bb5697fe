#pragma once

#include "ops/common.h"

// Reading and writing at the indices in a tensor.
namespace tenrill::ops {

/// Integer indices as int64. Those too large for it stay out of range.
Tensor as_indices(const Tensor& given);
/// Indices into an axis of `size`, as int64 and counted from the front. Throws, naming the axis,
/// for one out of range. The kernels do not, if the result is empty or on a GPU.
Tensor in_range(const Tensor& given, const Dim& size, std::int64_t axis);

/// `x` with the op `TensorScatterUpdate` or `TensorScatterAdd` applied at the int64 `rows`, which
/// number the slices over its first `depth` axes. `updates` has one such slice for each.
Tensor scatter_rows(std::string_view op, const Tensor& x, std::size_t depth, const Tensor& rows,
                    const Tensor& updates);
/// The numbers of those slices, from an index tensor for each axis in `sizes`. Throws, naming the
/// axis by `names`, for an index out of range.
Tensor row_numbers(const std::vector<Tensor>& indices, std::span<const Dim> sizes,
                   const Ints& names);

}  // namespace tenrill::ops
