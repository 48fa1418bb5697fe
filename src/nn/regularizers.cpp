#include <tenrill/nn/regularizers.h>
#include <tenrill/ops/products.h>
#include <tenrill/ops/reshape.h>

#include "nn/blueprint.h"
#include "nn/numerics.h"
#include "nn/recipe.h"

namespace tenrill::nn {

Tensor Regularizer::operator()(const Tensor& x) const {
  return function_ ? as_float(sum(function_(x))) : zeros({});
}

Regularizer Regularizer::named(std::string_view name) {
  switch (
      Arguments("Regularizer").one_of("the name", name, {"l1", "l2", "orthogonal_regularizer"})) {
    case 0:
      return regularizers::l1();
    case 1:
      return regularizers::l2();
    default:
      return regularizers::orthogonal();
  }
}

namespace regularizers {

Regularizer l1(double factor) {
  Arguments("l1").not_negative("the factor", factor);
  return made_as<Regularizer>(
      "L1", [factor](const Tensor& x) { return factor * sum(abs(x)); }, factor);
}

Regularizer l2(double factor) {
  Arguments("l2").not_negative("the factor", factor);
  return made_as<Regularizer>(
      "L2", [factor](const Tensor& x) { return factor * sum(square(x)); }, factor);
}

Regularizer l1_l2(double l1_factor, double l2_factor) {
  return made_as<Regularizer>(
      "L1L2",
      [first = l1(l1_factor), second = l2(l2_factor)](const Tensor& x) {
        return first(x) + second(x);
      },
      l1_factor, l2_factor);
}

Regularizer orthogonal(const OrthogonalOptions& options) {
  const Arguments check("orthogonal");
  check.not_negative("the factor", options.factor);
  check.one_of("mode", options.mode, {"rows", "columns"});
  return made_as<Regularizer>(
      "OrthogonalRegularizer",
      [options](const Tensor& x) {
        ops::require(x.shape().is_fully_defined() && x.rank() == 2, x, "a matrix of known shape");
        const Tensor rows = unit_vectors(options.mode == "rows" ? x : transpose(x), 1);
        const std::int64_t count = rows.shape()[0];
        const Tensor overlaps = matmul(rows, rows, {.transpose_b = true}) * (1 - eye(count));
        return options.factor * sum(abs(overlaps)) / (count * (count - 1));
      },
      options);
}

}  // namespace regularizers
}  // namespace tenrill::nn
