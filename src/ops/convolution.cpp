#include <tenrill/ops/convolution.h>

#include <algorithm>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/sliding.h"

namespace tenrill {

using namespace ops;

namespace {

// The arguments of any convolution, with their ranks and dtypes checked.
struct Convolution {
  template <class Options>
  Convolution(std::size_t axes, const Tensor& input, const Tensor& weights, const Options& options)
      : count(axes),
        dtype(input.dtype()),
        x(with_spatial_rank("input", input, axes)),
        filter(with_spatial_rank("filter", weights, axes)),
        strides(per_axis("strides", options.strides, axes, {1})),
        dilations(per_axis("dilations", options.dilations, axes, {1})),
        margins(options.padding, axes) {
    require(is_floating(x.dtype()), x, "a floating-point dtype");
    unify(x, filter);
    Dims sizes = dims(filter);
    sizes[0] = checked_order(sizes[0], 1, product(sizes),
                             fmt::format("the filter, {}, is empty", describe(filter)));
    filter = with_dims(filter, sizes);
    for (std::size_t i = 0; i < count; ++i) window.push_back((sizes[i] - 1) * dilations[i] + 1);
  }

  // The input's channels, which must be `expected`.
  [[nodiscard]] Dim channels(const Dim& expected, std::int64_t groups) const {
    return agreed(
        dim(x, -1), expected,
        fmt::format("the channels of the input, {}, do not fit the filter, {}{}", describe(x),
                    describe(filter), groups > 1 ? fmt::format(", in {} groups", groups) : ""));
  }

  void check_groups(std::int64_t groups) {
    if (groups < 1) fail("got {} groups; expected 1 or more", groups);
    if (groups == 1) return;
    Dims sizes = dims(filter);
    sizes.back() =
        agreed(sizes.back(), sizes.back() / groups * groups,
               fmt::format("the last axis of the filter, {}, does not divide into {} groups",
                           describe(filter), groups));
    filter = with_dims(filter, sizes);
  }

  // Of the kernels, only `Conv2D` keeps the totals of 16-bit floats in float32.
  void widen() {
    x = widened(x);
    filter = widened(filter);
  }

  [[nodiscard]] bool dilated() const { return std::ranges::max(dilations) > 1; }

  [[nodiscard]] Slide slide(std::size_t i) const {
    return margins.slide(i, dim(x, axis(i)), window[i], strides[i]);
  }

  static std::int64_t axis(std::size_t i) { return static_cast<std::int64_t>(i) + 1; }

  std::size_t count;
  DType dtype;  // the result's
  Tensor x;
  Tensor filter;
  Ints strides;
  Ints dilations;
  Margins margins;
  Dims window;  // the filter's reach, with dilation
};

// One spatial axis runs as an image of height 1.
Tensor run_kernel(const char* op, const Tensor& x, const Tensor& filter,
                  const Attributes& settings) {
  if (x.rank() > 3) return run(op, {x, filter}, settings);
  return without_axis(run(op, {with_axis(x, 1), with_axis(filter, 0)}, settings), 1);
}

// The input with the zeros that the kernels do not add themselves.
Tensor padded_input(const Convolution& c) {
  Tensor x = c.x;
  for (std::size_t i = 0; c.margins.has_counts() && i < c.count; ++i) {
    const Slide slide = c.slide(i);
    x = pad_along(x, Convolution::axis(i), slide.before, slide.after);
  }
  return x;
}

// What `kernel` gives, in the result's shape: for an empty batch, oneDNN gives the input's.
template <class Work>
Tensor shaped(const Convolution& c, const Dim& channels, Work kernel) {
  const std::int64_t batch = c.x.shape()[0];
  if (batch > 0) return convert(kernel(), c.dtype);
  Dims sizes;
  for (std::size_t i = 0; i < c.count; ++i) sizes.push_back(c.slide(i).output);
  sizes.push_back(channels);
  // Where Reshape can work out the batch, no op has to read it.
  const bool is_implied =
      batch != 0 && std::ranges::all_of(sizes, [](const Dim& size) { return size.value() > 0; });
  sizes.insert(sizes.begin(), is_implied ? Dim(-1) : dim(c.x, 0));
  return convert(with_dims(batch == 0 ? c.x : kernel(), sizes), c.dtype);
}

// For the kernels that cannot dilate or stride: each phase of the dilation becomes a batch of its
// own, and the strides are taken from the result.
Tensor by_phases(const Convolution& c, const char* op, std::int64_t groups) {
  Dims padding;
  Dims crops;
  Dims sizes = {dim(c.x, 0)};
  for (std::size_t i = 0; i < c.count; ++i) {
    const Slide slide = c.slide(i);
    const Dim padded = slide.before + dim(c.x, Convolution::axis(i)) + slide.after;
    const Dim spare = ceil_div(padded, c.dilations[i]) * c.dilations[i] - padded;
    padding.insert(padding.end(), {slide.before, slide.after + spare});
    crops.insert(crops.end(), {0, spare});
    sizes.push_back(slide.output);
  }
  const Dims pairs = {static_cast<std::int64_t>(c.count), 2};
  const Tensor blocks = index_vector(c.dilations);
  const Attributes settings = {{"strides", kernel_sizes(Ints(c.count, 1))}, {"padding", "VALID"}};
  Tensor y = run("SpaceToBatchND", {c.x, blocks, with_dims(dim_vector(padding), pairs)});
  y = by_groups(y, c.filter, groups,
                [&](const Tensor& x, const Tensor& f) { return run_kernel(op, x, f, settings); });
  y = run("BatchToSpaceND", {y, blocks, with_dims(dim_vector(crops), pairs)});
  if (std::ranges::max(c.strides) > 1) y = every_nth(y, c.strides);
  sizes.push_back(dim(y, -1));
  return with_dims(y, sizes);
}

Tensor convolve(const char* name, std::size_t count, const Tensor& input, const Tensor& filter,
                const ConvOptions& options) {
  return with_context(name, [&] {
    Convolution c(count, input, filter, options);
    if (count == 3) c.widen();
    c.check_groups(options.groups);
    c.x = fitting(c.x, c.window, c.margins,
                  c.channels(dim(c.filter, -2) * options.groups, options.groups));
    // A channel to each group: one kernel does that, and its gradient too.
    if (count < 3 && options.groups > 1 && dim(c.filter, -2).is(1)) {
      Dims sizes = dims(c.filter);
      sizes[count] = options.groups;
      sizes.back() = sizes.back() / options.groups;
      return (count == 1 ? depthwise_conv1d : depthwise_conv2d)(
          c.x, with_dims(c.filter, sizes), {options.strides, options.padding, options.dilations});
    }
    return shaped(c, dim(c.filter, -1), [&] {
      if (count == 3 && c.dilated()) return by_phases(c, "Conv3D", options.groups);
      const Attributes settings = {{"strides", kernel_sizes(c.strides)},
                                   {"dilations", kernel_sizes(c.dilations)},
                                   {"padding", c.margins.attribute()}};
      if (count < 3) {
        Tensor y = run_kernel("Conv2D", padded_input(c), c.filter, settings);
        if (options.groups == 1 || !y.is_symbolic()) return y;
        // TensorFlow would fuse it with a bias that follows, into a kernel that refuses groups.
        return run("EnsureShape", {y}, {{"shape", Shape(Ints(y.rank(), Shape::unknown))}});
      }
      return by_groups(
          reached_part(padded_input(c), c.window, c.strides, c.margins), c.filter, options.groups,
          [&](const Tensor& x, const Tensor& f) { return run_kernel("Conv3D", x, f, settings); });
    });
  });
}

Tensor convolve_depthwise(const char* name, std::size_t count, const Tensor& input,
                          const Tensor& filter, const DepthwiseConvOptions& options) {
  return with_context(name, [&] {
    constexpr const char* op = "DepthwiseConv2dNative";
    Convolution c(count, input, filter, options);
    c.widen();
    c.x = fitting(c.x, c.window, c.margins, c.channels(dim(c.filter, -2), 1));
    return shaped(c, dim(c.filter, -2) * dim(c.filter, -1), [&] {
      if (c.dilated() || c.strides.front() != c.strides.back()) return by_phases(c, op, 1);
      return run_kernel(
          op, padded_input(c), c.filter,
          {{"strides", kernel_sizes(Ints(2, c.strides[0]))}, {"padding", c.margins.attribute()}});
    });
  });
}

// The filter with zeros between its taps, since the transposed kernels cannot dilate on a CPU.
Tensor spread_filter(const Convolution& c) {
  Tensor filter = c.filter;
  for (std::size_t i = 0; i < c.count; ++i) {
    if (c.dilations[i] == 1) continue;
    const auto axis = static_cast<std::int64_t>(i);
    Dims sizes = dims(filter);
    sizes[i] = sizes[i] * c.dilations[i];
    filter = pad_along(with_axis(filter, axis + 1), axis + 1, 0, c.dilations[i] - 1);
    filter = slice_along(with_dims(filter, sizes), axis, 0, c.window[i]);
  }
  return filter;
}

// The size of an axis of the result: one from which the forward convolution gives the input's.
Dim transposed_size(const Convolution& c, std::size_t i, const Ints& given) {
  const Dim size = dim(c.x, Convolution::axis(i));
  const std::int64_t stride = c.strides[i];
  const std::string input = fmt::format("axis {} of {}", i + 1, describe(c.x));
  if (!given.empty()) {
    const Dim forward = c.margins.slide(i, given[i], c.window[i], stride).output;
    const std::string message =
        fmt::format("an output size of {} does not fit {}", given[i], input);
    return given[i] + (agreed(forward, size, message) - size);
  }
  if (c.margins.is_same()) return size * stride;
  if (!c.margins.has_counts()) return size * stride + larger(c.window[i] - stride, 0);
  const Slide slide = c.slide(i);
  const Dim output = (size - 1) * stride + c.window[i] - slide.before - slide.after;
  return checked_order(output, 1, output, "the padding leaves nothing of " + input);
}

// The kernel computes every place that the filter reaches, and the padding is then cut away.
Tensor convolve_transposed(const char* name, std::size_t count, const Tensor& input,
                           const Tensor& filter, const ConvTransposeOptions& options) {
  return with_context(name, [&] {
    Convolution c(count, input, filter, options);
    c.widen();
    c.check_groups(options.groups);
    c.x = fitting(c.x, c.window, Margins("same", count), c.channels(dim(c.filter, -1), 1));
    const Ints given = options.output_size.values.empty()
                           ? Ints()
                           : per_axis("output_size", options.output_size, count, {});
    Dims reach = {dim(c.x, 0)};
    if (count == 1) reach.emplace_back(1);
    Dims sizes;
    for (std::size_t i = 0; i < count; ++i) {
      reach.push_back((dim(c.x, Convolution::axis(i)) - 1) * c.strides[i] + c.window[i]);
      sizes.push_back(transposed_size(c, i, given));
    }
    reach.push_back(dim(c.filter, -2));
    const Tensor full = convert(dim_vector(reach), DType::int32);
    const Attributes settings = {{"strides", kernel_sizes(c.strides)}, {"padding", "VALID"}};
    const char* op = count == 3 ? "Conv3DBackpropInputV2" : "Conv2DBackpropInput";
    Tensor y =
        by_groups(c.x, spread_filter(c), options.groups, [&](const Tensor& x, const Tensor& f) {
          if (count > 1) return with_dims(run(op, {full, f, x}, settings), reach);
          const Tensor image = run(op, {full, with_axis(f, 0), with_axis(x, 1)}, settings);
          return without_axis(with_dims(image, reach), 1);
        });
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t axis = Convolution::axis(i);
      const Dim start = c.margins.slide(i, sizes[i], c.window[i], c.strides[i]).before;
      y = slice_along(fit_along(y, axis, start + sizes[i]), axis, start, sizes[i]);
    }
    return convert(y, c.dtype);
  });
}

}  // namespace

Tensor conv1d(const Tensor& x, const Tensor& filter, const ConvOptions& options) {
  return convolve("conv1d", 1, x, filter, options);
}

Tensor conv2d(const Tensor& x, const Tensor& filter, const ConvOptions& options) {
  return convolve("conv2d", 2, x, filter, options);
}

Tensor conv3d(const Tensor& x, const Tensor& filter, const ConvOptions& options) {
  return convolve("conv3d", 3, x, filter, options);
}

Tensor depthwise_conv1d(const Tensor& x, const Tensor& filter,
                        const DepthwiseConvOptions& options) {
  return convolve_depthwise("depthwise_conv1d", 1, x, filter, options);
}

Tensor depthwise_conv2d(const Tensor& x, const Tensor& filter,
                        const DepthwiseConvOptions& options) {
  return convolve_depthwise("depthwise_conv2d", 2, x, filter, options);
}

Tensor conv1d_transpose(const Tensor& x, const Tensor& filter,
                        const ConvTransposeOptions& options) {
  return convolve_transposed("conv1d_transpose", 1, x, filter, options);
}

Tensor conv2d_transpose(const Tensor& x, const Tensor& filter,
                        const ConvTransposeOptions& options) {
  return convolve_transposed("conv2d_transpose", 2, x, filter, options);
}

Tensor conv3d_transpose(const Tensor& x, const Tensor& filter,
                        const ConvTransposeOptions& options) {
  return convolve_transposed("conv3d_transpose", 3, x, filter, options);
}

}  // namespace tenrill
