#pragma once

#include "ops/common.h"

// TensorFlow reads only the size and the depth from a BMP file's header, and guesses the rest.
namespace tenrill::ops {

/// Runs `DecodeImage` or `DecodeBmp` on a file of any format. A BMP file whose colours it would get
/// wrong is an error. `dtype` is that of the op's output.
Tensor run_bmp_decoder(std::string_view op, const Tensor& contents, const Attributes& attributes,
                       DType dtype);

}  // namespace tenrill::ops
