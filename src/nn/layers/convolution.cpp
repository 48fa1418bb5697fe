#include <tenrill/nn/layers/convolution.h>
#include <tenrill/ops/convolution.h>

#include "nn/layers/common.h"
#include "nn/recipe.h"
#include "ops/sliding.h"

namespace tenrill::nn {
namespace {

// What every kind of convolution takes, checked and given for each axis.
struct Geometry {
  template <class Options>
  Geometry(std::string layer_kind, int axes, const SpatialSizes& kernel_size,
           const Options& options)
      : check(std::move(layer_kind)),
        count(static_cast<std::size_t>(axes)),
        layout(check, options.data_format),
        padding(options.padding) {
    with_context(check.kind(), [&] {
      window = ops::per_axis("kernel_size", kernel_size, count, {});
      strides = ops::per_axis("strides", options.strides, count, {});
      dilations = ops::per_axis("dilation_rate", options.dilation_rate, count, {});
      if (std::ranges::max(strides) > 1 && std::ranges::max(dilations) > 1) {
        fail("strides and dilation_rate cannot both be above 1");
      }
    });
    if (padding != "causal" || check.kind() != "Conv1D")
      check.one_of("padding", padding, {"valid", "same"});
  }

  [[nodiscard]] std::int64_t channels(Site& site) const {
    site.require_rank(static_cast<std::int64_t>(count) + 2);
    return site.fixed_size(layout.channel_axis());
  }

  [[nodiscard]] Shape kernel_shape(std::int64_t before_last, std::int64_t last) const {
    Ints sizes = window;
    sizes.insert(sizes.end(), {before_last, last});
    return sizes;
  }

  [[nodiscard]] Tensor convolve(const Tensor& x, const Tensor& kernel, std::int64_t groups) const {
    const SpatialPadding margins = padding == "causal"
                                       ? SpatialPadding{{dilations[0] * (window[0] - 1), 0}}
                                       : SpatialPadding(padding);
    return std::array{conv1d, conv2d, conv3d}.at(count - 1)(x, kernel,
                                                            {strides, margins, dilations, groups});
  }

  [[nodiscard]] Tensor convolve_depthwise(const Tensor& x, const Tensor& kernel) const {
    return (count == 1 ? depthwise_conv1d : depthwise_conv2d)(x, kernel,
                                                              {strides, padding, dilations});
  }

  Arguments check;
  std::size_t count;
  Layout layout;
  std::string padding;
  Ints window;
  Ints strides;
  Ints dilations;
};

// The linear part of a convolution, on channels that are last, and how many it gives.
struct Filtering {
  std::function<Tensor(const Tensor&)> apply;
  std::int64_t channels;
};

template <class Options, class Make>
Blueprint convolving(const Geometry& geometry, const Options& options, const Make& make_kernels) {
  return {
      .kind = geometry.check.kind(),
      .name = options.name,
      .activity_regularizer = options.activity_regularizer,
      .build = [=](Site& site) -> Forward {
        const Filtering filtering = make_kernels(site, geometry.channels(site));
        const Variable bias = make_bias(site, {filtering.channels}, options);
        return [=, layout = geometry.layout](const Call& call) {
          const Tensor y = biased(filtering.apply(layout.to_last(call.x())), bias);
          return Tensors{options.activation(layout.from_last(y))};
        };
      },
  };
}

Blueprint plain_convolution(const Geometry& geometry, std::int64_t filters,
                            const ConvOptions& options) {
  const std::int64_t groups = options.groups;
  geometry.check.positive("filters", filters);
  geometry.check.positive("groups", groups);
  if (filters % groups != 0)
    fail("{}: {} groups do not divide {} filters", geometry.check.kind(), groups, filters);
  return convolving(geometry, options, [=](Site& site, std::int64_t channels) {
    if (channels % groups != 0) fail("{} groups do not divide {} channels", groups, channels);
    const Variable kernel =
        make_kernel(site, geometry.kernel_shape(channels / groups, filters), options);
    return Filtering{[=](const Tensor& x) { return geometry.convolve(x, kernel, groups); },
                     filters};
  });
}

Ints output_size(const Geometry& geometry, const Tensor& x, const Ints& output_padding) {
  Ints sizes;
  for (std::size_t i = 0; i < output_padding.size(); ++i) {
    const std::int64_t size = x.shape().dims()[i + 1];
    if (size == Shape::unknown)
      fail("output_padding needs known sizes, but got {}", ops::describe(x));
    const std::int64_t reach = (geometry.window[i] - 1) * geometry.dilations[i] + 1;
    sizes.push_back((size - 1) * geometry.strides[i] + output_padding[i] +
                    (geometry.padding == "same" ? reach % 2 : reach));
  }
  return sizes;
}

Blueprint transposed_convolution(const Geometry& geometry, std::int64_t filters,
                                 const ConvTransposeOptions& options) {
  geometry.check.positive("filters", filters);
  Ints extra = options.output_padding.values;
  if (extra.size() == 1) extra.resize(geometry.count, extra.front());
  for (std::size_t i = 0; i < extra.size(); ++i) {
    if (extra.size() != geometry.count || extra[i] < 0 || extra[i] >= geometry.strides[i]) {
      fail("{}: output_padding needs a number for each axis, from 0 to below its stride",
           geometry.check.kind());
    }
  }
  return convolving(geometry, options, [=](Site& site, std::int64_t channels) {
    const Variable kernel = make_kernel(site, geometry.kernel_shape(filters, channels), options);
    const auto apply = [=](const Tensor& x) {
      return std::array{conv1d_transpose, conv2d_transpose, conv3d_transpose}.at(
          geometry.count - 1)(x, kernel,
                              {geometry.strides, geometry.padding, geometry.dilations, 1,
                               output_size(geometry, x, extra)});
    };
    return Filtering{apply, filters};
  });
}

template <class Options>
Variable make_depthwise(Site& site, const char* name, const Shape& shape, const Options& options) {
  return site.weight(name, shape,
                     {options.depthwise_initializer, true, options.depthwise_regularizer,
                      options.depthwise_constraint});
}

Blueprint depthwise_convolution(const Geometry& geometry, const DepthwiseConvOptions& options) {
  const std::int64_t multiplier = options.depth_multiplier;
  geometry.check.positive("depth_multiplier", multiplier);
  return convolving(geometry, options, [=](Site& site, std::int64_t channels) {
    const Variable kernel =
        make_depthwise(site, "kernel", geometry.kernel_shape(channels, multiplier), options);
    return Filtering{[=](const Tensor& x) { return geometry.convolve_depthwise(x, kernel); },
                     channels * multiplier};
  });
}

Blueprint separable_convolution(const Geometry& geometry, std::int64_t filters,
                                const SeparableConvOptions& options) {
  const std::int64_t multiplier = options.depth_multiplier;
  geometry.check.positive("filters", filters);
  geometry.check.positive("depth_multiplier", multiplier);
  return convolving(geometry, options, [=](Site& site, std::int64_t channels) {
    const Variable depthwise = make_depthwise(site, "depthwise_kernel",
                                              geometry.kernel_shape(channels, multiplier), options);
    Ints shape(geometry.count, 1);
    shape.insert(shape.end(), {channels * multiplier, filters});
    const Variable pointwise =
        site.weight("pointwise_kernel", shape,
                    {options.pointwise_initializer, true, options.pointwise_regularizer,
                     options.pointwise_constraint});
    const auto apply = [=](const Tensor& x) {
      return projected(geometry.convolve_depthwise(x, depthwise),
                       reshape(pointwise, {channels * multiplier, filters}));
    };
    return Filtering{apply, filters};
  });
}

}  // namespace

template <int N>
Conv<N>::Conv(std::int64_t filters, const SpatialSizes& kernel_size, const ConvOptions& options)
    : BuiltInLayer(
          plain_convolution({kind_over("Conv", N), N, kernel_size, options}, filters, options)) {
  remember(*this, filters, kernel_size, options);
}

template <int N>
ConvTranspose<N>::ConvTranspose(std::int64_t filters, const SpatialSizes& kernel_size,
                                const ConvTransposeOptions& options)
    : BuiltInLayer(transposed_convolution(
          {kind_over("Conv", N) + "Transpose", N, kernel_size, options}, filters, options)) {
  remember(*this, filters, kernel_size, options);
}

template <int N>
DepthwiseConv<N>::DepthwiseConv(const SpatialSizes& kernel_size,
                                const DepthwiseConvOptions& options)
    : BuiltInLayer(depthwise_convolution({kind_over("DepthwiseConv", N), N, kernel_size, options},
                                         options)) {
  remember(*this, kernel_size, options);
}

template <int N>
SeparableConv<N>::SeparableConv(std::int64_t filters, const SpatialSizes& kernel_size,
                                const SeparableConvOptions& options)
    : BuiltInLayer(separable_convolution({kind_over("SeparableConv", N), N, kernel_size, options},
                                         filters, options)) {
  remember(*this, filters, kernel_size, options);
}

template class Conv<1>;
template class Conv<2>;
template class Conv<3>;
template class ConvTranspose<1>;
template class ConvTranspose<2>;
template class ConvTranspose<3>;
template class DepthwiseConv<1>;
template class DepthwiseConv<2>;
template class SeparableConv<1>;
template class SeparableConv<2>;

}  // namespace tenrill::nn
