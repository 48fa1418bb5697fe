#pragma once

#include <tenrill/tenrill.h>

#include "support/support.h"

// Models and data whose numbers can be worked out by hand.
namespace small {

/// y = weight * x, with the mean squared error and plain gradient descent.
inline tr::nn::Sequential line(double weight, double rate = 0,
                               const tr::nn::CompileOptions& options = {}) {
  namespace nn = tr::nn;
  nn::Sequential model(
      nn::Input({1}),
      nn::Dense(1, {.use_bias = false, .kernel_initializer = nn::initializers::constant(weight)}));
  model.compile(nn::SGD(rate), "mse", options);
  return model;
}

inline float weight_of(const tr::nn::Model& model) {
  return model.get_weights().at(0).item<float>();
}

/// The column 0, 1, 2...
inline tr::Tensor counting(int rows) {
  return tr::cast(tr::arange(rows), tr::DType::float32).reshape({rows, 1});
}

}  // namespace small
