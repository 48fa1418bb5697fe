#pragma once

/// @file
/// WAV files of 16-bit samples, as in `tf.audio`.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>

#include <cstdint>
#include <optional>

namespace tenrill::audio {

/// Options of `decode_wav`.
struct WavOptions {
  /// Channels are dropped, or the last is repeated, to give this many.
  std::optional<std::int64_t> desired_channels = {};
  /// The sound is cut, or padded with silence, to this length.
  std::optional<std::int64_t> desired_samples = {};
};

/// What `decode_wav` gives.
struct Wav {
  Tensor audio;        ///< float32[samples, channels], from -1 to 1.
  Tensor sample_rate;  ///< An int32 scalar, in hertz.
};

/// The sound in a WAV file, whose bytes are a scalar string. As in Python, other kinds of samples
/// and the "extensible" header are refused.
TENRILL_API Wav decode_wav(const Tensor& contents, const WavOptions& options = {});

/// The bytes of a WAV file, from float32[samples, channels]. Values beyond -1 and 1 are clipped.
TENRILL_API Tensor encode_wav(const Tensor& audio, std::int64_t sample_rate);

/// As above, with the rate as `decode_wav` gives it.
TENRILL_API Tensor encode_wav(const Tensor& audio, const Tensor& sample_rate);

}  // namespace tenrill::audio
