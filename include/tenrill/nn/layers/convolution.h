#pragma once

#include <tenrill/nn/activation.h>
#include <tenrill/nn/layer.h>
#include <tenrill/ops/window.h>

#include <cstdint>
#include <string>

namespace tenrill::nn {

/// Options of `Conv`.
struct ConvOptions {
  SpatialSizes strides = 1;                   ///< How far the kernel moves.
  std::string padding = "valid";              ///< Or "same", or "causal" over one axis.
  std::string data_format = "channels_last";  ///< Or "channels_first".
  SpatialSizes dilation_rate = 1;             ///< How far apart the kernel's taps are.
  std::int64_t groups = 1;             ///< The number of runs of channels that are convolved apart.
  ActivationFunction activation = {};  ///< Applied to the result.
  bool use_bias = true;                ///< Whether it adds a bias.
  Initializer kernel_initializer = "glorot_uniform";  ///< The first value of the kernel.
  Initializer bias_initializer = "zeros";             ///< The first value of the bias.
  Regularizer kernel_regularizer = {};                ///< A penalty on the kernel.
  Regularizer bias_regularizer = {};                  ///< A penalty on the bias.
  Regularizer activity_regularizer = {};              ///< A penalty on the output.
  Constraint kernel_constraint = {};                  ///< A bound on the kernel.
  Constraint bias_constraint = {};                    ///< A bound on the bias.
  std::string name = {};                              ///< By default, one made from the class.
};

/// A convolution over N axes. The kernel is [window..., channels / groups, filters].
template <int N>
class TENRILL_API Conv final : public BuiltInLayer {
 public:
  /// With that many output channels.
  Conv(std::int64_t filters, const SpatialSizes& kernel_size, const ConvOptions& options = {});
};

using Conv1D = Conv<1>;  ///< Over one axis.
using Conv2D = Conv<2>;  ///< Over two axes.
using Conv3D = Conv<3>;  ///< Over three axes.

/// Options of `ConvTranspose`.
struct ConvTransposeOptions {
  SpatialSizes strides = 1;          ///< How far the kernel moves.
  std::string padding = "valid";     ///< Or "same".
  SpatialSizes output_padding = {};  ///< Chooses among the output sizes that the strides allow.
  std::string data_format = "channels_last";          ///< Or "channels_first".
  SpatialSizes dilation_rate = 1;                     ///< How far apart the kernel's taps are.
  ActivationFunction activation = {};                 ///< Applied to the result.
  bool use_bias = true;                               ///< Whether it adds a bias.
  Initializer kernel_initializer = "glorot_uniform";  ///< The first value of the kernel.
  Initializer bias_initializer = "zeros";             ///< The first value of the bias.
  Regularizer kernel_regularizer = {};                ///< A penalty on the kernel.
  Regularizer bias_regularizer = {};                  ///< A penalty on the bias.
  Regularizer activity_regularizer = {};              ///< A penalty on the output.
  Constraint kernel_constraint = {};                  ///< A bound on the kernel.
  Constraint bias_constraint = {};                    ///< A bound on the bias.
  std::string name = {};                              ///< By default, one made from the class.
};

/// A transposed convolution over N axes. The kernel is [window..., filters, channels].
template <int N>
class TENRILL_API ConvTranspose final : public BuiltInLayer {
 public:
  /// With that many output channels.
  ConvTranspose(std::int64_t filters, const SpatialSizes& kernel_size,
                const ConvTransposeOptions& options = {});
};

using Conv1DTranspose = ConvTranspose<1>;  ///< Over one axis.
using Conv2DTranspose = ConvTranspose<2>;  ///< Over two axes.
using Conv3DTranspose = ConvTranspose<3>;  ///< Over three axes.

/// Options of `DepthwiseConv`.
struct DepthwiseConvOptions {
  SpatialSizes strides = 1;                   ///< How far the kernel moves.
  std::string padding = "valid";              ///< Or "same".
  std::int64_t depth_multiplier = 1;          ///< How many kernels each channel has.
  std::string data_format = "channels_last";  ///< Or "channels_first".
  SpatialSizes dilation_rate = 1;             ///< How far apart the kernel's taps are.
  ActivationFunction activation = {};         ///< Applied to the result.
  bool use_bias = true;                       ///< Whether it adds a bias.
  Initializer depthwise_initializer =
      "glorot_uniform";                    ///< The first value of the depthwise kernel.
  Initializer bias_initializer = "zeros";  ///< The first value of the bias.
  Regularizer depthwise_regularizer = {};  ///< A penalty on the depthwise kernel.
  Regularizer bias_regularizer = {};       ///< A penalty on the bias.
  Regularizer activity_regularizer = {};   ///< A penalty on the output.
  Constraint depthwise_constraint = {};    ///< A bound on the depthwise kernel.
  Constraint bias_constraint = {};         ///< A bound on the bias.
  std::string name = {};                   ///< By default, one made from the class.
};

/// Convolves each channel by itself. The kernel is [window..., channels, depth_multiplier].
template <int N>
class TENRILL_API DepthwiseConv final : public BuiltInLayer {
 public:
  /// With a window of that size.
  explicit DepthwiseConv(const SpatialSizes& kernel_size, const DepthwiseConvOptions& options = {});
};

using DepthwiseConv1D = DepthwiseConv<1>;  ///< Over one axis.
using DepthwiseConv2D = DepthwiseConv<2>;  ///< Over two axes.

/// Options of `SeparableConv`.
struct SeparableConvOptions {
  SpatialSizes strides = 1;                   ///< How far the kernel moves.
  std::string padding = "valid";              ///< Or "same".
  std::string data_format = "channels_last";  ///< Or "channels_first".
  SpatialSizes dilation_rate = 1;             ///< How far apart the kernel's taps are.
  std::int64_t depth_multiplier = 1;          ///< How many kernels each channel has.
  ActivationFunction activation = {};         ///< Applied to the result.
  bool use_bias = true;                       ///< Whether it adds a bias.
  Initializer depthwise_initializer =
      "glorot_uniform";  ///< The first value of the depthwise kernel.
  Initializer pointwise_initializer =
      "glorot_uniform";                    ///< The first value of the pointwise kernel.
  Initializer bias_initializer = "zeros";  ///< The first value of the bias.
  Regularizer depthwise_regularizer = {};  ///< A penalty on the depthwise kernel.
  Regularizer pointwise_regularizer = {};  ///< A penalty on the pointwise kernel.
  Regularizer bias_regularizer = {};       ///< A penalty on the bias.
  Regularizer activity_regularizer = {};   ///< A penalty on the output.
  Constraint depthwise_constraint = {};    ///< A bound on the depthwise kernel.
  Constraint pointwise_constraint = {};    ///< A bound on the pointwise kernel.
  Constraint bias_constraint = {};         ///< A bound on the bias.
  std::string name = {};                   ///< By default, one made from the class.
};

/// A depthwise convolution, and then one of size 1 that mixes the channels.
template <int N>
class TENRILL_API SeparableConv final : public BuiltInLayer {
 public:
  /// With that many output channels.
  SeparableConv(std::int64_t filters, const SpatialSizes& kernel_size,
                const SeparableConvOptions& options = {});
};

using SeparableConv1D = SeparableConv<1>;  ///< Over one axis.
using SeparableConv2D = SeparableConv<2>;  ///< Over two axes.

}  // namespace tenrill::nn
