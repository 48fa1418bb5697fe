#include "ops/bmp.h"

#include <tenrill/core/index.h>
#include <tenrill/core/literal.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/strings.h>

#include <limits>

#include "ops/along.h"

namespace tenrill::ops {
namespace {

// The 32-bit words that follow "BM".
constexpr std::int32_t pixels_offset_word = 2;
constexpr std::int32_t info_size_word = 3;  // the palette follows the info that starts here
constexpr std::int32_t height_word = 5;
constexpr std::int32_t planes_and_depth_word = 6;
constexpr std::int32_t compression_word = 7;
constexpr std::int32_t first_mask_word = 13;

constexpr std::int32_t longest_info_words = 31;
constexpr std::int32_t byte_values = 256;

// A part of a string, which is empty if it starts past the end.
Tensor bytes_from(const Tensor& contents, const Tensor& start,
                  std::int32_t count = std::numeric_limits<std::int32_t>::max()) {
  return run("Substr", {contents, minimum(start, strings::length(contents)), int32_scalar(count)});
}

// The header and the palette. They are all zeros for another format, and so pass every check.
Tensor bmp_words(const Tensor& contents) {
  constexpr std::int32_t size = 4 * (info_size_word + longest_info_words + byte_values);
  const Tensor head = where(strings::substr(contents, 0, 2) == "BM",
                            bytes_from(contents, int32_scalar(2), size), "");
  return ensure_shape(
      run("DecodePaddedRaw", {head, int32_scalar(size)}, {{"out_type", DType::int32}}), {size / 4});
}

// An 8-bit pixel is taken for a shade of grey, whatever the palette says.
Tensor has_no_colour_palette(const Tensor& words) {
  const Tensor shades = arange(byte_values, DType::int32);
  const Tensor places =
      shades + info_size_word + clip(words(info_size_word) >> 2, 0, longest_info_words);
  const Tensor is_past_palette = 4 * places + 2 >= words(pixels_offset_word);
  const Tensor is_shade = (gather_along(words, places, 0) & 0xFFFFFF) == shades * 0x010101;
  return ((words(planes_and_depth_word) >> 16) != 8) | all(is_shade | is_past_palette);
}

Tensor has_plain_pixels(const Tensor& words) {
  constexpr std::int32_t with_masks = 3;
  const Tensor compression = words(compression_word);
  const Tensor masks = slice_along(words, 0, first_mask_word, 3);
  return (compression == 0) |
         ((compression == with_masks) & all(masks == tensor({0xFF0000, 0xFF00, 0xFF})));
}

Tensor with_height(const Tensor& contents, const Tensor& height) {
  constexpr std::int32_t start = 2 + 4 * height_word;
  std::vector<std::string> each_byte(byte_values);
  for (std::size_t i = 0; i < each_byte.size(); ++i) each_byte[i] = static_cast<char>(i);
  const Tensor digits = (height >> tensor({0, 8, 16, 24})) & 0xFF;
  return strings::join({strings::substr(contents, 0, start),
                        strings::reduce_join(gather_along(tensor(each_byte), digits, 0)),
                        bytes_from(contents, int32_scalar(start + 4))});
}

}  // namespace

Tensor run_bmp_decoder(std::string_view op, const Tensor& contents, const Attributes& attributes,
                       DType dtype) {
  // What follows takes longer than decoding a small picture, and changes nothing for other formats.
  if (!contents.is_symbolic() && !contents.strings()[0].starts_with("BM"))
    return run(op, {contents}, attributes);

  const Tensor given = ensure_shape(contents, {});
  const Tensor words = bmp_words(given);
  Tensor start = checked(int32_scalar(0), has_plain_pixels(words),
                         "a BMP file that is compressed, or has its own order of channels, is not "
                         "supported. Save it as PNG");
  start = checked(start, has_no_colour_palette(words),
                  "a BMP file with a palette is not supported, unless that is the 256 greys in "
                  "order. Save it as PNG");
  const Tensor file = bytes_from(given, start);
  if (dtype == DType::uint8) return run(op, {file}, attributes);

  // A negative height means that the top row comes first. The kernel crashes on it with these
  // dtypes, so it gets the file as an upside-down picture.
  const Tensor height = words(height_word);
  const Tensor is_top_down = height < 0;
  const Tensor pixels = run(op, {where(is_top_down, with_height(file, -height), file)}, attributes);
  const Tensor zero = int32_vector(Ints{0});
  const Tensor step = where(is_top_down, int32_vector(Ints{-1}), 1);
  return ensure_shape(
      run("StridedSlice", {pixels, zero, zero, step}, {{"begin_mask", 1}, {"end_mask", 1}}),
      pixels.shape());
}

}  // namespace tenrill::ops
