#pragma once

#include <tenrill/nn/activation.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/reshape.h>

#include <algorithm>

#include "nn/blueprint.h"
#include "nn/numerics.h"
#include "ops/along.h"

// What the built-in layers share.
namespace tenrill::nn {

using ops::Dim;
using ops::Dims;
using ops::Ints;

/// The kind of a layer over `axes` axes: "Conv2D".
inline std::string kind_over(std::string_view stem, int axes) {
  return fmt::format("{}{}D", stem, axes);
}

/// Where the channels are. Kernels want them last.
class Layout {
 public:
  Layout(const Arguments& check, std::string_view data_format)
      : is_first_(check.one_of("data_format", data_format, {"channels_last", "channels_first"}) ==
                  1) {}

  [[nodiscard]] std::int64_t channel_axis() const { return is_first_ ? 1 : -1; }
  [[nodiscard]] std::int64_t spatial_axis(std::size_t i) const {
    return static_cast<std::int64_t>(i) + (is_first_ ? 2 : 1);
  }
  [[nodiscard]] Tensor to_last(const Tensor& x) const { return is_first_ ? moveaxis(x, 1, -1) : x; }
  [[nodiscard]] Tensor from_last(const Tensor& x) const {
    return is_first_ ? moveaxis(x, -1, 1) : x;
  }

 private:
  bool is_first_;
};

/// The builder of a layer that has no weights and an input of that rank.
inline Builder computing_at_rank(std::int64_t rank, std::function<Tensor(const Tensor&)> function) {
  return [rank, plain = computing(std::move(function))](Site& site) {
    site.require_rank(rank);
    return plain(site);
  };
}

/// The kernel, made as the options of a layer say.
template <class Options>
Variable make_kernel(Site& site, const Shape& shape, const Options& options) {
  return site.weight(
      "kernel", shape,
      {options.kernel_initializer, true, options.kernel_regularizer, options.kernel_constraint});
}

/// Likewise the bias; undefined if it has none.
template <class Options>
Variable make_bias(Site& site, const Shape& shape, const Options& options) {
  if (!options.use_bias) return {};
  return site.weight(
      "bias", shape,
      {options.bias_initializer, true, options.bias_regularizer, options.bias_constraint});
}

/// `x` plus a vector along its last axis, if there is one.
inline Tensor biased(const Tensor& x, const Variable& bias) {
  return bias.defined() ? ops::run("BiasAdd", {x, bias}) : x;
}

/// `x` times a matrix, on its last axis.
Tensor projected(const Tensor& x, const Tensor& matrix);

/// `x` with values zeroed at random and the others scaled up, as Keras draws them.
Tensor dropped(const Tensor& x, double rate, const Dims& noise_shape, const Tensor& seed);

/// Zeros where a mask without the last axis is false.
inline Tensor zeroed_where_masked(const Tensor& x, const Tensor& mask) {
  return mask.defined() ? where(ops::with_axis(mask, -1), x, 0) : x;
}

/// Probabilities over several axes.
Tensor softmax_over(const Tensor& x, const Ints& axes);

/// Sizes for a random draw or a fill, which a graph knows as far as they are known.
Sizes sizes_of(const Dims& dims);

}  // namespace tenrill::nn
