#include <tenrill/nn/initializers.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/linalg.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/random.h>
#include <tenrill/ops/reshape.h>

#include <cmath>

#include "nn/blueprint.h"
#include "nn/fans.h"
#include "nn/recipe.h"
#include "nn/seeds.h"

namespace tenrill::nn {

using detail::InitializerAccess;

struct detail::InitializerAccess {
  template <class F>
  static const F* target(const Initializer& initializer) {
    return initializer.function_.target<F>();
  }
};

namespace {

Fans fans_of(const Shape& shape) {
  if (shape.rank() == 0) return {};
  const auto last = static_cast<double>(shape[-1]);
  if (shape.rank() == 1) return {last, last};
  double window = 1;
  for (const std::int64_t size : shape.dims().first(shape.rank() - 2)) {
    window *= static_cast<double>(size);
  }
  return {window * static_cast<double>(shape[-2]), window * last};
}

struct ScaledVariance {
  Tensor operator()(const Shape& shape) const {
    const auto [in, out] = fans.value_or(fans_of(shape));
    const double fan =
        options.mode == "fan_avg" ? (in + out) / 2 : (options.mode == "fan_in" ? in : out);
    const double variance = options.scale / std::max(1.0, fan);
    const Tensor seed = seed_pair(options.seed);
    if (options.distribution == "uniform") {
      const double limit = std::sqrt(3 * variance);
      return random::uniform(shape, {.minval = -limit, .maxval = limit, .seed = seed});
    }
    if (options.distribution == "untruncated_normal") {
      return random::normal(shape, {.stddev = std::sqrt(variance), .seed = seed});
    }
    constexpr double spread_after_truncation = 0.87962566103423978;
    return random::truncated_normal(
        shape, {.stddev = std::sqrt(variance) / spread_after_truncation, .seed = seed});
  }

  initializers::VarianceScalingOptions options;
  std::optional<Fans> fans = {};
};

}  // namespace

Initializer with_fans(const Initializer& initializer, const Fans& fans) {
  const auto* scaled = InitializerAccess::target<ScaledVariance>(initializer);
  return scaled == nullptr || scaled->fans ? initializer : ScaledVariance{scaled->options, fans};
}

Tensor Initializer::operator()(const Shape& shape) const {
  static_cast<void>(shape.num_elements());  // throws for an unknown size
  const Tensor value = function_(shape);
  if (value.shape() != shape) {
    fail("the initializer gave {} for the shape {}", ops::describe(value), to_string(shape));
  }
  return ops::convert(value, DType::float32);
}

Initializer Initializer::named(std::string_view name) {
  using namespace initializers;
  static const std::map<std::string_view, Initializer> table{
      {"glorot_normal", glorot_normal()},
      {"glorot_uniform", glorot_uniform()},
      {"he_normal", he_normal()},
      {"he_uniform", he_uniform()},
      {"identity", identity()},
      {"lecun_normal", lecun_normal()},
      {"lecun_uniform", lecun_uniform()},
      {"normal", random_normal()},
      {"ones", initializers::ones()},
      {"orthogonal", orthogonal()},
      {"random_normal", random_normal()},
      {"random_uniform", random_uniform()},
      {"truncated_normal", truncated_normal()},
      {"uniform", random_uniform()},
      {"variance_scaling", variance_scaling()},
      {"zeros", initializers::zeros()},
  };
  const auto found = table.find(name);
  if (found == table.end()) {
    fail("there is no initializer \"{}\". There are: {}.", name, quoted_list(table));
  }
  return found->second;
}

namespace initializers {

Initializer zeros() { return made_as<Initializer>("Zeros", constant(0)); }

Initializer ones() { return made_as<Initializer>("Ones", constant(1)); }

Initializer constant(double value) {
  return made_as<Initializer>(
      "Constant", [value](const Shape& shape) { return full(shape, value, DType::float32); },
      value);
}

Initializer constant(const Tensor& value) {
  return [value](const Shape& shape) { return broadcast_to(value, shape); };
}

Initializer identity(double gain) {
  return made_as<Initializer>(
      "Identity",
      [gain](const Shape& shape) {
        if (shape.rank() != 2)
          fail("identity: the shape is {}; expected a matrix's", to_string(shape));
        return eye(shape[0], {.columns = shape[1]}) * gain;
      },
      gain);
}

Initializer orthogonal(const OrthogonalOptions& options) {
  return made_as<Initializer>(
      "Orthogonal",
      [options](const Shape& shape) {
        if (shape.rank() < 2) {
          fail("orthogonal: the shape is {}; expected 2 or more axes", to_string(shape));
        }
        const std::int64_t columns = shape[-1];
        const std::int64_t rows =
            static_cast<std::int64_t>(shape.num_elements()) / std::max<std::int64_t>(columns, 1);
        const auto [q, r] = linalg::qr(random::normal(
            {std::max(rows, columns), std::min(rows, columns)}, {.seed = seed_pair(options.seed)}));
        // Without the signs, the matrices would not be equally likely.
        const Tensor tall = q * sign(diagonal(r));
        return reshape(rows < columns ? transpose(tall) : tall, shape) * options.gain;
      },
      options);
}

Initializer random_normal(const NormalOptions& options) {
  return made_as<Initializer>(
      "RandomNormal",
      [options](const Shape& shape) {
        return random::normal(
            shape,
            {.mean = options.mean, .stddev = options.stddev, .seed = seed_pair(options.seed)});
      },
      options);
}

Initializer truncated_normal(const NormalOptions& options) {
  return made_as<Initializer>(
      "TruncatedNormal",
      [options](const Shape& shape) {
        return random::truncated_normal(
            shape,
            {.mean = options.mean, .stddev = options.stddev, .seed = seed_pair(options.seed)});
      },
      options);
}

Initializer random_uniform(const UniformOptions& options) {
  return made_as<Initializer>(
      "RandomUniform",
      [options](const Shape& shape) {
        return random::uniform(
            shape,
            {.minval = options.minval, .maxval = options.maxval, .seed = seed_pair(options.seed)});
      },
      options);
}

Initializer variance_scaling(const VarianceScalingOptions& options) {
  const Arguments check("variance_scaling");
  check.positive("scale", options.scale);
  check.one_of("mode", options.mode, {"fan_in", "fan_out", "fan_avg"});
  check.one_of("distribution", options.distribution,
               {"truncated_normal", "normal", "untruncated_normal", "uniform"});
  return made_as<Initializer>("VarianceScaling", ScaledVariance{options}, options);
}

Initializer glorot_uniform(const SeedOptions& options) {
  return made_as<Initializer>("GlorotUniform",
                              variance_scaling({1, "fan_avg", "uniform", options.seed}), options);
}

Initializer glorot_normal(const SeedOptions& options) {
  return made_as<Initializer>(
      "GlorotNormal", variance_scaling({1, "fan_avg", "truncated_normal", options.seed}), options);
}

Initializer he_uniform(const SeedOptions& options) {
  return made_as<Initializer>("HeUniform", variance_scaling({2, "fan_in", "uniform", options.seed}),
                              options);
}

Initializer he_normal(const SeedOptions& options) {
  return made_as<Initializer>(
      "HeNormal", variance_scaling({2, "fan_in", "truncated_normal", options.seed}), options);
}

Initializer lecun_uniform(const SeedOptions& options) {
  return made_as<Initializer>("LecunUniform",
                              variance_scaling({1, "fan_in", "uniform", options.seed}), options);
}

Initializer lecun_normal(const SeedOptions& options) {
  return made_as<Initializer>(
      "LecunNormal", variance_scaling({1, "fan_in", "truncated_normal", options.seed}), options);
}

}  // namespace initializers
}  // namespace tenrill::nn
