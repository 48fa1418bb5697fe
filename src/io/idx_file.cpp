#include "io/idx_file.h"

#include <tenrill/base/aligned_vector.h>

#include <algorithm>

#include "base/fail.h"
#include "base/sizes.h"

namespace tenrill::io {
namespace {

DType idx_dtype(std::string_view start) {
  if (start.size() >= 4 && start[0] == 0 && start[1] == 0) {
    switch (start[2]) {
      case 0x08:
        return DType::uint8;
      case 0x09:
        return DType::int8;
      case 0x0B:
        return DType::int16;
      case 0x0C:
        return DType::int32;
      case 0x0D:
        return DType::float32;
      case 0x0E:
        return DType::float64;
      default:
        break;
    }
  }
  fail(ErrorCode::data_loss, "it is not an IDX file, which starts with two zero bytes and a type");
}

}  // namespace

IdxInput::IdxInput(const std::filesystem::path& path) : stream_(path) {
  stream_.inflate_if_gzip();
  const std::string_view start = stream_.peek(4);
  dtype_ = idx_dtype(start);
  std::vector<std::int64_t> sizes(static_cast<unsigned char>(start[3]));
  stream_.skip(4);
  for (std::int64_t& size : sizes) {
    const std::string_view bytes = stream_.peek(4).substr(0, 4);
    if (bytes.size() < 4) fail(ErrorCode::data_loss, "the file is truncated in its header");
    for (const char byte : bytes) size = size << 8 | static_cast<unsigned char>(byte);
    stream_.skip(4);
  }
  shape_ = sizes;
  checked_byte_size(dtype_, shape_);
}

Tensor IdxInput::read(const Shape& shape) {
  AlignedVector<std::byte> bytes;
  if (!stream_.read_into(bytes, checked_byte_size(dtype_, shape))) {
    fail(ErrorCode::data_loss, "the file is truncated: its header promises {}",
         describe(dtype_, shape_));
  }
  if (const auto width = static_cast<std::ptrdiff_t>(size_of(dtype_)); width > 1) {
    for (auto at = bytes.begin(); at != bytes.end(); at += width) std::reverse(at, at + width);
  }
  return Tensor::adopt(dtype_, std::move(bytes), shape);
}

void IdxInput::require_end() {
  if (!stream_.peek().empty()) {
    fail(ErrorCode::data_loss, "the file goes on after the {} that its header promises",
         describe(dtype_, shape_));
  }
}

}  // namespace tenrill::io
