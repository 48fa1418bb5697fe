#include <algorithm>
#include <set>

#include "nn/layer_state.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

void visit_layers(const Layer& layer, const std::string& path, std::set<const LayerState*>& seen,
                  const std::function<void(LayerState&, const std::string&)>& visit) {
  LayerState& state = LayerAccess::state(layer);
  if (!seen.insert(&state).second) return;
  visit(state, path);
  for (const Part& part : state.parts) visit_layers(part.layer, path + part.key + "/", seen, visit);
}

}  // namespace

void for_each_layer(const Layer& layer,
                    const std::function<void(LayerState&, const std::string&)>& visit) {
  std::set<const LayerState*> seen;
  visit_layers(layer, "", seen, visit);
}

Layer::Layer() : state_(std::make_shared<LayerState>()) {
  state_->blueprint.casting = Casting::floats;
  state_->blueprint.masks = Masks::chosen;
  state_->blueprint.max_inputs = any_number;
}

Layer::Layer(const LayerOptions& options) : Layer() { state_->blueprint.name = options.name; }

Layer::~Layer() = default;

std::shared_ptr<const Recipe>& RecipeAccess::of(const Layer& layer) {
  return LayerAccess::state(layer).recipe;
}

BuiltInLayer::BuiltInLayer(Blueprint blueprint) {
  if (blueprint.name.empty()) blueprint.name = fresh_name(blueprint.kind);
  LayerAccess::state(*this).parts = std::move(blueprint.parts);
  LayerAccess::state(*this).blueprint = std::move(blueprint);
}

void Layer::share(std::shared_ptr<Layer> object) {
  if (object == nullptr) fail("Layer: the pointer is null");
  state_ = object->state_;
  object_ = std::move(object);
  static_cast<void>(name());  // numbered in the order of making, like the built-in ones
}

void Layer::add_part(std::string_view name, const Layer& part) {
  if (name.empty() || name.find('/') != name.npos) {
    fail("{}: add: the name is \"{}\"; expected one without a slash", title_of(*this), name);
  }
  if (std::ranges::count(state_->parts, name, &Part::key) > 0) {
    fail("{}: add: it already has a layer \"{}\"", title_of(*this), name);
  }
  if (!state_->trainable) part.set_trainable(false);
  state_->parts.push_back({std::string(name), part});
}

void Layer::keep_masks() { state_->blueprint.masks = Masks::kept; }

bool Layer::built() const { return state_->built; }

std::vector<Layer> Layer::layers() const {
  std::vector<Layer> layers;
  layers.reserve(state_->parts.size());
  for (const Part& part : state_->parts) layers.push_back(part.layer);
  return layers;
}

Layer Layer::get_layer(std::string_view name) const {
  for (const Part& part : state_->parts) {
    if (part.layer.name() == name || part.key == name) return part.layer;
  }
  fail(ErrorCode::not_found, "{} has no layer \"{}\". It has: {}.", title_of(*this), name,
       quoted_list(state_->parts, [](const Part& part) { return part.layer.name(); }));
}

bool Layer::trainable() const { return state_->trainable; }

void Layer::set_trainable(bool trainable) const {
  for_each_layer(*this, [&](LayerState& state, const std::string& /*path*/) {
    state.trainable = trainable;
    for (const Weight& weight : state.weights) {
      if (weight.role == Weight::Role::trained) weight.variable.set_trainable(trainable);
    }
  });
}

}  // namespace tenrill::nn
