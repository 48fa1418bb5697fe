#include "nn/layers/common.h"

#include <tenrill/ops/activations.h>
#include <tenrill/ops/products.h>
#include <tenrill/ops/random.h>

namespace tenrill::nn {

Tensor projected(const Tensor& x, const Tensor& matrix) {
  if (x.rank() == 2) {
    // oneDNN takes longer to start on a small product than to compute it, and is never given this
    // op.
    constexpr std::size_t worth_onednn = 300'000;
    const bool is_small = x.shape().is_fully_defined() && matrix.shape().is_fully_defined() &&
                          matrix.size() * static_cast<std::size_t>(x.shape()[0]) < worth_onednn;
    return is_small ? ops::run("BatchMatMulV3", {x, matrix}, {{"Tout", x.dtype()}})
                    : matmul(x, matrix);
  }
  // One large product, whose gradient needs no sum over a batch of matrices.
  Dims sizes = ops::dims(x);
  const Dims rows = {ops::product(std::span(sizes).first(sizes.size() - 1)), sizes.back()};
  sizes.back() = ops::dim(matrix, 1);
  return ops::with_dims(matmul(ops::with_dims(x, rows), matrix), sizes);
}

Tensor dropped(const Tensor& x, double rate, const Dims& noise_shape, const Tensor& seed) {
  if (rate == 1) return zeros_like(x);
  const Tensor kept = random::uniform(sizes_of(noise_shape), {.seed = seed}) >= rate;
  return ensure_shape(where(kept, x / (1 - rate), 0), x.shape());
}

Tensor softmax_over(const Tensor& x, const Ints& axes) {
  if (axes.size() == 1) return softmax(x, {.axis = axes.front()});
  const Tensor powers = exp(x - stop_gradient(max(x, {.axis = axes, .keepdims = true})));
  return powers / sum(powers, {.axis = axes, .keepdims = true});
}

Sizes sizes_of(const Dims& dims) {
  if (!std::ranges::all_of(dims, &Dim::known)) return ops::dim_vector(dims);
  Ints sizes(dims.size());
  std::ranges::transform(dims, sizes.begin(), &Dim::value);
  return sizes;
}

}  // namespace tenrill::nn
