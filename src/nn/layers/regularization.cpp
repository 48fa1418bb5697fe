#include <tenrill/nn/layers/regularization.h>
#include <tenrill/ops/random.h>

#include <cmath>

#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

using Disturb = std::function<Tensor(const Tensor& x, const Tensor& seed)>;

// A layer that does nothing outside training, or with an amount of 0.
template <class Options>
Blueprint noisy(const std::string& kind, const char* amount_name, double amount,
                const Options& options, const Disturb& disturb) {
  Arguments(kind).fraction(amount_name, amount);
  return {
      .kind = kind,
      .name = options.name,
      .masks = Masks::kept,
      .build = [=, seed = options.seed](Site& site) -> Forward {
        if (amount == 0) return [](const Call& call) { return call.inputs; };
        return [=, seeds = site.seeds(seed)](const Call& call) {
          return Tensors{call.training ? disturb(call.x(), seeds.next()) : call.x()};
        };
      },
  };
}

Dims noise_dims(const Tensor& x, const std::optional<Shape>& noise_shape) {
  if (!noise_shape) return ops::dims(x);
  const auto refuse = [&] {
    fail("noise_shape {} does not fit the input, {}", to_string(*noise_shape), ops::describe(x));
  };
  if (noise_shape->rank() > x.rank()) refuse();
  Dims sizes;
  for (const std::int64_t size : *noise_shape) {
    const Dim own = ops::dim(x, std::ssize(sizes) - std::ssize(noise_shape->dims()));
    if (size > 1 && own.known() && !own.is(size)) refuse();
    sizes.push_back(size == Shape::unknown ? own : size);
  }
  return sizes;
}

Tensor alpha_dropped(const Tensor& x, double rate, const Dims& noise_shape, const Tensor& seed) {
  constexpr double saturation = -1.6732632423543772 * 1.0507009873554805;  // selu's lower limit
  const Tensor kept = random::uniform(sizes_of(noise_shape), {.seed = seed}) >= rate;
  const double factor = 1 / std::sqrt((1 - rate) * (1 + rate * saturation * saturation));
  return ensure_shape(factor * where(kept, x, saturation) - factor * saturation * rate, x.shape());
}

Tensor normal_like(const Tensor& x, double mean, double stddev, const Tensor& seed) {
  return ensure_shape(
      random::normal(sizes_of(ops::dims(x)), {.mean = mean, .stddev = stddev, .seed = seed}),
      x.shape());
}

Blueprint spatial_dropout(int axes, double rate, const SpatialDropoutOptions& options) {
  const Arguments check(kind_over("SpatialDropout", axes));
  const Layout layout(check, options.data_format);
  Blueprint blueprint =
      noisy(check.kind(), "rate", rate, options, [=](const Tensor& x, const Tensor& seed) {
        Dims sizes(x.rank(), 1);
        sizes.front() = ops::dim(x, 0);
        (layout.channel_axis() == 1 ? sizes[1] : sizes.back()) = ops::dim(x, layout.channel_axis());
        return dropped(x, rate, sizes, seed);
      });
  blueprint.build = [axes, build = blueprint.build](Site& site) {
    site.require_rank(axes + 2);
    return build(site);
  };
  return blueprint;
}

}  // namespace

Dropout::Dropout(double rate, const DropoutOptions& options)
    : BuiltInLayer(
          noisy("Dropout", "rate", rate, options, [=](const Tensor& x, const Tensor& seed) {
            return dropped(x, rate, noise_dims(x, options.noise_shape), seed);
          })) {
  remember(*this, rate, options);
}

AlphaDropout::AlphaDropout(double rate, const DropoutOptions& options)
    : BuiltInLayer(
          noisy("AlphaDropout", "rate", rate, options, [=](const Tensor& x, const Tensor& seed) {
            return alpha_dropped(x, rate, noise_dims(x, options.noise_shape), seed);
          })) {
  Arguments("AlphaDropout").positive("1 less the rate", 1 - rate);
  remember(*this, rate, options);
}

template <int N>
SpatialDropout<N>::SpatialDropout(double rate, const SpatialDropoutOptions& options)
    : BuiltInLayer(spatial_dropout(N, rate, options)) {
  remember(*this, rate, options);
}

GaussianNoise::GaussianNoise(double stddev, const NoiseOptions& options)
    : BuiltInLayer(noisy("GaussianNoise", "stddev", stddev, options,
                         [=](const Tensor& x, const Tensor& seed) {
                           return x + normal_like(x, 0, stddev, seed);
                         })) {
  remember(*this, stddev, options);
}

GaussianDropout::GaussianDropout(double rate, const NoiseOptions& options)
    : BuiltInLayer(
          noisy("GaussianDropout", "rate", rate, options, [=](const Tensor& x, const Tensor& seed) {
            return x * normal_like(x, 1, std::sqrt(rate / (1 - rate)), seed);
          })) {
  Arguments("GaussianDropout").positive("1 less the rate", 1 - rate);
  remember(*this, rate, options);
}

ActivityRegularization::ActivityRegularization(const ActivityRegularizationOptions& options)
    : BuiltInLayer({
          .kind = "ActivityRegularization",
          .name = options.name,
          .masks = Masks::kept,
          .activity_regularizer = regularizers::l1_l2(options.l1, options.l2),
          .build = computing([](const Tensor& x) { return x; }),
      }) {
  remember(*this, options);
}

template class SpatialDropout<1>;
template class SpatialDropout<2>;
template class SpatialDropout<3>;

}  // namespace tenrill::nn
