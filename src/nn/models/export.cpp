#include <tenrill/nn/model.h>

#include <algorithm>

#include "nn/layer_state.h"
#include "nn/training/distributed.h"
#include "nn/training/plan.h"

namespace tenrill::nn {
namespace {

// A model that has no Input knows only the batch that it was built for.
std::vector<InputSpec> own_inputs(const Model& model) {
  const LayerState& state = LayerAccess::state(model);
  std::vector<InputSpec> inputs;
  inputs.reserve(state.first_inputs.size());
  for (const std::string& name : input_names(model)) {
    const auto& [dtype, shape] = state.first_inputs[inputs.size()];
    inputs.push_back({name, dtype, shape});
  }
  if (!inputs.empty()) return inputs;
  if (!model.built()) {
    fail(ErrorCode::failed_precondition,
         "{}: it has not made its weights yet. Call it, build it, or start it with an Input.",
         title_of(model));
  }
  bool is_stateful = false;
  for_each_layer(model, [&](const LayerState& each, const std::string& /*path*/) {
    is_stateful |= std::ranges::count(each.weights, Weight::Role::recurrent, &Weight::role) > 0;
  });
  for (const auto& [dtype, shape] : state.first_inputs) {
    ops::Ints sizes(shape.begin(), shape.end());
    if (!sizes.empty() && !is_stateful) sizes.front() = Shape::unknown;
    inputs.push_back({fmt::format("input_{}", inputs.size() + 1), dtype,
                      shape.has_rank() ? Shape(sizes) : shape});
  }
  return inputs;
}

// A copy of a hand-written model would have nothing to call.
std::shared_ptr<const Model> kept(const Model& model) {
  const bool is_handle =
      LayerAccess::state(model).blueprint.build || &LayerAccess::object(model) != &model;
  if (is_handle) return std::make_shared<const Model>(model);
  return {std::shared_ptr<void>(), &model};
}

}  // namespace

ExportedFunction Model::exported(const ExportOptions& options) const {
  const std::vector<InputSpec> inputs = options.inputs.empty() ? own_inputs(*this) : options.inputs;
  const auto function = [model = kept(*this), inputs,
                         training = options.training](const TensorMap& given) {
    Tensors arguments;
    arguments.reserve(inputs.size());
    for (const InputSpec& input : inputs) arguments.push_back(given.at(input.name));
    const Tensors results = model->apply(arguments, {.training = training});
    TensorMap outputs;
    for (const std::string& name : output_names(*model, results.size()))
      outputs.emplace(name, results[outputs.size()]);
    return outputs;
  };
  return {inputs, function, weights()};
}

void Model::export_saved_model(const std::filesystem::path& folder,
                               const ExportOptions& options) const {
  if (writes_files_of(*this)) tenrill::export_saved_model(folder, exported(options));
}

}  // namespace tenrill::nn
