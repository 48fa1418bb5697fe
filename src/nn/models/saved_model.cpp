#include <tenrill/core/eager_scope.h>
#include <tenrill/nn/saved_model.h>
#include <tenrill/ops/reshape.h>

#include <set>

#include "function/call.h"
#include "graph/builder.h"
#include "io/signature_function.h"
#include "nn/layer_state.h"
#include "state/access.h"

namespace tenrill::nn {
namespace {

Tensor fitted_to(const InputSpec& input, const Tensor& x) {
  const bool converts = (x.dtype() == DType::string) == (input.dtype == DType::string);
  if (!converts || !input.shape.is_compatible_with(x.shape())) {
    fail("the input \"{}\" is {}; expected {}", input.name, ops::describe(x),
         describe(input.dtype, input.shape));
  }
  const bool is_sure = x.shape().is_fully_defined() || !input.shape.has_rank();
  return ops::convert(is_sure ? x : ensure_shape(x, input.shape), input.dtype);
}

Tensors run_signature(const io::SignatureFunction& loaded, const Tensors& inputs) {
  Tensors arguments(inputs.size());
  std::ranges::transform(loaded.inputs, inputs, arguments.begin(), fitted_to);
  Tensors outputs = call(loaded.function, joined(arguments, loaded.held));
  for (std::size_t i = 0; i < outputs.size(); ++i)
    outputs[i] = with_static_shape(outputs[i], loaded.outputs[i].shape);
  return outputs;
}

}  // namespace

Model load_saved_model(const std::filesystem::path& folder, const SavedModelOptions& options) {
  return with_context(fmt::format("load_saved_model(\"{}\")", folder.string()), [&] {
    const EagerScope eagerly;
    const io::SignatureFunction loaded = io::load_signature(folder, options.tags, options.signature,
                                                            options.outputs, options.refuse_io);
    const Forward forward = [loaded](const Call& call) {
      return run_signature(loaded, call.inputs);
    };
    Model model(PlainLayer({.kind = "SavedModel",
                            .name = options.name,
                            .casting = Casting::none,
                            .min_inputs = loaded.inputs.size(),
                            .max_inputs = loaded.inputs.size(),
                            .build = [forward](Site& /*site*/) { return Forward(forward); }}));
    LayerState& state = LayerAccess::state(model);
    for (const auto& [name, dtype, shape] : loaded.inputs) {
      state.input_names.push_back(name);
      state.first_inputs.push_back({dtype, shape});
    }
    for (const InputSpec& output : loaded.outputs) state.output_names.push_back(output.name);
    std::set<std::string> names;
    for (const Tensor& handle : loaded.held) {
      if (!TensorAccess::state(handle).variable) continue;
      const Variable variable = VariableAccess::variable(handle);
      state.weights.push_back(
          {claim_name(variable.name(), names), variable,
           variable.trainable() ? Weight::Role::trained : Weight::Role::untrained});
    }
    state.forward = forward;
    state.built = true;
    return model;
  });
}

}  // namespace tenrill::nn
