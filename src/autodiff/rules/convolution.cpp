// Convolutions. A convolution and its two gradients each take two of the input, the filter and the
// result, and give something like the third, so that they are also each other's gradients.

#include <tenrill/ops/convolution.h>
#include <tenrill/ops/reshape.h>

#include <algorithm>

#include "autodiff/rules/rules.h"
#include "ops/sliding.h"

namespace tenrill::rules {
namespace {

// The gradient kernels of a CPU know neither groups nor dilations, so those are done here.
class Convolution {
 public:
  explicit Convolution(Recorded op)
      : name_(op.type().substr(0, op.type().find("Backprop"))),
        version_(name_ == "Conv3D" ? "V2" : ""),
        attributes_(forwarded(op, {"strides", "padding", "explicit_paddings", "data_format",
                                   "dilations", "use_cudnn_on_gpu"})),
        is_channels_last_(text(op, "data_format").ends_with('C')),
        is_plain_(name_.starts_with("Conv") && is_channels_last_),
        strides_(spatial(op, "strides")),
        dilations_(spatial(op, "dilations")),
        margins_(padding(op), strides_.size()) {}

  [[nodiscard]] Tensor result(const Tensor& x, const Tensor& filter) const {
    return run(name_, {x, filter}, attributes_);
  }

  [[nodiscard]] Tensor input_like(const Tensor& x, const Tensor& filter, const Tensor& y) const {
    return by_groups(filter, y, groups(x, filter), [&](const Tensor& f, const Tensor& part) {
      const Dims sizes = group_sizes(x, groups(x, filter));
      if (is_dilated()) return with_dims(dilated_input(x, f, part), sizes);
      const Tensor whole = sizes.empty() ? int32_shape(x) : int32_sizes(sizes);
      return run(name_ + "BackpropInput" + version_, {whole, f, part}, attributes_);
    });
  }

  [[nodiscard]] Tensor filter_like(const Tensor& x, const Tensor& filter, const Tensor& y) const {
    return by_groups(x, y, groups(x, filter), [&](const Tensor& input, const Tensor& part) {
      const Dims sizes = group_sizes(filter, groups(x, filter));
      if (is_dilated()) return with_dims(dilated_filter(input, filter, part), sizes);
      const Tensor whole = sizes.empty() ? int32_shape(filter) : int32_sizes(sizes);
      const auto [image, attributes] = without_skips(input, filter);
      return run(name_ + "BackpropFilter" + version_, {image, whole, part}, attributes);
    });
  }

 private:
  static Ints spatial(Recorded op, std::string_view name) {
    const Ints all = op.attribute(name).as_list<std::int64_t>();
    return {all.begin() + 1, all.end() - 1};
  }

  static SpatialPadding padding(Recorded op) {
    const std::string kind = text(op, "padding");
    if (kind != "EXPLICIT") return kind == "SAME" ? "same" : "valid";
    const Ints ends = op.attribute("explicit_paddings").as_list<std::int64_t>();
    return {{ends.at(2), ends.at(3)}, {ends.at(4), ends.at(5)}};
  }

  [[nodiscard]] bool is_dilated() const { return is_plain_ && std::ranges::max(dilations_) > 1; }

  // With strides and a filter of one tap, oneDNN writes past its buffer for under 16 channels. So
  // the strides are taken from the input.
  [[nodiscard]] std::pair<Tensor, Attributes> without_skips(const Tensor& x,
                                                            const Tensor& filter) const {
    const Shape& taps = filter.shape();
    const bool skips = is_channels_last_ && !margins_.has_counts() && strides_.size() == 2 &&
                       std::ranges::max(strides_) > 1 && taps.has_rank() && taps[0] == 1 &&
                       taps[1] == 1;
    if (!skips) return {x, attributes_};
    Attributes attributes = attributes_;
    attributes["strides"] = kernel_sizes({1, 1});
    return {every_nth(x, strides_), attributes};
  }

  // If a trace does not know the channels and there are groups, the run fails.
  [[nodiscard]] std::int64_t groups(const Tensor& x, const Tensor& filter) const {
    if (!is_plain_ || !x.shape().has_rank() || !filter.shape().has_rank()) return 1;
    const std::int64_t each = filter.shape()[-2];
    return each > 0 ? std::max<std::int64_t>(x.shape()[-1] / each, 1) : 1;
  }

  // Empty where the whole tensor's shape will do.
  [[nodiscard]] Dims group_sizes(const Tensor& x, std::int64_t groups) const {
    if (groups == 1 && !is_dilated()) return {};
    Dims sizes = dims(x);
    sizes.back() = sizes.back() / groups;
    return sizes;
  }

  [[nodiscard]] Slide slide(const Tensor& x, const Tensor& filter, std::int64_t axis) const {
    return margins_.slide(static_cast<std::size_t>(axis - 1), dim(x, axis), reach(filter, axis) + 1,
                          strides_[static_cast<std::size_t>(axis - 1)]);
  }

  // From the filter's first tap to its last, along an axis of the input.
  [[nodiscard]] Dim reach(const Tensor& filter, std::int64_t axis) const {
    return (dim(filter, axis - 1) - 1) * dilations_[static_cast<std::size_t>(axis - 1)];
  }

  [[nodiscard]] Tensor convolved(const Tensor& x, const Tensor& filter, const Ints& strides,
                                 const Ints& dilations) const {
    const ConvOptions options{.strides = strides, .dilations = dilations};
    return strides_.size() == 2 ? conv2d(x, filter, options) : conv3d(x, filter, options);
  }

  // The result, with zeros for the places that the strides skip, under the mirrored filter.
  [[nodiscard]] Tensor dilated_input(const Tensor& x, const Tensor& filter, Tensor y) const {
    Tensor mirrored = swapped(filter, -2, -1);
    for (std::int64_t axis = 1; const std::int64_t stride : strides_) {
      mirrored = flip(mirrored, {axis - 1});
      Dims sizes = dims(y);
      sizes[static_cast<std::size_t>(axis)] = dim(y, axis) * stride;
      if (stride > 1)
        y = with_dims(pad_along(with_axis(y, axis + 1), axis + 1, 0, stride - 1), sizes);
      const Dim span = reach(filter, axis);
      const Dim size = dim(x, axis) + span;
      y = slice_along(pad_along(y, axis, span, size), axis, slide(x, filter, axis).before, size);
      ++axis;
    }
    return convolved(y, mirrored, Ints(strides_.size(), 1), dilations_);
  }

  // The result as a filter over the input, whose batch and channels change places, as do the
  // strides and the dilations.
  [[nodiscard]] Tensor dilated_filter(const Tensor& x, const Tensor& filter,
                                      const Tensor& y) const {
    Tensor padded = x;
    Ints order;
    for (std::int64_t axis = 1; axis <= std::ssize(strides_); ++axis) {
      const Slide ends = slide(x, filter, axis);
      padded = pad_along(padded, axis, ends.before, ends.after);
      order.push_back(axis);
    }
    order.insert(order.end(), {0, std::ssize(strides_) + 1});
    Tensor taps = permuted(
        convolved(swapped(padded, 0, -1), permuted(y, order), dilations_, strides_), order);
    for (std::int64_t axis = 0; axis < std::ssize(strides_); ++axis)
      taps = slice_along(taps, axis, 0, dim(filter, axis));
    return taps;
  }

  std::string name_;
  std::string version_;
  Attributes attributes_;
  bool is_channels_last_;
  bool is_plain_;  // neither depthwise nor with its channels first
  Ints strides_;
  Ints dilations_;
  Margins margins_;
};

Tensor forward(Recorded op, std::size_t i) {
  const Convolution convolution(op);
  return i == 0 ? convolution.input_like(op.input(0), op.input(1), op.grad())
                : convolution.filter_like(op.input(0), op.input(1), op.grad());
}

Tensor of_input_gradient(Recorded op, std::size_t i) {
  const Convolution convolution(op);
  return i == 2 ? convolution.result(op.grad(), op.input(1))
                : convolution.filter_like(op.grad(), op.input(1), op.input(2));
}

Tensor of_filter_gradient(Recorded op, std::size_t i) {
  const Convolution convolution(op);
  return i == 2 ? convolution.result(op.input(0), op.grad())
                : convolution.input_like(op.input(0), op.grad(), op.input(2));
}

Tensor morphological(Recorded op, std::size_t i) {
  return run(i == 0 ? "Dilation2DBackpropInput" : "Dilation2DBackpropFilter",
             {op.input(0), op.input(1), op.grad()}, forwarded(op, {"strides", "rates", "padding"}));
}

constexpr Rule convolution_table[] = {
    {"Conv2D Conv3D DepthwiseConv2dNative", forward},
    {"Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput",
     of_input_gradient},
    {"Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter",
     of_filter_gradient},
    {"Dilation2D", morphological},
};

}  // namespace

std::span<const Rule> convolution_rules() { return convolution_table; }

}  // namespace tenrill::rules
