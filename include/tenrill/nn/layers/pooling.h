#pragma once

#include <tenrill/nn/layer.h>
#include <tenrill/ops/window.h>

#include <string>

namespace tenrill::nn {

/// Options of `MaxPooling` and `AveragePooling`.
struct PoolingOptions {
  SpatialSizes strides = {};      ///< How far the window moves; by default, its own size.
  std::string padding = "valid";  ///< Or "same".
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::string name = {};                      ///< By default, one made from the class.
};

/// The largest value in each window over N axes.
template <int N>
class TENRILL_API MaxPooling final : public BuiltInLayer {
 public:
  /// With a window of that size.
  explicit MaxPooling(const SpatialSizes& pool_size = 2, const PoolingOptions& options = {});
};

using MaxPooling1D = MaxPooling<1>;  ///< Over one axis.
using MaxPooling2D = MaxPooling<2>;  ///< Over two axes.
using MaxPooling3D = MaxPooling<3>;  ///< Over three axes.

/// The mean of each window over N axes. Padding does not count.
template <int N>
class TENRILL_API AveragePooling final : public BuiltInLayer {
 public:
  /// With a window of that size.
  explicit AveragePooling(const SpatialSizes& pool_size = 2, const PoolingOptions& options = {});
};

using AveragePooling1D = AveragePooling<1>;  ///< Over one axis.
using AveragePooling2D = AveragePooling<2>;  ///< Over two axes.
using AveragePooling3D = AveragePooling<3>;  ///< Over three axes.

/// Options of `GlobalMaxPooling` and `GlobalAveragePooling`.
struct GlobalPoolingOptions {
  std::string data_format = "channels_last";  ///< Or "channels_first".
  bool keepdims = false;                      ///< Keep the N axes, with size 1.
  std::string name = {};                      ///< By default, one made from the class.
};

/// Each channel's largest value over N axes.
template <int N>
class TENRILL_API GlobalMaxPooling final : public BuiltInLayer {
 public:
  /// A new one.
  explicit GlobalMaxPooling(const GlobalPoolingOptions& options = {});
};

using GlobalMaxPooling1D = GlobalMaxPooling<1>;  ///< Over one axis.
using GlobalMaxPooling2D = GlobalMaxPooling<2>;  ///< Over two axes.
using GlobalMaxPooling3D = GlobalMaxPooling<3>;  ///< Over three axes.

/// Each channel's mean over N axes. Over one, it leaves masked steps out.
template <int N>
class TENRILL_API GlobalAveragePooling final : public BuiltInLayer {
 public:
  /// A new one.
  explicit GlobalAveragePooling(const GlobalPoolingOptions& options = {});
};

using GlobalAveragePooling1D = GlobalAveragePooling<1>;  ///< Over one axis.
using GlobalAveragePooling2D = GlobalAveragePooling<2>;  ///< Over two axes.
using GlobalAveragePooling3D = GlobalAveragePooling<3>;  ///< Over three axes.

}  // namespace tenrill::nn
