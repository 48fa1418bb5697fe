#pragma once

#include <tenrill/core/tensor.h>

#include <complex>
#include <cstddef>
#include <functional>
#include <string>

namespace tenrill::cli {

/// Holds every value of every dtype exactly, 64-bit integers included.
using Number = std::complex<long double>;

/// Numbers in row-major order, wherever they are kept.
struct NumberSource {
  Shape shape;
  std::function<Number(std::size_t)> value;
  std::function<std::string(std::size_t)> spelling;  ///< How messages show a value.
};

/// Whether a dtype holds only whole numbers. bool does.
bool holds_whole_numbers(DType dtype);

/// " at [1,2]" for a row-major position, and nothing for a scalar's.
std::string at_index(const Shape& shape, std::size_t position);

/// A tensor of the numbers. Floats are rounded. A number that would change in any other way is an
/// Error that gives it and its index.
Tensor make_tensor(const NumberSource& source, DType dtype);

/// `tensor` as another dtype, by the rules of `make_tensor`. Strings and numbers never convert.
Tensor convert(const Tensor& tensor, DType dtype);

}  // namespace tenrill::cli
