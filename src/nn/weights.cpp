#include <tenrill/core/buffer.h>
#include <tenrill/core/eager_scope.h>
#include <tenrill/ops/creation.h>

#include <algorithm>
#include <set>

#include "core/tensor_state.h"
#include "nn/layer_state.h"
#include "nn/stored.h"

namespace tenrill::nn {
namespace {

// A layer's trained weights come first, then its others, and then its layers'.
std::vector<const Weight*> listed_weights(const Layer& layer) {
  std::vector<const Weight*> weights;
  for_each_layer(layer, [&](const LayerState& state, const std::string& /*path*/) {
    for (const Weight::Role role : {Weight::Role::trained, Weight::Role::untrained}) {
      for (const Weight& weight : state.weights) {
        if (weight.role == role) weights.push_back(&weight);
      }
    }
  });
  return weights;
}

std::vector<Variable> weights_that(const Layer& layer, bool are_trained) {
  std::vector<Variable> weights = layer.weights();
  std::erase_if(weights, [&](const Variable& weight) {
    return (layer.trainable() && weight.trainable()) != are_trained;
  });
  return weights;
}

void require_built(const Layer& layer, const char* method) {
  if (layer.built()) return;
  fail(ErrorCode::failed_precondition,
       "{}: {}: it has not made its weights yet. Call it, build it, or start it with an Input.",
       title_of(layer), method);
}

thread_local BlankWeights* blank_weights = nullptr;

}  // namespace

BlankWeights::BlankWeights(std::size_t most)
    : left_(most), outer_(std::exchange(blank_weights, this)) {}

BlankWeights::~BlankWeights() { blank_weights = outer_; }

Tensor BlankWeights::value(const Shape& shape) {
  if (blank_weights == nullptr) return {};
  if (shape.num_elements() > blank_weights->left_) {
    fail(ErrorCode::data_loss, "its shape is {}, which is more than the file has values for",
         to_string(shape));
  }
  blank_weights->left_ -= shape.num_elements();
  return Buffer<float>(shape, Fill::none).freeze();
}

VariableMap variables_of(const Layer& layer) {
  VariableMap variables;
  for_each_layer(layer, [&](const LayerState& state, const std::string& path) {
    for (const Weight& weight : state.weights) variables[path + weight.name] = weight.variable;
  });
  return variables;
}

void restore_variables(const Layer& layer, const TensorMap& values) {
  assign_all(variables_of(layer), values);
  for_each_layer(layer, [](const LayerState& each, const std::string& /*path*/) {
    if (each.after_restore) each.after_restore();
  });
}

Variable make_weight(const Layer& layer, std::string_view name, const Shape& shape,
                     const WeightOptions& options) {
  return with_context([&] { return fmt::format("weight \"{}\"", name); },
                      [&] {
                        LayerState& state = LayerAccess::state(layer);
                        if (name.empty() || name.find('/') != name.npos)
                          fail("expected a name without a slash");
                        if (std::ranges::count(state.weights, name, &Weight::name) > 0)
                          fail("there already is one");
                        const EagerScope eagerly;
                        const Tensor blank = BlankWeights::value(shape);
                        Variable variable(blank.defined() ? blank : options.initializer(shape),
                                          {.trainable = options.trainable && state.trainable,
                                           .name = fmt::format("{}/{}", layer.name(), name)});
                        tenrill::detail::VariableInfo& info =
                            *TensorAccess::state(variable.handle()).variable;
                        if (options.constraint) info.constraint = options.constraint;
                        info.is_averaged = !options.trainable && ops::is_floating(info.dtype);
                        state.weights.push_back(
                            {std::string(name), variable,
                             options.trainable ? Weight::Role::trained : Weight::Role::untrained,
                             options.regularizer});
                        return variable;
                      });
}

Variable Layer::add_weight(std::string_view name, const Shape& shape,
                           const WeightOptions& options) {
  return make_weight(*this, name, shape, options);
}

std::vector<Variable> Layer::weights() const {
  std::vector<Variable> variables;
  for (const Weight* weight : listed_weights(*this)) variables.push_back(weight->variable);
  return variables;
}

std::vector<Variable> Layer::trainable_weights() const { return weights_that(*this, true); }

std::vector<Variable> Layer::non_trainable_weights() const { return weights_that(*this, false); }

Variable Layer::weight(std::string_view path) const {
  const auto found = std::ranges::find(state_->weights, path, &Weight::name);
  if (found != state_->weights.end()) return found->variable;
  const std::size_t slash = path.find('/');
  if (slash != path.npos && !state_->parts.empty())
    return get_layer(path.substr(0, slash)).weight(path.substr(slash + 1));
  require_built(*this, "weight");
  fail(ErrorCode::not_found, "{} has no weight \"{}\". It has: {}.", title_of(*this), path,
       quoted_list(state_->weights, [](const Weight& weight) { return weight.name; }));
}

std::vector<Tensor> Layer::get_weights() const {
  const std::vector<Variable> variables = weights();
  return {variables.begin(), variables.end()};
}

void Layer::set_weights(const std::vector<Tensor>& values) const {
  const std::vector<Variable> variables = weights();
  if (variables.size() != values.size()) require_built(*this, "set_weights");
  with_context(title_of(*this) + ": set_weights", [&] {
    if (variables.size() != values.size()) {
      fail("got {} values for {} weights", values.size(), variables.size());
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      require_fit(variables[i].name(), variables[i], values[i]);
    }
    for (std::size_t i = 0; i < values.size(); ++i) variables[i].assign(values[i]);
  });
}

std::int64_t Layer::count_params() const {
  require_built(*this, "count_params");
  std::size_t count = 0;
  for (const Variable& weight : weights()) count += weight.shape().num_elements();
  return static_cast<std::int64_t>(count);
}

std::vector<Tensor> Layer::losses() const {
  std::unique_lock lock(state_->noting);
  std::vector<Tensor> losses = state_->added_losses().values;
  lock.unlock();
  for (const Weight* weight : listed_weights(*this)) {
    if (weight->regularizer && trainable() && weight->variable.trainable()) {
      losses.push_back(weight->regularizer(weight->variable));
    }
  }
  return losses;
}

void Layer::reset_state() const {
  for_each_layer(*this, [](const LayerState& state, const std::string& /*path*/) {
    for (const Weight& weight : state.weights) {
      if (weight.role == Weight::Role::recurrent) weight.variable.assign(0);
    }
  });
}

TensorMap Layer::state() const {
  require_built(*this, "state");
  return values_of(variables_of(*this));
}

void Layer::restore(const TensorMap& state) const {
  require_built(*this, "restore");
  with_context(title_of(*this) + ": restore", [&] { restore_variables(*this, state); });
}

}  // namespace tenrill::nn
