// Borrowing the memory of a DLPack producer.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/base/limits.h>
#include <tenrill/core/buffer.h>
#include <tenrill/core/dlpack.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>

#include "base/fail.h"
#include "base/gather.h"
#include "base/sizes.h"
#include "core/dlpack_dtype.h"

namespace tenrill {
namespace {

using Strides = std::span<const std::int64_t>;

void require_cpu(const DLDevice& device) {
  // A newer producer's device can be outside the range of this header's enum.
  std::uint32_t type = 0;
  static_assert(sizeof type == sizeof device.device_type);
  std::memcpy(&type, &device.device_type, sizeof type);
  if (type == kDLCPU) return;
  // In the order of DLPack's numbers.
  static constexpr auto names = std::to_array<std::string_view>(
      {"", "CPU", "CUDA", "CUDA host", "OpenCL", "", "", "Vulkan", "Metal", "VPI", "ROCm",
       "ROCm host", "extension", "CUDA managed", "oneAPI", "WebGPU", "Hexagon", "MAIA",
       "Trainium"});
  const bool known = type < names.size() && !names[type].empty();
  fail(ErrorCode::unimplemented,
       "the memory is on {} device {}; expected the CPU. Have its producer copy it there.",
       known ? std::string(names[type]) : fmt::format("type {}", type), device.device_id);
}

Shape shape_of(const DLTensor& source) {
  if (source.ndim < 0 || source.ndim > static_cast<int>(limits::max_rank)) {
    fail("ndim is {}; expected 0 to {}", source.ndim, limits::max_rank);
  }
  if (source.ndim > 0 && source.shape == nullptr) fail("the shape is a null pointer");
  return std::vector<std::int64_t>(source.shape, source.shape + source.ndim);
}

const std::byte* first_element(const DLTensor& source) {
  if (source.data == nullptr) fail("the data is a null pointer");
  if (source.byte_offset > std::numeric_limits<std::ptrdiff_t>::max()) {
    fail("byte_offset is {}, which no memory is large enough for", source.byte_offset);
  }
  return static_cast<const std::byte*>(source.data) + source.byte_offset;
}

// No step is ever taken along an axis of size 1, and producers put anything in its stride.
bool is_row_major(const Shape& shape, Strides strides) {
  std::int64_t expected = 1;
  for (std::size_t axis = strides.size(); axis-- > 0;) {
    const std::int64_t size = shape.dims()[axis];
    if (size != 1 && strides[axis] != expected) return false;
    expected *= size;
  }
  return true;
}

void require_addressable(DType dtype, const Shape& shape, Strides strides) {
  std::int64_t reach = 0;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    const auto bytes = (shape.dims()[axis] - 1) * static_cast<std::int64_t>(size_of(dtype));
    std::int64_t distance = 0;
    if (__builtin_mul_overflow(strides[axis], strides[axis] < 0 ? -bytes : bytes, &distance) ||
        __builtin_add_overflow(reach, distance, &reach)) {
      fail("strides [{}] reach further than any memory does", fmt::join(strides, ","));
    }
  }
}

Tensor copy_strided(DType dtype, const std::byte* first, const Shape& shape, Strides strides) {
  require_addressable(dtype, shape, strides);
  ByteBuffer buffer(dtype, shape, Fill::none);
  gather(first, shape, strides, size_of(dtype), buffer.span());
  return std::move(buffer).freeze();
}

Tensor share_dlpack(const DLTensor& source, std::shared_ptr<const void> owner,
                    const BorrowOptions& options) {
  require_cpu(source.device);
  const DType dtype = from_dlpack_dtype(source.dtype);
  const Shape shape = shape_of(source);
  const std::size_t size = checked_byte_size(dtype, shape);
  // Without elements, the address and the strides mean nothing.
  if (size == 0) return Tensor::borrow(dtype, {}, shape, std::move(owner));
  const std::byte* first = first_element(source);
  const Strides strides(source.strides, source.strides == nullptr ? 0 : shape.rank());
  if (is_row_major(shape, strides)) {
    return Tensor::borrow(dtype, {first, size}, shape, std::move(owner), options);
  }
  if (!options.allow_copy) {
    fail(
        "{} has the strides [{}], and tensors are row-major with no gaps. Make it contiguous, or "
        "pass {{.allow_copy = true}} to accept a copy.",
        describe(dtype, shape), fmt::join(strides, ","));
  }
  return copy_strided(dtype, first, shape, strides);
}

}  // namespace

Tensor from_dlpack(DLManagedTensor* managed, const BorrowOptions& options) {
  return with_context("from_dlpack", [&] {
    if (managed == nullptr) fail("the DLManagedTensor is a null pointer");
    // Made first, so that every way out calls the deleter. Failing to make it does too.
    std::shared_ptr<const void> owner(managed, [](DLManagedTensor* self) {
      if (self->deleter != nullptr) self->deleter(self);
    });
    return share_dlpack(managed->dl_tensor, std::move(owner), options);
  });
}

}  // namespace tenrill
