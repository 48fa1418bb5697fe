#include <tenrill/ops/pooling.h>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/sliding.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor pool(const char* name, std::string_view op, std::size_t count, const Tensor& given,
            const SpatialSizes& window, const PoolOptions& options) {
  return with_context(name, [&] {
    const DType dtype = given.dtype();
    if (op == "MaxPool") {
      require(is_floating(dtype) || is_integer(dtype), given, "real numbers");
    } else {
      require(is_floating(dtype), given, "a floating-point dtype");
      require(count < 3 || dtype != DType::float64, given, "at most 32 bits: no kernel has more");
    }
    const Ints sizes = per_axis("the window", window, count, {});
    const Ints strides = per_axis("strides", options.strides, count, sizes);
    const Margins margins(options.padding, count);
    Tensor x = with_spatial_rank("input", given, count);
    const Dim channels = dim(x, -1);
    const Dims reach(sizes.begin(), sizes.end());
    x = fitting(x, reach, margins,
                checked_order(channels, 1, channels, "the input has no channels"));
    if (count == 3) x = reached_part(x, reach, strides, margins);
    if (count == 1) x = with_axis(x, 1);
    if (op != "MaxPool") x = widened(x);
    x = run(op, {x},
            {{"ksize", kernel_sizes(sizes)},
             {"strides", kernel_sizes(strides)},
             {"padding", margins.attribute()}});
    return convert(count == 1 ? without_axis(x, 1) : x, dtype);
  });
}

}  // namespace

Tensor max_pool1d(const Tensor& x, const SpatialSizes& window, const PoolOptions& options) {
  return pool("max_pool1d", "MaxPool", 1, x, window, options);
}

Tensor max_pool2d(const Tensor& x, const SpatialSizes& window, const PoolOptions& options) {
  return pool("max_pool2d", "MaxPool", 2, x, window, options);
}

Tensor max_pool3d(const Tensor& x, const SpatialSizes& window, const PoolOptions& options) {
  return pool("max_pool3d", "MaxPool3D", 3, x, window, options);
}

Tensor avg_pool1d(const Tensor& x, const SpatialSizes& window, const PoolOptions& options) {
  return pool("avg_pool1d", "AvgPool", 1, x, window, options);
}

Tensor avg_pool2d(const Tensor& x, const SpatialSizes& window, const PoolOptions& options) {
  return pool("avg_pool2d", "AvgPool", 2, x, window, options);
}

Tensor avg_pool3d(const Tensor& x, const SpatialSizes& window, const PoolOptions& options) {
  return pool("avg_pool3d", "AvgPool3D", 3, x, window, options);
}

}  // namespace tenrill
