#include <tenrill/nn/layers/normalization.h>

#include "distribute/collectives.h"
#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

struct Moments {
  Tensor mean;
  Tensor variance;
};

Moments moments_of(const Tensor& x, const Ints& axes, const Tensor& mask = {}) {
  const ReduceOptions over{.axis = axes, .keepdims = true};
  if (!mask.defined()) {
    const Tensor centre = mean(x, over);
    // The variance's slope in the mean is zero, so it need not be computed.
    return {centre, mean(squared_difference(x, stop_gradient(centre)), over)};
  }
  ops::require(mask.rank() + 1 == x.rank(), mask, "a mask without the input's last axis");
  const Tensor count = sum(zeroed_where_masked(ones_like(x), mask), over) + epsilon;
  const Tensor centre = sum(zeroed_where_masked(x, mask), over) / count;
  return {centre, sum(square(zeroed_where_masked(x - centre, mask)), over) / count};
}

// Over the rows of all replicas.
Moments shared_moments_of(const distribute::Group& replicas, const Tensor& x, const Ints& axes,
                          const Tensor& mask) {
  const auto own_sum = [&](const Tensor& values) {
    return sum(zeroed_where_masked(values, mask), {.axis = axes, .keepdims = true});
  };
  const auto total = [&](const Tensor& own) {
    return distribute::differentiable_sum(replicas, distribute::unless_stand_in(replicas, own));
  };
  const Tensors sums = unstack(total(stack({own_sum(ones_like(x)), own_sum(x)})));
  const Tensor count = mask.defined() ? sums[0] + epsilon : sums[0];
  const Tensor centre = sums[1] / count;
  return {centre, total(own_sum(squared_difference(x, stop_gradient(centre)))) / count};
}

// The axes that a layer's weights vary along.
struct WeightAxes {
  WeightAxes(Site& site, const Axes& given)
      : axes(ops::normalize_axes(given.list(), site.rank())),
        spread(site.shapes().front().rank(), 1) {
    if (axes.empty()) fail("axis is empty; expected one or more");
    std::ranges::sort(axes);
    site.require_rank(site.rank());
    for (const std::int64_t axis : axes) {
      shape.push_back(site.fixed_size(axis));
      spread[static_cast<std::size_t>(axis)] = shape.back();
    }
  }

  Ints axes;
  Ints shape;
  Ints spread;  // with 1 for each other axis
};

// The scale and the offset that follow a normalisation.
class Affine {
 public:
  template <class Options>
  Affine(Site& site, const Shape& shape, const Options& options) : epsilon_(options.epsilon) {
    if (options.scale) {
      gamma_ = site.weight(
          "gamma", shape,
          {options.gamma_initializer, true, options.gamma_regularizer, options.gamma_constraint});
    }
    if (options.center) {
      beta_ = site.weight(
          "beta", shape,
          {options.beta_initializer, true, options.beta_regularizer, options.beta_constraint});
    }
  }

  [[nodiscard]] Tensor normalize(const Tensor& x, const Moments& moments,
                                 const Ints& spread) const {
    Tensor factor = rsqrt(moments.variance + epsilon_);
    if (gamma_.defined()) factor *= reshape(gamma_, spread);
    const Tensor shift = moments.mean * factor;
    return x * factor + (beta_.defined() ? reshape(beta_, spread) - shift : -shift);
  }

 private:
  double epsilon_;
  Variable gamma_;
  Variable beta_;
};

Ints axes_but(std::int64_t first, std::int64_t rank, std::int64_t left_out) {
  Ints axes;
  for (std::int64_t axis = first; axis < rank; ++axis) {
    if (axis != left_out) axes.push_back(axis);
  }
  return axes;
}

Forward build_batch_normalization(Site& site, const BatchNormalizationOptions& options) {
  const WeightAxes channels(site, options.axis);
  const Affine affine(site, channels.shape, options);
  const Variable moving_mean =
      site.weight("moving_mean", channels.shape, {options.moving_mean_initializer, false});
  const Variable moving_variance =
      site.weight("moving_variance", channels.shape, {options.moving_variance_initializer, false});
  const Ints others = axes_but(0, site.rank(), channels.axes.front());
  return [=, kept = options.momentum, synchronized = options.synchronized](const Call& call) {
    const Ints& spread = channels.spread;
    if (!call.training || call.frozen) {
      return Tensors{affine.normalize(
          call.x(), {reshape(moving_mean, spread), reshape(moving_variance, spread)}, spread)};
    }
    const distribute::Group* replicas = synchronized ? distribute::current_replicas() : nullptr;
    const Moments moments = replicas != nullptr
                                ? shared_moments_of(*replicas, call.x(), others, call.options.mask)
                                : moments_of(call.x(), others, call.options.mask);
    const auto follow = [&](const Variable& moving, const Tensor& value) {
      moving.assign_sub((moving - reshape(value, channels.shape)) * (1 - kept));
    };
    follow(moving_mean, moments.mean);
    follow(moving_variance, moments.variance);
    return Tensors{affine.normalize(call.x(), moments, spread)};
  };
}

Forward build_group_normalization(Site& site, const GroupNormalizationOptions& options) {
  const WeightAxes channels(site, options.axis);
  const std::int64_t axis = channels.axes.front();
  const std::int64_t count = channels.shape.front();
  const std::int64_t groups = options.groups == -1 ? count : options.groups;
  if (axis == 0) fail("the axis is the batch's");
  if (groups < 1 || count % groups != 0) fail("{} groups do not divide {} channels", groups, count);
  const Affine affine(site, channels.shape, options);
  const auto grouped = [=](auto sizes) {
    sizes[static_cast<std::size_t>(axis)] = count / groups;
    sizes.insert(sizes.begin() + axis, groups);
    return sizes;
  };
  const Ints within = axes_but(1, site.rank() + 1, axis);
  return [=](const Call& call) {
    const Dims sizes = ops::dims(call.x());
    const Tensor x = ops::with_dims(call.x(), grouped(sizes));
    return Tensors{ops::with_dims(
        affine.normalize(x, moments_of(x, within), grouped(channels.spread)), sizes)};
  };
}

}  // namespace

BatchNormalization::BatchNormalization(const BatchNormalizationOptions& options)
    : BuiltInLayer({
          .kind = "BatchNormalization",
          .name = options.name,
          .masks = Masks::kept,
          .build = [=](Site& site) { return build_batch_normalization(site, options); },
      }) {
  Arguments("BatchNormalization").fraction("momentum", options.momentum);
  remember(*this, options);
}

LayerNormalization::LayerNormalization(const LayerNormalizationOptions& options)
    : BuiltInLayer({
          .kind = "LayerNormalization",
          .name = options.name,
          .masks = Masks::kept,
          .build = [=](Site& site) -> Forward {
            const WeightAxes over(site, options.axis);
            const Affine affine(site, over.shape, options);
            return [=](const Call& call) {
              return Tensors{
                  affine.normalize(call.x(), moments_of(call.x(), over.axes), over.spread)};
            };
          },
      }) {
  remember(*this, options);
}

GroupNormalization::GroupNormalization(const GroupNormalizationOptions& options)
    : BuiltInLayer({
          .kind = "GroupNormalization",
          .name = options.name,
          .masks = Masks::kept,
          .build = [=](Site& site) { return build_group_normalization(site, options); },
      }) {
  remember(*this, options);
}

RMSNormalization::RMSNormalization(const RMSNormalizationOptions& options)
    : BuiltInLayer({
          .kind = "RMSNormalization",
          .name = options.name,
          .build = [=](Site& site) -> Forward {
            const WeightAxes over(site, options.axis);
            const Variable scale = site.weight("scale", over.shape, {"ones"});
            return [=](const Call& call) {
              const Tensor power = mean(square(call.x()), {.axis = over.axes, .keepdims = true});
              return Tensors{call.x() * rsqrt(power + options.epsilon) *
                             reshape(scale, over.spread)};
            };
          },
      }) {
  remember(*this, options);
}

UnitNormalization::UnitNormalization(const UnitNormalizationOptions& options)
    : BuiltInLayer({
          .kind = "UnitNormalization",
          .name = options.name,
          .masks = Masks::kept,
          .build = computing([=](const Tensor& x) { return unit_vectors(x, options.axis, 1e-12); }),
      }) {
  remember(*this, options);
}

}  // namespace tenrill::nn
