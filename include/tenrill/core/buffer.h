#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/element.h>
#include <tenrill/base/export.h>
#include <tenrill/base/shape.h>
#include <tenrill/core/tensor.h>
#include <tenrill/core/view.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace tenrill {

/// What a new buffer holds.
enum class Fill {
  zeros,  ///< Every element is zero.
  none,   ///< Whatever was there. Faster, for a caller that writes every element.
};

/// Aligned, writable memory of a run-time dtype, which becomes a Tensor with no copy. Move-only.
class TENRILL_API ByteBuffer {
 public:
  /// Allocates the elements. Throws for string, resource and variant, which are not plain bytes.
  ByteBuffer(DType dtype, const Shape& shape, Fill fill = Fill::zeros);

  /// Takes the memory of `other`, which is left with none.
  ByteBuffer(ByteBuffer&& other) noexcept;
  /// Frees this buffer's memory and takes that of `other`.
  ByteBuffer& operator=(ByteBuffer&& other) noexcept;
  ByteBuffer(const ByteBuffer&) = delete;
  ByteBuffer& operator=(const ByteBuffer&) = delete;
  /// Frees the memory, unless it was frozen.
  ~ByteBuffer() = default;

  /// The type of the elements.
  [[nodiscard]] DType dtype() const { return tensor_.dtype(); }
  /// The sizes of the dimensions.
  [[nodiscard]] const Shape& shape() const { return tensor_.shape(); }
  /// The memory; none once the buffer is frozen or moved from.
  [[nodiscard]] std::span<std::byte> span() noexcept { return bytes_; }
  /// The memory, to read.
  [[nodiscard]] std::span<const std::byte> span() const noexcept { return bytes_; }

  /// Hands the memory to an immutable Tensor. Do not write through an earlier span afterwards.
  [[nodiscard]] Tensor freeze() &&;

 private:
  friend class Tensor;
  explicit ByteBuffer(Tensor sole_owner);

  Tensor tensor_;
  std::span<std::byte> bytes_;
};

/// Aligned, writable elements in row-major order, which become a Tensor with no copy. Move-only.
template <Element T>
class Buffer {
 public:
  /// The element type.
  using value_type = T;

  /// Allocates the elements.
  explicit Buffer(const Shape& shape, Fill fill = Fill::zeros) : bytes_(dtype_of<T>, shape, fill) {}

  /// The sizes of the dimensions.
  [[nodiscard]] const Shape& shape() const { return bytes_.shape(); }
  /// The number of elements; 0 once the buffer is frozen or moved from.
  [[nodiscard]] std::size_t size() const noexcept { return bytes_.span().size() / sizeof(T); }
  /// The first element.
  [[nodiscard]] T* data() noexcept { return reinterpret_cast<T*>(bytes_.span().data()); }
  /// The first element, to read.
  [[nodiscard]] const T* data() const noexcept {
    return reinterpret_cast<const T*>(bytes_.span().data());
  }
  /// All elements.
  [[nodiscard]] std::span<T> span() noexcept { return {data(), size()}; }
  /// All elements, to read.
  [[nodiscard]] std::span<const T> span() const noexcept { return {data(), size()}; }
  /// The first element.
  [[nodiscard]] T* begin() noexcept { return data(); }
  /// One past the last element.
  [[nodiscard]] T* end() noexcept { return data() + size(); }

  /// The element at a row-major position. Unchecked, as for a span.
  T& operator[](std::size_t position) noexcept { return data()[position]; }

  /// The element at one index per axis. Throws if an index is out of range.
  template <std::integral... Index>
  T& operator()(Index... index) {
    return data()[detail::flat_index(shape(), {static_cast<std::int64_t>(index)...})];
  }

  /// Hands the memory to an immutable Tensor. Do not write through an earlier span afterwards.
  [[nodiscard]] Tensor freeze() && { return std::move(bytes_).freeze(); }

 private:
  friend class Tensor;
  Buffer(std::in_place_t /*tag*/, ByteBuffer bytes) : bytes_(std::move(bytes)) {}

  ByteBuffer bytes_;
};

/// @cond
template <Element T>
Buffer<T> Tensor::thaw() && {
  require_dtype(dtype_of<T>, "thaw");
  return Buffer<T>(std::in_place, std::move(*this).thaw_bytes());
}

template <Element T>
std::optional<Buffer<T>> Tensor::try_thaw() && {
  require_dtype(dtype_of<T>, "try_thaw");
  if (why_not_sole_owner() != nullptr) return std::nullopt;
  return std::move(*this).template thaw<T>();
}
/// @endcond

}  // namespace tenrill
