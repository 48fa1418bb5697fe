#include "serve/agreement.h"

#include <tenrill/base/small_float.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/fail.h"

namespace tenrill {
namespace {

template <class T>
std::string float_difference(const Tensor& given, const Tensor& expected, double tolerance) {
  const auto parts = [](const Tensor& tensor) {
    const View<const std::byte> bytes = tensor.bytes();
    return std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
  };
  const auto real = [](T part) {
    return static_cast<double>(static_cast<std::conditional_t<sizeof(T) == 2, float, T>>(part));
  };
  const std::span<const T> ours = parts(given);
  const std::span<const T> theirs = parts(expected);
  std::vector<double> sizes{0};
  for (const T part : theirs) {
    if (std::isfinite(real(part))) sizes.push_back(std::abs(real(part)));
  }
  const auto middle = sizes.begin() + (std::ssize(sizes) / 2);
  std::ranges::nth_element(sizes, middle);
  // Rounding leaves an error that follows the typical value, also in one that happens to be small.
  const double floor = std::max(std::min(std::ranges::max(sizes), 1.0), *middle / 10);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const double a = real(ours[i]);
    const double b = real(theirs[i]);
    const bool is_close = std::isfinite(b) ? std::abs(a - b) <= tolerance * (std::abs(b) + floor)
                                           : a == b || (std::isnan(a) && std::isnan(b));
    if (!is_close) return fmt::format("has {:.7g} for {:.7g}", a, b);
  }
  return "";
}

}  // namespace

std::string difference(const Tensor& given, const Tensor& expected, double tolerance) {
  constexpr double half_precision = 1e-2;
  if (given.dtype() != expected.dtype() || given.shape() != expected.shape()) {
    return fmt::format("is {} for {}", describe(given.dtype(), given.shape()),
                       describe(expected.dtype(), expected.shape()));
  }
  const double coarse = tolerance == 0 ? 0 : std::max(tolerance, half_precision);
  switch (given.dtype()) {
    case DType::float16:
      return float_difference<half>(given, expected, coarse);
    case DType::bfloat16:
      return float_difference<bfloat16>(given, expected, coarse);
    case DType::float32:
    case DType::complex64:
      return float_difference<float>(given, expected, tolerance);
    case DType::float64:
    case DType::complex128:
      return float_difference<double>(given, expected, tolerance);
    case DType::string:
      return std::ranges::equal(given.strings(), expected.strings()) ? "" : "has other text";
    default:
      if (size_of(given.dtype()) == 0) return "cannot be compared";
      return std::ranges::equal(given.bytes(), expected.bytes()) ? "" : "has other values";
  }
}

}  // namespace tenrill
