#include <tenrill/ops/audio.h>
#include <tenrill/ops/image.h>

#include "ops/bmp.h"
#include "ops/common.h"

// Images and sounds to and from the bytes of their files.
namespace tenrill {

using namespace ops;

namespace {

void require_encoded(const Tensor& x) {
  require(x.dtype() == DType::string && x.shape().is_compatible_with({}), x, "a scalar string");
}

Tensor decode(const char* name, std::string_view op, const Tensor& contents,
              const image::DecodeOptions& options) {
  return with_context(name, [&] {
    require_encoded(contents);
    const DType dtype = options.dtype;
    if (dtype != DType::uint8 && dtype != DType::uint16 && !is_floating(dtype)) {
      fail("got the dtype {}; expected uint8, uint16 or a floating-point one", to_string(dtype));
    }
    Attributes attributes = {{"channels", options.channels}};
    DType decoded = DType::uint8;
    if (op == "DecodePng") {
      decoded = dtype == DType::uint8 ? dtype : DType::uint16;
      attributes.emplace("dtype", decoded);
    } else if (op == "DecodeImage") {
      decoded = is_floating(dtype) ? DType::float32 : dtype;
      attributes.emplace("dtype", decoded);
      attributes.emplace("expand_animations", false);
    }
    const Tensor pixels = op == "DecodeImage" || op == "DecodeBmp"
                              ? run_bmp_decoder(op, contents, attributes, decoded)
                              : run(op, {contents}, attributes);
    return image::convert_image_dtype(pixels, dtype);
  });
}

// The encoders abort on an empty image.
Tensor encodable(const Tensor& x) {
  require(rank_of(x) == 3, x, "one image, of rank 3");
  Dims sizes = dims(x);
  sizes[0] = checked_order(sizes[0], 1, product(sizes), "the image is empty");
  return with_dims(x, sizes);
}

}  // namespace

Tensor image::decode_image(const Tensor& contents, const DecodeOptions& options) {
  return decode("image::decode_image", "DecodeImage", contents, options);
}

Tensor image::decode_png(const Tensor& contents, const DecodeOptions& options) {
  return decode("image::decode_png", "DecodePng", contents, options);
}

Tensor image::decode_jpeg(const Tensor& contents, const DecodeOptions& options) {
  return decode("image::decode_jpeg", "DecodeJpeg", contents, options);
}

Tensor image::decode_bmp(const Tensor& contents, const DecodeOptions& options) {
  return decode("image::decode_bmp", "DecodeBmp", contents, options);
}

Tensor image::decode_gif(const Tensor& contents) {
  return with_context("image::decode_gif", [&] {
    require_encoded(contents);
    return run("DecodeGif", {contents});
  });
}

Tensor image::encode_png(const Tensor& image, const PngOptions& options) {
  return with_context("image::encode_png", [&] {
    require(image.dtype() == DType::uint8 || image.dtype() == DType::uint16, image,
            "uint8 or uint16. Use convert_image_dtype.");
    return run("EncodePng", {encodable(image)}, {{"compression", options.compression}});
  });
}

Tensor image::encode_jpeg(const Tensor& image, const JpegOptions& options) {
  return with_context("image::encode_jpeg", [&] {
    require(image.dtype() == DType::uint8, image, "uint8. Use convert_image_dtype.");
    return run("EncodeJpeg", {encodable(image)},
               {{"quality", options.quality},
                {"progressive", options.progressive},
                {"chroma_downsampling", options.chroma_downsampling}});
  });
}

audio::Wav audio::decode_wav(const Tensor& contents, const WavOptions& options) {
  return with_context("audio::decode_wav", [&] {
    require_encoded(contents);
    if (options.desired_channels.value_or(1) < 1 || options.desired_samples.value_or(0) < 0) {
      fail("desired_channels must be 1 or more, and desired_samples 0 or more");
    }
    const auto outputs = dispatch("DecodeWav", {contents},
                                  {{"desired_channels", options.desired_channels.value_or(-1)},
                                   {"desired_samples", options.desired_samples.value_or(-1)}});
    return Wav{outputs[0], outputs[1]};
  });
}

Tensor audio::encode_wav(const Tensor& audio, std::int64_t sample_rate) {
  return with_context("audio::encode_wav", [&] {
    if (sample_rate < 1) fail("got a sample rate of {}; expected 1 or more", sample_rate);
    return run("EncodeWav", {audio, int32_scalar(sample_rate)});
  });
}

Tensor audio::encode_wav(const Tensor& audio, const Tensor& sample_rate) {
  return with_context("audio::encode_wav", [&] { return run("EncodeWav", {audio, sample_rate}); });
}

}  // namespace tenrill
