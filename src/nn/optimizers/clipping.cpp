#include "nn/numerics.h"
#include "nn/optimizers/definition.h"

namespace tenrill::nn {

std::vector<Gradient> clipped_gradients(std::vector<Gradient> gradients,
                                        const OptimizerDefinition& definition) {
  const auto change_values = [&](const auto& change) {
    for (Gradient& each : gradients) {
      const Tensor values = change(each.values());
      each = each.is_sparse() ? Gradient(values, each.indices(), each.rows()) : Gradient(values);
    }
  };
  if (const auto most = definition.clipnorm) {
    change_values(
        [&](const Tensor& g) { return g * *most / maximum(sqrt(sum(square(g))), *most); });
  } else if (const auto bound = definition.clipvalue) {
    change_values([&](const Tensor& g) { return clip(g, -*bound, *bound); });
  } else if (const auto most_together = definition.global_clipnorm) {
    Tensors squares;
    for (const Gradient& each : gradients) squares.push_back(sum(square(each.values())));
    const Tensor norm = sqrt(add_n(squares));
    // An infinite norm gives NaN, as in Keras, and not a quiet step of 0.
    const Tensor scale = (*most_together / maximum(norm, *most_together)) + (norm * 0);
    change_values([&](const Tensor& g) { return g * scale; });
  }
  return gradients;
}

}  // namespace tenrill::nn
