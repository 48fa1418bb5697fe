#pragma once

#include <tenrill/data/iterator.h>

#include <span>

namespace tenrill::nn {

/// The numbers from `first` up to `last`, in the order that the pass decides.
std::vector<std::int64_t> shuffled_rows(std::int64_t first, std::int64_t last,
                                        const data::Pass& pass);

/// Those rows of a tensor, which must be in range. Unlike an op, it starts no thread.
Tensor rows_of(const Tensor& x, std::span<const std::int64_t> rows);

}  // namespace tenrill::nn
