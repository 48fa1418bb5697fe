#include <tenrill/base/limits.h>
#include <tenrill/nn/layers/reshaping.h>
#include <tenrill/ops/image.h>

#include "base/sizes.h"
#include "nn/layers/common.h"
#include "nn/recipe.h"
#include "ops/sliding.h"

namespace tenrill::nn {
namespace {

Blueprint rearranging(const std::string& kind, const std::string& name, Builder build) {
  return {.kind = kind, .name = name, .casting = Casting::floats, .build = std::move(build)};
}

Dim sample_size(const Tensor& x) {
  ops::require(ops::rank_of(x) > 0, x, "a batch");
  const Dims sizes = ops::dims(x);
  return ops::product(std::span(sizes).subspan(1));
}

Tensor reshaped_samples(const Tensor& x, const Shape& target) {
  const Dim size = sample_size(x);
  Ints fixed(target.begin(), target.end());
  std::erase(fixed, Shape::unknown);
  const auto given = static_cast<std::int64_t>(checked_byte_size(1, fixed));
  if (size.known() && (target.is_fully_defined() ? size.value() != given
                                                 : given == 0 || size.value() % given != 0)) {
    fail("a sample of {} does not fit the shape {}", ops::describe(x), to_string(target));
  }
  Dims sizes = {ops::dim(x, 0)};
  for (const std::int64_t each : target)
    sizes.push_back(each == Shape::unknown ? size / given : each);
  return ops::with_dims(x, sizes);
}

std::vector<SpatialPadding::Ends> ends_of(const Arguments& check, const Borders& borders,
                                          std::size_t axes) {
  std::vector<SpatialPadding::Ends> ends = borders.ends;
  for (const std::int64_t size : borders.sizes) ends.emplace_back(size, size);
  if (borders.sizes.size() == 1) ends.resize(axes, ends.front());
  if (borders.sizes.size() == 2 && axes == 1) ends = {{borders.sizes[0], borders.sizes[1]}};
  if (ends.size() != axes) fail("{}: got sizes for {} axes", check.kind(), ends.size());
  for (const auto& [before, after] : ends) {
    check.not_negative("a size", std::min(before, after));
    if (const std::int64_t size = std::max(before, after); size > limits::max_window_size)
      fail("{}: a size is {}; the limit is {}", check.kind(), size, limits::max_window_size);
  }
  return ends;
}

using AllEnds = std::vector<SpatialPadding::Ends>;
using ChangeEnds = Tensor (*)(const Tensor&, const Layout&, const AllEnds&);

Blueprint at_borders(const char* stem, int axes, const Borders& borders,
                     const LayoutOptions& options, ChangeEnds change) {
  const Arguments check(kind_over(stem, axes));
  const Layout layout(check, options.data_format);
  const auto ends = ends_of(check, borders, static_cast<std::size_t>(axes));
  return rearranging(check.kind(), options.name, computing_at_rank(axes + 2, [=](const Tensor& x) {
                       return change(x, layout, ends);
                     }));
}

// In one op, which the optimiser can then make part of a convolution.
Tensor zero_padded(const Tensor& x, const Layout& layout, const AllEnds& ends) {
  Ints counts(2 * x.rank(), 0);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const auto axis = static_cast<std::size_t>(layout.spatial_axis(i));
    counts[2 * axis] = ends[i].before;
    counts[(2 * axis) + 1] = ends[i].after;
  }
  return ops::run("Pad", {x, Tensor::copy(counts, {ops::rank_of(x), 2})});
}

Tensor cropped(const Tensor& whole, const Layout& layout, const AllEnds& ends) {
  Tensor x = whole;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const std::int64_t axis = layout.spatial_axis(i);
    const Dim left = ops::dim(x, axis) - (ends[i].before + ends[i].after);
    const std::string message =
        fmt::format("the cropping leaves nothing of axis {} of {}", axis, ops::describe(x));
    x = ops::slice_along(x, axis, ends[i].before, ops::checked_order(left, 1, left, message));
  }
  return x;
}

Tensor stretched(const Tensor& x, std::int64_t axis, std::int64_t factor) {
  Dims sizes = ops::dims(x);
  sizes[static_cast<std::size_t>(axis)] = sizes[static_cast<std::size_t>(axis)] * factor;
  return ops::with_dims(stack(Tensors(static_cast<std::size_t>(factor), x), axis + 1), sizes);
}

Blueprint upsampling(int axes, const SpatialSizes& size, const UpSamplingOptions& options) {
  const Arguments check(kind_over("UpSampling", axes));
  const Layout layout(check, options.data_format);
  const Ints factors = with_context(check.kind(), [&] {
    return ops::per_axis("size", size, static_cast<std::size_t>(axes), {});
  });
  if (axes != 2) check.one_of("interpolation", options.interpolation, {"nearest"});
  check.one_of("interpolation", options.interpolation,
               {"nearest", "bilinear", "bicubic", "lanczos3", "lanczos5"});
  return rearranging(check.kind(), options.name, computing_at_rank(axes + 2, [=](Tensor x) {
                       if (options.interpolation == "nearest") {
                         for (std::size_t i = 0; i < factors.size(); ++i)
                           x = stretched(x, layout.spatial_axis(i), factors[i]);
                         return x;
                       }
                       x = layout.to_last(x);
                       ops::require(x.shape()[1] >= 0 && x.shape()[2] >= 0, x,
                                    "images of known size, to interpolate");
                       return layout.from_last(image::resize(x, x.shape()[1] * factors[0],
                                                             x.shape()[2] * factors[1],
                                                             {.method = options.interpolation}));
                     }));
}

}  // namespace

Flatten::Flatten(const LayoutOptions& options)
    : BuiltInLayer(rearranging(
          "Flatten", options.name,
          computing([layout = Layout(Arguments("Flatten"), options.data_format)](const Tensor& x) {
            return reshaped_samples(x.rank() > 2 ? layout.to_last(x) : x, {Shape::unknown});
          }))) {
  remember(*this, options);
}

Reshape::Reshape(const Shape& target_shape, const LayerOptions& options)
    : BuiltInLayer(rearranging("Reshape", options.name, computing([=](const Tensor& x) {
                                 return reshaped_samples(x, target_shape);
                               }))) {
  if (!target_shape.has_rank() || std::ranges::count(target_shape, Shape::unknown) > 1) {
    fail("Reshape: the shape is {}; expected at most one size of -1", to_string(target_shape));
  }
  remember(*this, target_shape, options);
}

Permute::Permute(const Ints& dims, const LayerOptions& options)
    : BuiltInLayer(rearranging("Permute", options.name,
                               computing_at_rank(std::ssize(dims) + 1, [=](const Tensor& x) {
                                 Ints order = dims;
                                 order.insert(order.begin(), 0);
                                 return ops::permuted(x, order);
                               }))) {
  for (std::int64_t axis = 1; axis <= std::ssize(dims); ++axis) {
    if (std::ranges::count(dims, axis) != 1)
      fail("Permute: dims lacks {}; expected each axis from 1 on", axis);
  }
  remember(*this, dims, options);
}

RepeatVector::RepeatVector(std::int64_t n, const LayerOptions& options)
    : BuiltInLayer(
          rearranging("RepeatVector", options.name, computing_at_rank(2, [=](const Tensor& x) {
                        return tile(ops::with_axis(x, 1), {1, n, 1});
                      }))) {
  Arguments("RepeatVector").positive("n", n);
  remember(*this, n, options);
}

template <int N>
ZeroPadding<N>::ZeroPadding(const Borders& padding, const LayoutOptions& options)
    : BuiltInLayer(at_borders("ZeroPadding", N, padding, options, zero_padded)) {
  remember(*this, padding, options);
}

template <int N>
Cropping<N>::Cropping(const Borders& cropping, const LayoutOptions& options)
    : BuiltInLayer(at_borders("Cropping", N, cropping, options, cropped)) {
  remember(*this, cropping, options);
}

template <int N>
UpSampling<N>::UpSampling(const SpatialSizes& size, const UpSamplingOptions& options)
    : BuiltInLayer(upsampling(N, size, options)) {
  remember(*this, size, options);
}

template class ZeroPadding<1>;
template class ZeroPadding<2>;
template class ZeroPadding<3>;
template class Cropping<1>;
template class Cropping<2>;
template class Cropping<3>;
template class UpSampling<1>;
template class UpSampling<2>;
template class UpSampling<3>;

}  // namespace tenrill::nn
