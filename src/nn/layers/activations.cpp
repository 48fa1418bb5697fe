#include <tenrill/nn/layers/activations.h>
#include <tenrill/ops/activations.h>

#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

Blueprint pointwise(const char* kind, const std::string& name,
                    std::function<Tensor(const Tensor&)> function) {
  return {
      .kind = kind, .name = name, .masks = Masks::kept, .build = computing(std::move(function))};
}

Tensor rectified(const Tensor& x, const ReLUOptions& options) {
  const auto& [limit, slope, threshold, name] = options;
  if (slope != 0 && !limit && threshold == 0) return leaky_relu(x, {.alpha = slope});
  if (slope == 0 && limit == 6 && threshold == 0) return relu6(x);
  Tensor y = threshold == 0 ? relu(x) : where(x > threshold, x, 0);
  if (limit) y = minimum(y, *limit);
  return slope == 0 ? y : y - slope * relu(threshold - x);
}

Forward build_prelu(Site& site, const PReLUOptions& options) {
  site.require_min_rank(2);
  site.require_rank(site.rank());
  const Ints shared = ops::normalize_axes(options.shared_axes, site.rank());
  Ints shape;
  for (std::int64_t axis = 1; axis < site.rank(); ++axis) {
    shape.push_back(std::ranges::count(shared, axis) > 0 ? 1 : site.fixed_size(axis));
  }
  const Variable alpha = site.weight(
      "alpha", shape,
      {options.alpha_initializer, true, options.alpha_regularizer, options.alpha_constraint});
  return [=](const Call& call) { return Tensors{relu(call.x()) - alpha * relu(-call.x())}; };
}

Tensor masked_softmax(const Tensor& x, const Axes& given) {
  const Ints axes = ops::normalize_axes(given.list(), ops::rank_of(x));
  const Tensor mask = mask_of(x);
  if (mask.defined()) {
    ops::require(mask.rank() <= x.rank(), mask, "a mask of no more axes than the input");
    return where(mask, softmax_over(where(mask, x, -1e9), axes), 0);
  }
  return axes == Ints{ops::rank_of(x) - 1} ? ActivationFunction("softmax")(x)
                                           : softmax_over(x, axes);
}

}  // namespace

Activation::Activation(const ActivationFunction& activation, const LayerOptions& options)
    : BuiltInLayer(pointwise("Activation", options.name, activation)) {
  remember(*this, activation, options);
}

ReLU::ReLU(const ReLUOptions& options)
    : BuiltInLayer(
          pointwise("ReLU", options.name, [=](const Tensor& x) { return rectified(x, options); })) {
  const Arguments check("ReLU");
  check.not_negative("max_value", options.max_value.value_or(0));
  check.not_negative("negative_slope", options.negative_slope);
  check.not_negative("threshold", options.threshold);
  remember(*this, options);
}

LeakyReLU::LeakyReLU(const LeakyReLUOptions& options)
    : BuiltInLayer(pointwise("LeakyReLU", options.name, [=](const Tensor& x) {
        return leaky_relu(x, {.alpha = options.negative_slope});
      })) {
  Arguments("LeakyReLU").not_negative("negative_slope", options.negative_slope);
  remember(*this, options);
}

PReLU::PReLU(const PReLUOptions& options)
    : BuiltInLayer({
          .kind = "PReLU",
          .name = options.name,
          .masks = Masks::kept,
          .build = [=](Site& site) { return build_prelu(site, options); },
      }) {
  remember(*this, options);
}

ELU::ELU(const ELUOptions& options)
    : BuiltInLayer(pointwise("ELU", options.name,
                             [=](const Tensor& x) { return elu(x, {.alpha = options.alpha}); })) {
  remember(*this, options);
}

Softmax::Softmax(const SoftmaxOptions& options)
    : BuiltInLayer(pointwise("Softmax", options.name,
                             [=](const Tensor& x) { return masked_softmax(x, options.axis); })) {
  Arguments("Softmax").positive("the number of axes", options.axis.list().size());
  remember(*this, options);
}

}  // namespace tenrill::nn
