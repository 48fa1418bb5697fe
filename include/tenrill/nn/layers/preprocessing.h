#pragma once

#include <tenrill/data/dataset.h>
#include <tenrill/nn/layer.h>
#include <tenrill/nn/layers/reshaping.h>
#include <tenrill/ops/arguments.h>
#include <tenrill/ops/value.h>

#include <cstdint>
#include <optional>
#include <string>

namespace tenrill::nn {

/// Options of `Rescaling`.
struct RescalingOptions {
  Value offset = 0;       ///< Added afterwards: a number, or one for each channel.
  std::string name = {};  ///< By default, one made from the class.
};

/// `x * scale + offset`, in float32.
class TENRILL_API Rescaling final : public BuiltInLayer {
 public:
  /// `scale` is a number, or one for each channel.
  explicit Rescaling(const Value& scale, const RescalingOptions& options = {});
};

/// Options of `Normalization`.
struct NormalizationOptions {
  Axes axis = -1;  ///< The axes whose positions each have their own statistics; `{}` for none.
  std::optional<Value> mean = {};      ///< Given with `variance`, in place of `adapt`.
  std::optional<Value> variance = {};  ///< Given with `mean`.
  bool invert = false;                 ///< Undo the normalisation.
  std::string name = {};               ///< By default, one made from the class.
};

/// Subtracts a mean and divides by a standard deviation, both learnt by `adapt`.
class TENRILL_API Normalization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Normalization(const NormalizationOptions& options = {});

  /// Takes the statistics from these samples.
  void adapt(const Tensor& samples) const;
  /// Takes them from the first tensor of each batch.
  void adapt(const data::Dataset& batches) const;

 private:
  NormalizationOptions options_;
};

/// Options of `Resizing`.
struct ResizingOptions {
  std::string interpolation = "bilinear";     ///< A method of `image::resize`.
  bool antialias = false;                     ///< Filter when shrinking.
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::string name = {};                      ///< By default, one made from the class.
};

/// Stretches images to one size.
class TENRILL_API Resizing final : public BuiltInLayer {
 public:
  /// That size.
  Resizing(std::int64_t height, std::int64_t width, const ResizingOptions& options = {});
};

/// Cuts the middle out of images. From one that is too small, it stretches the largest part that
/// has the right proportions.
class TENRILL_API CenterCrop final : public BuiltInLayer {
 public:
  /// To that size.
  CenterCrop(std::int64_t height, std::int64_t width, const LayoutOptions& options = {});
};

/// Options of `CategoryEncoding`.
struct CategoryEncodingOptions {
  std::string output_mode = "multi_hot";  ///< Or "one_hot" or "count".
  std::string name = {};                  ///< By default, one made from the class.
};

/// Turns indices into vectors of indicators or counts. An index out of range is an error.
class TENRILL_API CategoryEncoding final : public BuiltInLayer {
 public:
  /// With vectors of that size.
  explicit CategoryEncoding(std::int64_t num_tokens, const CategoryEncodingOptions& options = {});
};

}  // namespace tenrill::nn
