#include <tenrill/nn/layers/pooling.h>
#include <tenrill/ops/pooling.h>

#include "nn/layers/common.h"
#include "nn/recipe.h"
#include "ops/sliding.h"

namespace tenrill::nn {
namespace {

using Pool = Tensor (*)(const Tensor&, const SpatialSizes&, const PoolOptions&);

Blueprint window_pooling(const char* stem, int axes, const std::array<Pool, 3>& pools,
                         const SpatialSizes& pool_size, const PoolingOptions& options) {
  const Arguments check(kind_over(stem, axes));
  const Layout layout(check, options.data_format);
  check.one_of("padding", options.padding, {"valid", "same"});
  const auto count = static_cast<std::size_t>(axes);
  with_context(check.kind(), [&] {
    ops::per_axis("strides", options.strides, count,
                  ops::per_axis("pool_size", pool_size, count, {}));
  });
  return {
      .kind = check.kind(),
      .name = options.name,
      .build =
          computing_at_rank(axes + 2,
                            [=, pool = pools.at(count - 1)](const Tensor& x) {
                              return layout.from_last(pool(layout.to_last(x), pool_size,
                                                           {options.strides, options.padding}));
                            }),
  };
}

using Reduction = Tensor (*)(const Tensor&, const ReduceOptions&);

Blueprint global_pooling(const char* stem, int axes, Reduction reduce,
                         const GlobalPoolingOptions& options) {
  const Arguments check(kind_over(stem, axes));
  const Layout layout(check, options.data_format);
  Ints spatial;
  while (std::ssize(spatial) < axes) spatial.push_back(layout.spatial_axis(spatial.size()));
  const ReduceOptions over{.axis = spatial, .keepdims = options.keepdims};
  return {
      .kind = check.kind(),
      .name = options.name,
      .build = computing_at_rank(
          axes + 2,
          [=](const Tensor& x) {
            if (axes > 1 || reduce != mean || !mask_of(x).defined()) return reduce(x, over);
            const Tensor mask = ops::with_axis(mask_of(x), layout.channel_axis());
            // A sample that is all padding gives zeros, where Keras gives NaN.
            return divide_no_nan(sum(where(mask, x, 0), over), sum(as_float(mask), over));
          }),
  };
}

}  // namespace

template <int N>
MaxPooling<N>::MaxPooling(const SpatialSizes& pool_size, const PoolingOptions& options)
    : BuiltInLayer(window_pooling("MaxPooling", N, {max_pool1d, max_pool2d, max_pool3d}, pool_size,
                                  options)) {
  remember(*this, pool_size, options);
}

template <int N>
AveragePooling<N>::AveragePooling(const SpatialSizes& pool_size, const PoolingOptions& options)
    : BuiltInLayer(window_pooling("AveragePooling", N, {avg_pool1d, avg_pool2d, avg_pool3d},
                                  pool_size, options)) {
  remember(*this, pool_size, options);
}

template <int N>
GlobalMaxPooling<N>::GlobalMaxPooling(const GlobalPoolingOptions& options)
    : BuiltInLayer(global_pooling("GlobalMaxPooling", N, max, options)) {
  remember(*this, options);
}

template <int N>
GlobalAveragePooling<N>::GlobalAveragePooling(const GlobalPoolingOptions& options)
    : BuiltInLayer(global_pooling("GlobalAveragePooling", N, mean, options)) {
  remember(*this, options);
}

template class MaxPooling<1>;
template class MaxPooling<2>;
template class MaxPooling<3>;
template class AveragePooling<1>;
template class AveragePooling<2>;
template class AveragePooling<3>;
template class GlobalMaxPooling<1>;
template class GlobalMaxPooling<2>;
template class GlobalMaxPooling<3>;
template class GlobalAveragePooling<1>;
template class GlobalAveragePooling<2>;
template class GlobalAveragePooling<3>;

}  // namespace tenrill::nn
