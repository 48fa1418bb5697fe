#include <tenrill/nn/constraints.h>

#include "nn/blueprint.h"
#include "nn/numerics.h"
#include "nn/recipe.h"

namespace tenrill::nn {

Constraint Constraint::named(std::string_view name) {
  static const std::map<std::string_view, Constraint> table{
      {"max_norm", constraints::max_norm()},
      {"min_max_norm", constraints::min_max_norm()},
      {"non_neg", constraints::non_neg()},
      {"unit_norm", constraints::unit_norm()},
  };
  const auto found = table.find(name);
  if (found == table.end()) {
    fail("there is no constraint \"{}\". There are: {}.", name, quoted_list(table));
  }
  return found->second;
}

namespace constraints {

Constraint max_norm(double max_value, const NormOptions& options) {
  return made_as<Constraint>(
      "MaxNorm", min_max_norm({.max_value = max_value, .axis = options.axis}), max_value, options);
}

Constraint min_max_norm(const MinMaxNormOptions& options) {
  const Arguments check("the norm constraint");
  check.not_negative("max_value less min_value", options.max_value - options.min_value);
  check.fraction("rate", options.rate);
  return made_as<Constraint>(
      "MinMaxNorm",
      [options](const Tensor& x) {
        const Tensor norms = sqrt(sum(square(x), {.axis = options.axis, .keepdims = true}));
        const Tensor bounded = clip(norms, options.min_value, options.max_value);
        return x * ((options.rate * bounded + (1 - options.rate) * norms) / (epsilon + norms));
      },
      options);
}

Constraint unit_norm(const NormOptions& options) {
  return made_as<Constraint>("UnitNorm", min_max_norm({.min_value = 1, .axis = options.axis}),
                             options);
}

Constraint non_neg() {
  return made_as<Constraint>("NonNeg", [](const Tensor& x) { return maximum(x, 0); });
}

}  // namespace constraints
}  // namespace tenrill::nn
