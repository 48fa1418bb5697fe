#pragma once

#include <tenrill/nn/layer.h>

#include <cstdint>
#include <optional>
#include <string>

namespace tenrill::nn {

/// Options of `Dropout` and `AlphaDropout`.
struct DropoutOptions {
  std::optional<Shape> noise_shape =
      {};  ///< With 1 along an axis that is dropped whole, and -1 for the input's size.
  std::optional<std::int64_t> seed = {};  ///< With one, the random numbers are Keras's.
  std::string name = {};                  ///< By default, one made from the class.
};

/// In training, zeroes values at random and scales up the others.
class TENRILL_API Dropout final : public BuiltInLayer {
 public:
  /// `rate` is the share that is dropped.
  explicit Dropout(double rate, const DropoutOptions& options = {});
};

/// A dropout that keeps the mean and variance that "selu" gives.
class TENRILL_API AlphaDropout final : public BuiltInLayer {
 public:
  /// `rate` is the share that is dropped.
  explicit AlphaDropout(double rate, const DropoutOptions& options = {});
};

/// Options of `SpatialDropout`.
struct SpatialDropoutOptions {
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::optional<std::int64_t> seed = {};      ///< With one, the random numbers are Keras's.
  std::string name = {};                      ///< By default, one made from the class.
};

/// A dropout of whole channels over N axes.
template <int N>
class TENRILL_API SpatialDropout final : public BuiltInLayer {
 public:
  /// `rate` is the share that is dropped.
  explicit SpatialDropout(double rate, const SpatialDropoutOptions& options = {});
};

using SpatialDropout1D = SpatialDropout<1>;  ///< Over one axis.
using SpatialDropout2D = SpatialDropout<2>;  ///< Over two axes.
using SpatialDropout3D = SpatialDropout<3>;  ///< Over three axes.

/// Options of `GaussianNoise` and `GaussianDropout`.
struct NoiseOptions {
  std::optional<std::int64_t> seed = {};  ///< With one, the random numbers are Keras's.
  std::string name = {};                  ///< By default, one made from the class.
};

/// In training, adds normal noise.
class TENRILL_API GaussianNoise final : public BuiltInLayer {
 public:
  /// With that standard deviation.
  explicit GaussianNoise(double stddev, const NoiseOptions& options = {});
};

/// In training, multiplies by normal noise around 1.
class TENRILL_API GaussianDropout final : public BuiltInLayer {
 public:
  /// With a variance of `rate / (1 - rate)`.
  explicit GaussianDropout(double rate, const NoiseOptions& options = {});
};

/// Options of `ActivityRegularization`.
struct ActivityRegularizationOptions {
  double l1 = 0;          ///< The factor on the absolute values.
  double l2 = 0;          ///< The factor on the squares.
  std::string name = {};  ///< By default, one made from the class.
};

/// Gives its input back, and adds a penalty on it to the loss.
class TENRILL_API ActivityRegularization final : public BuiltInLayer {
 public:
  /// A new one.
  explicit ActivityRegularization(const ActivityRegularizationOptions& options = {});
};

}  // namespace tenrill::nn
