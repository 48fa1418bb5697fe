#include "nn/training/rows.h"

#include <tenrill/core/buffer.h>

#include <cstring>
#include <numeric>
#include <random>

#include "data/stage.h"
#include "ops/common.h"

namespace tenrill::nn {

// Not std::shuffle, whose order differs between standard libraries.
std::vector<std::int64_t> shuffled_rows(std::int64_t first, std::int64_t last,
                                        const data::Pass& pass) {
  std::vector<std::int64_t> rows(static_cast<std::size_t>(last - first));
  std::iota(rows.begin(), rows.end(), first);
  std::mt19937_64 engine(data::mix_seeds(static_cast<std::uint64_t>(pass.seed),
                                         static_cast<std::uint64_t>(pass.number)));
  for (std::size_t left = rows.size(); left > 1; --left)
    std::swap(rows[left - 1], rows[engine() % left]);
  return rows;
}

Tensor rows_of(const Tensor& x, std::span<const std::int64_t> rows) {
  if (x.dtype() == DType::string || x.size() == 0) {
    return ops::run("GatherV2", {x, ops::index_vector(rows), ops::index_scalar(0)});
  }
  ops::Ints sizes(x.shape().begin(), x.shape().end());
  const View<const std::byte> from = x.bytes();
  const std::size_t width = from.size() / static_cast<std::size_t>(sizes.front());
  sizes.front() = std::ssize(rows);
  ByteBuffer batch(x.dtype(), sizes, Fill::none);
  // Rows lie far apart. Asked for together, their pages are found side by side.
  for (const std::int64_t row : rows) {
    __builtin_prefetch(from.data() + (static_cast<std::size_t>(row) * width));
    __builtin_prefetch(from.data() + (static_cast<std::size_t>(row + 1) * width) - 1);
  }
  std::byte* to = batch.span().data();
  for (const std::int64_t row : rows) {
    std::memcpy(to, from.data() + (static_cast<std::size_t>(row) * width), width);
    to += width;
  }
  return std::move(batch).freeze();
}

}  // namespace tenrill::nn
