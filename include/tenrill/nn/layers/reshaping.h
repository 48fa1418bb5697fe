#pragma once

#include <tenrill/nn/layer.h>
#include <tenrill/ops/window.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace tenrill::nn {

/// Options of the layers that need to know where the channels are.
struct LayoutOptions {
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::string name = {};                      ///< By default, one made from the class.
};

/// Makes each sample a vector, with the channels varying fastest.
class TENRILL_API Flatten final : public BuiltInLayer {
 public:
  /// A new one.
  explicit Flatten(const LayoutOptions& options = {});
};

/// Gives each sample another shape.
class TENRILL_API Reshape final : public BuiltInLayer {
 public:
  /// One size can be -1, for what is left.
  explicit Reshape(const Shape& target_shape, const LayerOptions& options = {});
};

/// Reorders a sample's axes.
class TENRILL_API Permute final : public BuiltInLayer {
 public:
  /// They count from 1: `{2, 1}` transposes.
  explicit Permute(const std::vector<std::int64_t>& dims, const LayerOptions& options = {});
};

/// Turns [batch, features] into [batch, n, features].
class TENRILL_API RepeatVector final : public BuiltInLayer {
 public:
  /// With that many copies.
  explicit RepeatVector(std::int64_t n, const LayerOptions& options = {});
};

/// How much to add or remove at the ends of the spatial axes.
struct Borders {
  /// The same everywhere.
  template <std::integral Integer>
  Borders(Integer all) : sizes{static_cast<std::int64_t>(all)} {}
  /// One for both ends of each axis. For a layer over one axis, also one for each end.
  Borders(std::initializer_list<std::int64_t> each) : sizes(each) {}
  /// A pair for each axis: `{{top, bottom}, {left, right}}`.
  Borders(std::initializer_list<SpatialPadding::Ends> each) : ends(each) {}

  std::vector<std::int64_t> sizes;         ///< Empty if there are pairs.
  std::vector<SpatialPadding::Ends> ends;  ///< Empty if there are sizes.
};

/// Adds zeros at the ends of N axes.
template <int N>
class TENRILL_API ZeroPadding final : public BuiltInLayer {
 public:
  /// That many.
  explicit ZeroPadding(const Borders& padding = 1, const LayoutOptions& options = {});
};

using ZeroPadding1D = ZeroPadding<1>;  ///< Over one axis.
using ZeroPadding2D = ZeroPadding<2>;  ///< Over two axes.
using ZeroPadding3D = ZeroPadding<3>;  ///< Over three axes.

/// Removes the ends of N axes.
template <int N>
class TENRILL_API Cropping final : public BuiltInLayer {
 public:
  /// That much. Something must be left.
  explicit Cropping(const Borders& cropping = N == 2 ? 0 : 1, const LayoutOptions& options = {});
};

using Cropping1D = Cropping<1>;  ///< Over one axis.
using Cropping2D = Cropping<2>;  ///< Over two axes.
using Cropping3D = Cropping<3>;  ///< Over three axes.

/// Options of `UpSampling`.
struct UpSamplingOptions {
  std::string data_format = "channels_last";  ///< Or "channels_first".
  std::string interpolation = "nearest";      ///< Over two axes, also a method of `image::resize`.
  std::string name = {};                      ///< By default, one made from the class.
};

/// Makes N axes longer.
template <int N>
class TENRILL_API UpSampling final : public BuiltInLayer {
 public:
  /// By those factors.
  explicit UpSampling(const SpatialSizes& size = 2, const UpSamplingOptions& options = {});
};

using UpSampling1D = UpSampling<1>;  ///< Over one axis.
using UpSampling2D = UpSampling<2>;  ///< Over two axes.
using UpSampling3D = UpSampling<3>;  ///< Over three axes.

}  // namespace tenrill::nn
