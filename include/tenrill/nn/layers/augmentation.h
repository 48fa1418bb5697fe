#pragma once

/// @file
/// Layers that change each image of a batch at random in training, and do nothing outside it.

#include <tenrill/nn/layer.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenrill::nn {

/// The range that an amount is drawn from, within -1 to 1.
struct Factor {
  /// From `-most` to `most`.
  Factor(double most) : values{most} {}
  /// From one to the other.
  Factor(double lowest, double highest) : values{lowest, highest} {}

  std::vector<double> values;  ///< The one or two that were given.
};

/// Options of `RandomFlip`.
struct RandomFlipOptions {
  std::optional<std::int64_t> seed = {};      ///< With one, it draws what Keras does.
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::string name = {};                      ///< By default, one made from the class.
};

/// Mirrors half of the images.
class TENRILL_API RandomFlip final : public BuiltInLayer {
 public:
  /// `mode` is "horizontal", "vertical" or "horizontal_and_vertical", which is both or neither.
  explicit RandomFlip(const std::string& mode = "horizontal_and_vertical",
                      const RandomFlipOptions& options = {});
};

/// Options of the layers that move pixels.
struct WarpOptions {
  /// What lies outside an image: "reflect", "wrap", "nearest" or "constant".
  std::string fill_mode = "reflect";
  std::string interpolation = "bilinear";     ///< Or "nearest".
  std::optional<std::int64_t> seed = {};      ///< With one, it draws what Keras does.
  double fill_value = 0;                      ///< For "constant".
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::string name = {};                      ///< By default, one made from the class.
};

/// Turns images about their centres.
class TENRILL_API RandomRotation final : public BuiltInLayer {
 public:
  /// By a share of a full turn.
  explicit RandomRotation(const Factor& factor, const WarpOptions& options = {});
};

/// Shifts images.
class TENRILL_API RandomTranslation final : public BuiltInLayer {
 public:
  /// Down and to the right, by shares of their sizes.
  RandomTranslation(const Factor& height_factor, const Factor& width_factor,
                    const WarpOptions& options = {});
};

/// Zooms in or out.
class TENRILL_API RandomZoom final : public BuiltInLayer {
 public:
  /// 0.2 shows a fifth more. With no `width_factor`, images keep their proportions.
  explicit RandomZoom(const Factor& height_factor, const std::optional<Factor>& width_factor = {},
                      const WarpOptions& options = {});
};

/// Options of the layers that change values.
struct ToneOptions {
  std::vector<double> value_range = {0, 255};  ///< The darkest and the brightest value.
  std::optional<std::int64_t> seed = {};       ///< With one, it draws what Keras does.
  std::string data_format = "channels_last";   ///< Or "channels_first".
  std::string name = {};                       ///< By default, one made from the class.
};

/// Adds one number to all of an image.
class TENRILL_API RandomBrightness final : public BuiltInLayer {
 public:
  /// A share of the range of values.
  explicit RandomBrightness(const Factor& factor, const ToneOptions& options = {});
};

/// Scales each channel about its mean.
class TENRILL_API RandomContrast final : public BuiltInLayer {
 public:
  /// `{a, b}`, from 0 to 1, scales by `1 - a` to `1 + b`. As in Keras 3, one number is `{0, b}`.
  explicit RandomContrast(const Factor& factor, const ToneOptions& options = {});
};

}  // namespace tenrill::nn
