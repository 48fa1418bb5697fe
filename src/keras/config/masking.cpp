#include "keras/config/masking.h"

#include <tenrill/nn/layers/merging.h>
#include <tenrill/ops/logic.h>

#include "nn/layer_state.h"
#include "nn/recipe.h"

namespace tenrill::keras {
namespace {

using nn::Tensors;
using Around = std::function<Tensors(const nn::Forward&, const nn::Call&)>;

// It then has no form in Keras 3.
void wrap_calls(const nn::Layer& layer, const Around& around) {
  nn::LayerState& state = nn::LayerAccess::state(layer);
  state.recipe = nullptr;
  state.blueprint.build = [build = state.blueprint.build, around](nn::Site& site) -> nn::Forward {
    return [forward = build(site), around](const nn::Call& call) { return around(forward, call); };
  };
}

// Keras 2 merges the values whatever their masks, and keeps the steps that every mask keeps.
Tensors merged_as_keras_2(const nn::Forward& forward, const nn::Call& call) {
  Tensors bare;
  Tensor common;
  for (const Tensor& x : call.inputs) {
    bare.push_back(nn::with_mask(x, {}));
    const Tensor mask = nn::mask_of(x);
    if (mask.defined()) common = common.defined() ? logical_and(common, mask) : mask;
  }
  return {nn::with_mask(forward({bare, {}, call.training, call.frozen}).front(), common)};
}

// It heeds a mask also when it is given states.
Tensors recurred_as_keras_2(const nn::Forward& forward, const nn::Call& call) {
  nn::CallOptions options = call.options;
  options.mask = nn::mask_of(call.x());
  return forward({call.inputs, options, call.training, call.frozen});
}

}  // namespace

void mask_as_keras(const nn::Layer& layer, bool is_keras_2) {
  nn::LayerState& state = nn::LayerAccess::state(layer);
  const std::string kind = layer.kind();
  if (!is_keras_2) {
    if (kind == "MultiHeadAttention") state.unmasks = {0, 1, 2};
    return;
  }
  for (const char* merge : {"Add", "Subtract", "Multiply", "Average", "Maximum", "Minimum"}) {
    if (kind == merge) wrap_calls(layer, merged_as_keras_2);
  }
  if (kind == "Concatenate") {
    const auto& [options] =
        std::any_cast<const std::tuple<nn::ConcatenateOptions>&>(state.recipe->arguments);
    wrap_calls(layer, [axis = options.axis](const nn::Forward& forward, const nn::Call& call) {
      const bool is_last = axis == -1 || axis + 1 == ops::rank_of(call.x());
      return is_last ? merged_as_keras_2(forward, call) : forward(call);
    });
  }
}

void heed_mask_with_states(const nn::Layer& layer) { wrap_calls(layer, recurred_as_keras_2); }

}  // namespace tenrill::keras
