#include <tenrill/core/literal.h>
#include <tenrill/ops/fft.h>

#include <numeric>

#include "ops/along.h"

namespace tenrill::fft {

using namespace ops;

namespace {

enum class Kind : std::uint8_t { forward, inverse, real_forward, real_inverse };

bool is_inverse(Kind kind) { return kind == Kind::inverse || kind == Kind::real_inverse; }

// The power of the length to scale by. The kernels are scaled as "backward".
double scale_exponent(const std::string& norm, Kind kind) {
  if (norm != "backward" && norm != "ortho" && norm != "forward") {
    fail("got the norm \"{}\"; expected \"backward\", \"ortho\" or \"forward\"", norm);
  }
  const double exponent = norm == "backward" ? 0 : norm == "ortho" ? 0.5 : 1;
  return is_inverse(kind) ? exponent : -exponent;
}

DType complex_dtype(const Tensor& x) {
  const DType part = real_dtype(x.dtype());
  require(is_floating(part) || is_integer(part) || part == DType::boolean, x, "numbers");
  return is_floating(part) && part != DType::float64 ? DType::complex64 : DType::complex128;
}

Tensor along_last(const Tensor& x, Kind kind, const Dim& n) {
  const DType complex = complex_dtype(x);
  const DType real = real_dtype(complex);
  const auto length = [&] { return convert(dim_vector(Dims{n}), DType::int32); };
  if (kind == Kind::real_forward) {
    require(!is_complex(x.dtype()), x, "real numbers");
    return run("RFFT", {fit_along(convert(x, real), -1, n), length()}, {{"Tcomplex", complex}});
  }
  const Tensor input = is_complex(x.dtype()) ? x : convert(convert(x, real), complex);
  if (kind == Kind::real_inverse) {
    return run("IRFFT", {fit_along(input, -1, n / 2 + 1), length()}, {{"Treal", real}});
  }
  return run(kind == Kind::forward ? "FFT" : "IFFT", {fit_along(input, -1, n)});
}

Tensor along(const Tensor& x, Kind kind, const FftOptions& options) {
  const double exponent = scale_exponent(options.norm, kind);
  const Dim size = dim(x, options.axis);
  Dim n = options.n ? Dim(*options.n) : kind == Kind::real_inverse ? (size - 1) * 2 : size;
  n = checked_order(n, 1, n, "the signal's length must be 1 or more");
  if (n.value() > INT32_MAX) fail("got a length of {}; expected at most {}", n.value(), INT32_MAX);
  Tensor result = along_last(swapped(x, options.axis, -1), kind, n);
  if (exponent != 0) {
    const Tensor scale = with_number("Pow", convert(n.tensor(), DType::float64), exponent);
    result = run("Mul", {result, convert(scale, result.dtype())});
  }
  return swapped(result, options.axis, -1);
}

Ints last_axes(std::int64_t count) {
  Ints axes(static_cast<std::size_t>(count));
  std::iota(axes.begin(), axes.end(), -count);
  return axes;
}

Tensor along_each(Tensor x, Kind kind, const FftnOptions& options, std::int64_t usual_count) {
  Ints axes = options.axes;
  if (axes.empty()) axes = last_axes(usual_count);
  if (axes.empty()) fail("got {}; expected rank 1 or more", describe(x));
  if (!options.s.empty() && options.s.size() != axes.size()) {
    fail("got {} lengths for {} axes", options.s.size(), axes.size());
  }
  // The real transform is along the last of the axes: first on the way in, and last on the way out.
  for (std::size_t step = 0; step < axes.size(); ++step) {
    const std::size_t i = is_inverse(kind) ? step : axes.size() - 1 - step;
    const Kind complex_kind = is_inverse(kind) ? Kind::inverse : Kind::forward;
    FftOptions one = {.axis = axes[i], .norm = options.norm};
    if (!options.s.empty()) one.n = options.s[i];
    x = along(x, i + 1 == axes.size() ? kind : complex_kind, one);
  }
  return x;
}

Tensor transform_1(const char* name, Kind kind, const Tensor& x, const FftOptions& options) {
  return with_context(name, [&] { return along(x, kind, options); });
}

Tensor transform_2(const char* name, Kind kind, const Tensor& x, const FftnOptions& options) {
  return with_context(name, [&] { return along_each(x, kind, options, 2); });
}

Tensor transform_n(const char* name, Kind kind, const Tensor& x, const FftnOptions& options) {
  return with_context(name, [&] {
    return along_each(x, kind, options, options.s.empty() ? rank_of(x) : std::ssize(options.s));
  });
}

Tensor shift_spectrum(const Tensor& x, const ShiftOptions& options, std::int64_t direction) {
  const std::int64_t rank = rank_of(x);
  const Ints axes = normalize_axes(options.axes.empty() ? last_axes(rank) : options.axes, rank);
  if (axes.empty()) return x;
  Dims shifts;
  for (const std::int64_t axis : axes) shifts.push_back(dim(x, axis) / 2 * direction);
  return run("Roll", {x, dim_vector(shifts), index_vector(axes)});
}

// Of `n` samples, the first `count` frequencies; those from `negative` on are below zero.
Tensor frequencies(std::int64_t n, std::int64_t count, std::int64_t negative,
                   const FrequencyOptions& options) {
  if (n < 1) fail("got {} samples; expected 1 or more", n);
  if (options.d == 0) fail("the time between samples must not be 0");
  if (!is_floating(options.dtype)) {
    fail("got the dtype {}; expected a floating-point one", to_string(options.dtype));
  }
  Buffer<double> values({count}, Fill::none);
  const double step = 1 / (static_cast<double>(n) * options.d);
  for (std::int64_t i = 0; i < count; ++i) {
    values[static_cast<std::size_t>(i)] = static_cast<double>(i < negative ? i : i - n) * step;
  }
  return convert(std::move(values).freeze(), options.dtype);
}

}  // namespace

Tensor fft(const Tensor& x, const FftOptions& options) {
  return transform_1("fft::fft", Kind::forward, x, options);
}

Tensor ifft(const Tensor& x, const FftOptions& options) {
  return transform_1("fft::ifft", Kind::inverse, x, options);
}

Tensor rfft(const Tensor& x, const FftOptions& options) {
  return transform_1("fft::rfft", Kind::real_forward, x, options);
}

Tensor irfft(const Tensor& x, const FftOptions& options) {
  return transform_1("fft::irfft", Kind::real_inverse, x, options);
}

Tensor fft2(const Tensor& x, const FftnOptions& options) {
  return transform_2("fft::fft2", Kind::forward, x, options);
}

Tensor ifft2(const Tensor& x, const FftnOptions& options) {
  return transform_2("fft::ifft2", Kind::inverse, x, options);
}

Tensor rfft2(const Tensor& x, const FftnOptions& options) {
  return transform_2("fft::rfft2", Kind::real_forward, x, options);
}

Tensor irfft2(const Tensor& x, const FftnOptions& options) {
  return transform_2("fft::irfft2", Kind::real_inverse, x, options);
}

Tensor fftn(const Tensor& x, const FftnOptions& options) {
  return transform_n("fft::fftn", Kind::forward, x, options);
}

Tensor ifftn(const Tensor& x, const FftnOptions& options) {
  return transform_n("fft::ifftn", Kind::inverse, x, options);
}

Tensor rfftn(const Tensor& x, const FftnOptions& options) {
  return transform_n("fft::rfftn", Kind::real_forward, x, options);
}

Tensor irfftn(const Tensor& x, const FftnOptions& options) {
  return transform_n("fft::irfftn", Kind::real_inverse, x, options);
}

Tensor fftshift(const Tensor& x, const ShiftOptions& options) {
  return with_context("fft::fftshift", [&] { return shift_spectrum(x, options, 1); });
}

Tensor ifftshift(const Tensor& x, const ShiftOptions& options) {
  return with_context("fft::ifftshift", [&] { return shift_spectrum(x, options, -1); });
}

Tensor fftfreq(std::int64_t n, const FrequencyOptions& options) {
  return with_context("fft::fftfreq", [&] { return frequencies(n, n, n - n / 2, options); });
}

Tensor rfftfreq(std::int64_t n, const FrequencyOptions& options) {
  return with_context("fft::rfftfreq", [&] { return frequencies(n, n / 2 + 1, n, options); });
}

}  // namespace tenrill::fft
