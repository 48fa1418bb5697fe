#pragma once

/// @file
/// Images, as in `tf.image`: [height, width, channels], or a batch with one more axis in front.

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>

#include <cstdint>
#include <string>

namespace tenrill::image {

/// Options of the decoders.
struct DecodeOptions {
  /// 1 for grey, 3 for RGB, 4 for RGBA, or 0 for what the file has.
  std::int64_t channels = 0;
  /// uint8, uint16, or a floating-point dtype for values from 0 to 1.
  DType dtype = DType::uint8;
};

/// Options of `encode_png`.
struct PngOptions {
  std::int64_t compression = -1;  ///< From 0 to 9, or -1 for zlib's default.
};

/// Options of `encode_jpeg`.
struct JpegOptions {
  std::int64_t quality = 95;        ///< From 0 to 100.
  bool progressive = false;         ///< Make a file that loads from coarse to fine.
  bool chroma_downsampling = true;  ///< Store colour at half the resolution.
};

/// Options of `resize`.
struct ResizeOptions {
  /// "bilinear", "nearest", "bicubic", "area", "lanczos3", "lanczos5", "gaussian" or
  /// "mitchellcubic".
  std::string method = "bilinear";
  bool preserve_aspect_ratio = false;  ///< Take the size as a box to fit the image into.
  bool antialias = false;              ///< Filter when shrinking, as Pillow does.
};

/// The pixels of a PNG, JPEG, BMP or GIF file, whose bytes are a scalar string. The result always
/// has rank 3: of an animation, it is the first frame.
TENRILL_API Tensor decode_image(const Tensor& contents, const DecodeOptions& options = {});
/// The pixels of a PNG file.
TENRILL_API Tensor decode_png(const Tensor& contents, const DecodeOptions& options = {});
/// The pixels of a JPEG file.
TENRILL_API Tensor decode_jpeg(const Tensor& contents, const DecodeOptions& options = {});
/// The pixels of a BMP file. One that is compressed, or has a palette of colours, is refused.
TENRILL_API Tensor decode_bmp(const Tensor& contents, const DecodeOptions& options = {});
/// Every frame of a GIF file, as uint8[frames, height, width, 3].
TENRILL_API Tensor decode_gif(const Tensor& contents);

/// The bytes of a PNG file, from one uint8 or uint16 image of 1 to 4 channels.
TENRILL_API Tensor encode_png(const Tensor& image, const PngOptions& options = {});
/// The bytes of a JPEG file, from one uint8 image of 1 or 3 channels.
TENRILL_API Tensor encode_jpeg(const Tensor& image, const JpegOptions& options = {});

/// Images at another size. Values keep their range, and become float32 unless the method is
/// "nearest".
TENRILL_API Tensor resize(const Tensor& images, std::int64_t height, std::int64_t width,
                          const ResizeOptions& options = {});

/// Images in another dtype, rescaled: floats run from 0 to 1, and integers up to their largest
/// value. Floats outside the range saturate.
TENRILL_API Tensor convert_image_dtype(const Tensor& images, DType dtype);

/// The luminance of RGB images, as one channel.
TENRILL_API Tensor rgb_to_grayscale(const Tensor& images);
/// Images of one channel, with it repeated three times.
TENRILL_API Tensor grayscale_to_rgb(const Tensor& images);
/// Hue, saturation and value from floating-point RGB, all from 0 to 1.
TENRILL_API Tensor rgb_to_hsv(const Tensor& images);
/// The inverse of `rgb_to_hsv`.
TENRILL_API Tensor hsv_to_rgb(const Tensor& images);

/// Images mirrored along their width.
TENRILL_API Tensor flip_left_right(const Tensor& images);
/// Images mirrored along their height.
TENRILL_API Tensor flip_up_down(const Tensor& images);
/// Images turned counter-clockwise by `k` quarter turns.
TENRILL_API Tensor rot90(const Tensor& images, std::int64_t k = 1);

/// The part of each image inside a box, which must fit in it.
TENRILL_API Tensor crop_to_bounding_box(const Tensor& images, std::int64_t top, std::int64_t left,
                                        std::int64_t height, std::int64_t width);
/// Each image at `top` and `left` on a canvas of zeros, in which it must fit.
TENRILL_API Tensor pad_to_bounding_box(const Tensor& images, std::int64_t top, std::int64_t left,
                                       std::int64_t height, std::int64_t width);
/// Images cropped, or padded with zeros, to a size about their centre.
TENRILL_API Tensor resize_with_crop_or_pad(const Tensor& images, std::int64_t height,
                                           std::int64_t width);

}  // namespace tenrill::image
