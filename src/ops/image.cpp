#include <tenrill/core/literal.h>
#include <tenrill/ops/image.h>
#include <tenrill/ops/reshape.h>

#include <algorithm>
#include <cmath>

#include "ops/along.h"

namespace tenrill::image {

using namespace ops;

namespace {

constexpr std::int64_t rows = -3;
constexpr std::int64_t columns = -2;

template <class Work>
Tensor of_images(const char* name, const Tensor& x, Work work) {
  return with_context(name, [&] {
    require(rank_of(x) == 3 || x.rank() == 4, x, "an image of rank 3, or a batch of rank 4");
    return work();
  });
}

void require_size(std::int64_t height, std::int64_t width) {
  if (height < 1 || width < 1) fail("got a size of {} by {}; expected 1 or more", height, width);
}

Tensor with_channels(const Tensor& x, std::int64_t count) {
  Dims sizes = dims(x);
  sizes.back() = agreed(sizes.back(), count,
                        fmt::format("got {}; expected a last axis of {}", describe(x), count));
  return with_dims(x, sizes);
}

Tensor recoloured(const char* op, const Tensor& x) {
  require(is_floating(x.dtype()), x, "floats from 0 to 1. Use convert_image_dtype.");
  return run(op, {with_channels(x, 3)});
}

int value_bits(DType dtype) {
  return static_cast<int>(8 * size_of(dtype)) - (is_unsigned(dtype) ? 0 : 1);
}

Tensor rescaled_integers(const Tensor& given, DType dtype) {
  const bool loses_sign = is_unsigned(dtype) && !is_unsigned(given.dtype());
  const Tensor x = loses_sign ? with_number("Maximum", given, 0) : given;
  const int shift = value_bits(dtype) - value_bits(x.dtype());
  const std::uint64_t scale = std::uint64_t{1} << std::abs(shift);
  if (shift < 0) return convert(with_number("FloorDiv", x, scale), dtype);
  return with_number("Mul", convert(x, dtype), scale);
}

Tensor quantized(const Tensor& given, DType dtype) {
  const Tensor x = size_of(given.dtype()) < 4 ? convert(given, DType::float32) : given;
  const double limit = std::ldexp(1, value_bits(dtype));
  // The largest float that casts: `limit - 1` itself can round up.
  const double top =
      std::min(limit - 1, limit - std::ldexp(limit, size_of(x.dtype()) == 4 ? -24 : -53));
  const Tensor scaled = with_number("Minimum", with_number("Mul", x, limit - 0.5), top);
  return convert(with_number("Maximum", scaled, is_unsigned(dtype) ? 0 : -limit), dtype);
}

Tensor resize_batch(const Tensor& x, Tensor size, const ResizeOptions& options) {
  const auto scales = [&](const Tensor& to) {
    const Tensor from = convert(dim_vector(Dims{dim(x, rows), dim(x, columns)}), DType::float32);
    return std::pair(run("RealDiv", {convert(to, DType::float32), from}), from);
  };
  if (options.preserve_aspect_ratio) {
    const auto [each, from] = scales(size);
    const Tensor scale = run("Min", {each, int32_scalar(0)});
    size = convert(run("Round", {run("Mul", {scale, from})}), DType::int32);
  }
  const auto filtered = [&](std::string_view kernel) {
    return run("ScaleAndTranslate", {x, size, scales(size).first, tensor({0.F, 0.F})},
               {{"kernel_type", kernel}, {"antialias", options.antialias}});
  };
  const auto sampled = [&](const char* op) {
    return run(op, {x, size}, {{"half_pixel_centers", true}});
  };
  const std::string& method = options.method;
  if (method == "bilinear")
    return options.antialias ? filtered("triangle") : sampled("ResizeBilinear");
  if (method == "bicubic")
    return options.antialias ? filtered("keyscubic") : sampled("ResizeBicubic");
  if (method == "nearest") return sampled("ResizeNearestNeighbor");
  if (method == "area") return run("ResizeArea", {x, size});
  for (const char* kernel : {"lanczos3", "lanczos5", "gaussian", "mitchellcubic"}) {
    if (method == kernel) return filtered(kernel);
  }
  fail(
      "got the method \"{}\"; expected bilinear, nearest, bicubic, area, lanczos3, lanczos5, "
      "gaussian or mitchellcubic",
      method);
}

}  // namespace

Tensor resize(const Tensor& images, std::int64_t height, std::int64_t width,
              const ResizeOptions& options) {
  return of_images("image::resize", images, [&] {
    require_size(height, width);
    const Tensor size = int32_vector(Ints{height, width});
    if (images.rank() == 4) return resize_batch(images, size, options);
    return without_axis(resize_batch(with_axis(images, 0), size, options), 0);
  });
}

Tensor convert_image_dtype(const Tensor& images, DType dtype) {
  return with_context("image::convert_image_dtype", [&] {
    const DType from = images.dtype();
    if (!(is_floating(from) || is_integer(from)) || !(is_floating(dtype) || is_integer(dtype))) {
      fail("cannot convert {} to {}; expected real numbers", describe(images), to_string(dtype));
    }
    if (from == dtype || (is_floating(from) && is_floating(dtype))) return convert(images, dtype);
    if (is_integer(dtype)) {
      return is_integer(from) ? rescaled_integers(images, dtype) : quantized(images, dtype);
    }
    const Tensor wide = convert(images, dtype == DType::float64 ? dtype : DType::float32);
    return convert(with_number("Mul", wide, 1 / (std::ldexp(1, value_bits(from)) - 1)), dtype);
  });
}

Tensor rgb_to_grayscale(const Tensor& images) {
  return of_images("image::rgb_to_grayscale", images, [&] {
    const Tensor rgb = convert_image_dtype(with_channels(images, 3), DType::float32);
    const Tensor parts = run("Mul", {rgb, tensor({0.2989F, 0.587F, 0.114F})});
    const Tensor grey = run("Sum", {parts, int32_scalar(-1)}, {{"keep_dims", true}});
    return convert_image_dtype(grey, images.dtype());
  });
}

Tensor grayscale_to_rgb(const Tensor& images) {
  return of_images("image::grayscale_to_rgb", images, [&] {
    return run("ConcatV2", {std::vector(3, with_channels(images, 1)), int32_scalar(-1)});
  });
}

Tensor rgb_to_hsv(const Tensor& images) {
  return of_images("image::rgb_to_hsv", images, [&] { return recoloured("RGBToHSV", images); });
}

Tensor hsv_to_rgb(const Tensor& images) {
  return of_images("image::hsv_to_rgb", images, [&] { return recoloured("HSVToRGB", images); });
}

Tensor flip_left_right(const Tensor& images) {
  return of_images("image::flip_left_right", images, [&] { return flip(images, {columns}); });
}

Tensor flip_up_down(const Tensor& images) {
  return of_images("image::flip_up_down", images, [&] { return flip(images, {rows}); });
}

Tensor rot90(const Tensor& images, std::int64_t k) {
  return of_images("image::rot90", images, [&] {
    const std::int64_t turns = (k % 4 + 4) % 4;
    if (turns % 2 == 0) return turns == 0 ? images : flip(images, {rows, columns});
    return swapped(flip(images, {turns == 1 ? columns : rows}), rows, columns);
  });
}

Tensor crop_to_bounding_box(const Tensor& images, std::int64_t top, std::int64_t left,
                            std::int64_t height, std::int64_t width) {
  return of_images("image::crop_to_bounding_box", images, [&] {
    require_size(height, width);
    const auto crop = [&](const Tensor& x, std::int64_t axis, std::int64_t start, const Dim& size) {
      const Dim room = smaller(start, dim(x, axis) - size - start);
      const std::string message = "the box does not fit in " + describe(images);
      return slice_along(x, axis, checked_order(start, 0, room, message), size);
    };
    return crop(crop(images, rows, top, height), columns, left, width);
  });
}

Tensor pad_to_bounding_box(const Tensor& images, std::int64_t top, std::int64_t left,
                           std::int64_t height, std::int64_t width) {
  return of_images("image::pad_to_bounding_box", images, [&] {
    const auto pad = [&](const Tensor& x, std::int64_t axis, std::int64_t start, const Dim& size) {
      const Dim after = size - start - dim(x, axis);
      const std::string message = describe(images) + " does not fit on the canvas";
      const Tensor padded =
          pad_along(x, axis, start, checked_order(after, 0, smaller(start, after), message));
      return slice_along(padded, axis, 0, size);  // tells a graph the size
    };
    return pad(pad(images, rows, top, height), columns, left, width);
  });
}

Tensor resize_with_crop_or_pad(const Tensor& images, std::int64_t height, std::int64_t width) {
  return of_images("image::resize_with_crop_or_pad", images, [&] {
    require_size(height, width);
    const auto centre = [](const Tensor& x, std::int64_t axis, const Dim& size) {
      const Dim lacking = larger(size - dim(x, axis), 0);
      const Tensor padded = pad_along(x, axis, lacking / 2, lacking - lacking / 2);
      return slice_along(padded, axis, larger(dim(x, axis) - size, 0) / 2, size);
    };
    return centre(centre(images, rows, height), columns, width);
  });
}

}  // namespace tenrill::image
