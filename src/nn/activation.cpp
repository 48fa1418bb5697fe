#include <tenrill/nn/activation.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>

#include <map>

#include "nn/remarks.h"
#include "ops/along.h"

namespace tenrill::nn {
namespace {

// A cross-entropy is more exact on the logits, so the probabilities remember them.
Tensor remembered_softmax(const Tensor& x) {
  return with_remarks(softmax(x), {.mask = {}, .logits = x, .is_softmax = true});
}

Tensor remembered_sigmoid(const Tensor& x) {
  return with_remarks(sigmoid(x), {.mask = {}, .logits = x});
}

Tensor gated(const Tensor& x) {
  const std::vector<Tensor> halves =
      dispatch("Split", {ops::int32_scalar(-1), x}, {{"num_split", 2}});
  return halves[0] * sigmoid(halves[1]);
}

using Unary = Tensor (*)(const Tensor&);

const std::map<std::string_view, Unary>& activations() {
  static const std::map<std::string_view, Unary> table{
      {"celu", [](const Tensor& x) { return elu(x); }},
      {"elu", [](const Tensor& x) { return elu(x); }},
      {"exponential", exp},
      {"gelu", [](const Tensor& x) { return gelu(x); }},
      {"glu", gated},
      {"hard_shrink", [](const Tensor& x) { return where(abs(x) > 0.5, x, 0); }},
      {"hard_sigmoid", hard_sigmoid},
      {"hard_silu", hard_silu},
      {"hard_swish", hard_silu},
      {"hard_tanh", [](const Tensor& x) { return clip(x, -1, 1); }},
      {"leaky_relu", [](const Tensor& x) { return leaky_relu(x); }},
      {"linear", nullptr},
      {"log_sigmoid", log_sigmoid},
      {"log_softmax", [](const Tensor& x) { return log_softmax(x); }},
      {"mish", mish},
      {"relu", relu},
      {"relu6", relu6},
      {"selu", selu},
      {"sigmoid", remembered_sigmoid},
      {"silu", silu},
      {"soft_shrink", [](const Tensor& x) { return x - clip(x, -0.5, 0.5); }},
      {"softmax", remembered_softmax},
      {"softplus", softplus},
      {"softsign", softsign},
      {"sparse_plus", [](const Tensor& x) { return where(x < 1, square(relu(x + 1)) / 4, x); }},
      {"sparse_sigmoid", [](const Tensor& x) { return clip((x + 1) / 2, 0, 1); }},
      {"squareplus", [](const Tensor& x) { return (x + sqrt(square(x) + 4)) / 2; }},
      {"swish", silu},
      {"tanh", tanh},
      {"tanh_shrink", [](const Tensor& x) { return x - tanh(x); }},
  };
  return table;
}

}  // namespace

void ActivationFunction::choose(std::string_view name) {
  const auto found = activations().find(name);
  if (found == activations().end()) {
    fail("there is no activation \"{}\". There are: {}.", name, quoted_list(activations()));
  }
  name_ = name;
  function_ = found->second;
}

}  // namespace tenrill::nn
