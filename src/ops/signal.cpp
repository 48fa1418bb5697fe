#include <tenrill/core/buffer.h>
#include <tenrill/ops/fft.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/signal.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ops/along.h"
#include "ops/elementwise.h"

namespace tenrill::signal {

using namespace ops;

namespace {

void require_length(const char* name, std::int64_t value) {
  if (value < 1 || !std::in_range<std::int32_t>(value)) {
    fail("got {} for {}; expected 1 or more, within int32", value, name);
  }
}

// Tables are worked out in double precision, and rounded once.
Tensor table(Buffer<double> values, DType dtype) {
  if (!is_floating(dtype))
    fail("got the dtype {}; expected a floating-point one", to_string(dtype));
  return convert(std::move(values).freeze(), dtype);
}

Tensor raised_cosine(std::int64_t length, double level, const WindowOptions& options) {
  require_length("length", length);
  const std::int64_t period = options.periodic && length % 2 == 0 ? length : length - 1;
  Buffer<double> values({length}, Fill::none);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double turn = period == 0 ? 0.5 : static_cast<double>(i) / static_cast<double>(period);
    values[i] = level - (1 - level) * std::cos(2 * std::numbers::pi * turn);
  }
  return table(std::move(values), options.dtype);
}

Tensor windowed(const Tensor& frames, const Tensor& window, std::int64_t length) {
  if (!window.defined())
    return run("Mul", {frames, hann_window(length, {.dtype = frames.dtype()})});
  const std::string message = fmt::format("got the window {}; expected {}", describe(window),
                                          tenrill::describe(frames.dtype(), {length}));
  if (window.dtype() != frames.dtype() || rank_of(window) != 1) fail("{}", message);
  return run("Mul", {frames, with_dims(window, Dims{agreed(dim(window, 0), length, message)})});
}

std::int64_t transform_length(std::optional<std::int64_t> given, std::int64_t frame_length) {
  require_length("frame_length", frame_length);
  if (given) require_length("fft_length", *given);
  return given.value_or(std::bit_ceil(static_cast<std::uint64_t>(frame_length)));
}

double to_mel(double hertz) { return 1127 * std::log1p(hertz / 700); }

}  // namespace

Tensor frame(const Tensor& x, std::int64_t frame_length, std::int64_t frame_step,
             const FrameOptions& options) {
  return with_context("signal::frame", [&] {
    require_length("frame_length", frame_length);
    require_length("frame_step", frame_step);
    const std::int64_t axis = normalize_axis(options.axis, rank_of(x));
    const auto with_time_as = [sizes = dims(x), axis](const Tensor& y, Dim outer, Dim inner) {
      Dims result = sizes;
      result[static_cast<std::size_t>(axis)] = std::move(inner);
      result.insert(result.begin() + axis, std::move(outer));
      return with_dims(y, result);
    };
    const Dim samples = dim(x, axis);
    const Dim count = options.pad_end ? ceil_div(samples, frame_step)
                                      : larger((samples - frame_length) / frame_step + 1, 0);
    const Dim used = larger((count - 1) * frame_step + frame_length, 0);
    const Tensor fill = options.pad_value == 0 ? Tensor() : scalar(options.pad_value, x.dtype());

    // Frames are gathered from the longest blocks that they all consist of.
    const std::int64_t block = std::gcd(frame_length, frame_step);
    const Tensor blocks = with_time_as(fit_along(x, axis, used, fill), used / block, block);
    const Tensor starts = with_number("Mul", with_axis(positions(0, count), 1), frame_step / block);
    const Tensor chosen = run("AddV2", {starts, positions(0, frame_length / block)});
    return with_time_as(gather_along(blocks, chosen, axis), count, frame_length);
  });
}

Tensor overlap_and_add(const Tensor& frames, std::int64_t frame_step) {
  return with_context("signal::overlap_and_add", [&] {
    require_length("frame_step", frame_step);
    require(rank_of(frames) >= 2, frames, "rank 2 or more");
    Dims sizes = dims(frames);
    const Dim length = sizes.back();
    sizes.pop_back();
    const Dim count = sizes.back();
    const Dim batch = product(std::span(sizes).first(sizes.size() - 1));
    sizes.back() = larger((count - 1) * frame_step + length, 0);

    // Piece i of every frame goes into row i. Read as rows that are one piece shorter, each row is
    // shifted one piece further than the last, and the columns are what overlaps.
    const Dim pieces = larger(ceil_div(length, frame_step), 1);
    const Dim row = count + pieces;
    Tensor x = with_dims(widened(frames), Dims{batch, count, length});
    x = pad_along(pad_along(x, 2, 0, pieces * frame_step - length), 1, 0, pieces);
    x = swapped(with_dims(x, Dims{batch, row, pieces, frame_step}), 1, 2);
    const Dim shorter = (row - 1) * frame_step;
    x = slice_along(with_dims(x, Dims{batch, pieces * row * frame_step}), 1, 0, pieces * shorter);
    x = run("Sum", {with_dims(x, Dims{batch, pieces, shorter}), int32_scalar(1)});
    return convert(with_dims(slice_along(x, 1, 0, sizes.back()), sizes), frames.dtype());
  });
}

Tensor hann_window(std::int64_t length, const WindowOptions& options) {
  return with_context("signal::hann_window", [&] { return raised_cosine(length, 0.5, options); });
}

Tensor hamming_window(std::int64_t length, const WindowOptions& options) {
  return with_context("signal::hamming_window",
                      [&] { return raised_cosine(length, 0.54, options); });
}

Tensor stft(const Tensor& x, std::int64_t frame_length, std::int64_t frame_step,
            const StftOptions& options) {
  return with_context("signal::stft", [&] {
    require(x.dtype() == DType::float32 || x.dtype() == DType::float64, x, "float32 or float64");
    const std::int64_t n = transform_length(options.fft_length, frame_length);
    const Tensor frames = frame(x, frame_length, frame_step, {.pad_end = options.pad_end});
    return fft::rfft(windowed(frames, options.window, frame_length), {.n = n});
  });
}

Tensor inverse_stft(const Tensor& spectra, std::int64_t frame_length, std::int64_t frame_step,
                    const InverseStftOptions& options) {
  return with_context("signal::inverse_stft", [&] {
    require(is_complex(spectra.dtype()) && rank_of(spectra) >= 2, spectra,
            "complex numbers, of rank 2 or more");
    const std::int64_t n = transform_length(options.fft_length, frame_length);
    const Tensor frames = fit_along(fft::irfft(spectra, {.n = n}), -1, frame_length);
    return overlap_and_add(windowed(frames, options.window, frame_length), frame_step);
  });
}

Tensor inverse_stft_window(const Tensor& forward_window, std::int64_t frame_step) {
  return with_context("signal::inverse_stft_window", [&] {
    require_length("frame_step", frame_step);
    require(is_floating(forward_window.dtype()) && rank_of(forward_window) == 1, forward_window,
            "a floating-point vector");
    const Dim length = dim(forward_window, 0);
    const Dim pieces = ceil_div(length, frame_step);
    const Tensor rows =
        with_dims(fit_along(forward_window, 0, pieces * frame_step), Dims{pieces, frame_step});
    const Tensor energy = run("Sum", {run("Square", {rows}), int32_scalar(0)});
    return slice_along(flatten(run("RealDiv", {rows, energy})), 0, 0, length);
  });
}

Tensor linear_to_mel_weight_matrix(const MelOptions& options) {
  return with_context("signal::linear_to_mel_weight_matrix", [&] {
    require_length("num_mel_bins", options.num_mel_bins);
    require_length("num_spectrogram_bins", options.num_spectrogram_bins);
    const double nyquist = options.sample_rate / 2;
    if (!(0 <= options.lower_edge_hertz && options.lower_edge_hertz < options.upper_edge_hertz &&
          options.upper_edge_hertz <= nyquist)) {
      fail("got edges of {} and {} Hz; expected them in order, from 0 to half the sample rate, {}",
           options.lower_edge_hertz, options.upper_edge_hertz, nyquist);
    }
    const auto rows = static_cast<std::size_t>(options.num_spectrogram_bins);
    const auto bands = static_cast<std::size_t>(options.num_mel_bins);
    const double lowest = to_mel(options.lower_edge_hertz);
    const double width =
        (to_mel(options.upper_edge_hertz) - lowest) / static_cast<double>(bands + 1);
    Buffer<double> weights({rows, bands});
    for (std::size_t row = 1; row < rows; ++row) {  // the constant term has no weight
      const double mel = to_mel(nyquist * static_cast<double>(row) / static_cast<double>(rows - 1));
      for (std::size_t band = 0; band < bands; ++band) {
        const double from_centre = (mel - lowest) / width - static_cast<double>(band + 1);
        weights[row * bands + band] = std::max(0.0, 1 - std::abs(from_centre));
      }
    }
    return table(std::move(weights), options.dtype);
  });
}

}  // namespace tenrill::signal
