#pragma once

#include <tenrill/core/tensor.h>

#include <filesystem>

#include "io/input_stream.h"

namespace tenrill::io {

/// Reads an IDX file, which can be gzipped: a dtype, a shape, and big-endian elements.
class IdxInput {
 public:
  explicit IdxInput(const std::filesystem::path& path);

  [[nodiscard]] DType dtype() const noexcept { return dtype_; }
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }

  /// The next elements, in that shape.
  Tensor read(const Shape& shape);
  /// Throws if there are more. This is also when gzip's checksum is seen.
  void require_end();

 private:
  InputStream stream_;
  DType dtype_;
  Shape shape_;
};

}  // namespace tenrill::io
