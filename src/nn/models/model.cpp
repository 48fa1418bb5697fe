#include <tenrill/nn/model.h>

#include <algorithm>
#include <set>

#include "nn/layer_state.h"
#include "nn/models/wiring.h"

namespace tenrill::nn {
namespace {

Blueprint model_blueprint(const char* kind, const LayerOptions& options) {
  return {.kind = kind,
          .name = options.name.empty() ? fresh_name(kind) : options.name,
          .masks = Masks::chosen,
          .casting = Casting::none};
}

// Its layers come and go, so it reads them at each call.
Forward through_parts(const LayerState& state) {
  return [&state](const Call& call) {
    if (state.parts.empty()) fail("it has no layers");
    Tensor x = state.inputs.empty() ? call.x() : conformed(call.x(), state.inputs.front());
    for (const Part& part : state.parts) x = part.layer(x);
    return Tensors{x};
  };
}

}  // namespace

Model::Model(const Symbols& inputs, const Symbols& outputs, const LayerOptions& options) {
  LayerState& state = LayerAccess::state(*this);
  with_context("Model", [&] {
    if (inputs.list().empty() || outputs.list().empty()) fail("it needs inputs and outputs");
    const auto wiring = std::make_shared<const Wiring>(inputs.list(), outputs.list());
    std::set<std::string> names;
    for (const Layer& layer : wiring->layers()) {
      if (!names.insert(layer.name()).second) fail("two layers have the name \"{}\"", layer.name());
      state.parts.push_back({std::to_string(state.parts.size()), layer});
    }
    state.unmasks = wiring->unmasked_inputs();
    state.forward = [wiring](const Call& call) { return wiring->run(call.inputs); };
  });
  state.blueprint = model_blueprint("Functional", options);
  state.blueprint.min_inputs = state.blueprint.max_inputs = inputs.list().size();
  state.blueprint.build = [&state](Site& /*site*/) { return state.forward; };
  state.inputs = inputs.list();
  state.outputs = outputs.list();
  for (const Symbol& x : state.inputs) state.first_inputs.push_back({x.dtype(), x.shape()});
  state.built = true;
}

std::vector<std::string> input_names(const Layer& model) {
  const LayerState& state = LayerAccess::state(model);
  if (!state.input_names.empty()) return state.input_names;
  std::vector<std::string> names(state.inputs.size());
  std::ranges::transform(state.inputs, names.begin(), name_of);
  return names;
}

std::vector<Symbol> Model::inputs() const {
  const LayerState& state = LayerAccess::state(*this);
  if (state.inputs.empty()) {
    fail(ErrorCode::failed_precondition, "{} does not start with an Input", title_of(*this));
  }
  return state.inputs;
}

std::vector<Symbol> Model::outputs() const {
  static_cast<void>(inputs());
  return LayerAccess::state(*this).outputs;
}

Symbol Model::output_of(std::string_view layer) const {
  const Layer wanted = get_layer(layer);
  std::vector<Symbol> candidates = outputs();
  const Wiring wiring(inputs(), candidates);
  for (const Node* call : wiring.calls())
    std::ranges::copy(call->arguments(), std::back_inserter(candidates));
  Symbol found;
  for (const Symbol& symbol : candidates) {
    const Node& node = SymbolAccess::node(symbol);
    if (!node.layer.is(wanted)) continue;
    if (node.outputs.size() > 1 || (found.defined() && &SymbolAccess::node(found) != &node)) {
      fail("output_of: {} has several outputs. Keep the symbol that its call gave.",
           title_of(wanted));
    }
    found = symbol;
  }
  return found;
}

Sequential::Sequential(const LayerOptions& options) {
  LayerState& state = LayerAccess::state(*this);
  state.blueprint = model_blueprint("Sequential", options);
  state.blueprint.build = [&state](Site& /*site*/) { return through_parts(state); };
}

Sequential::Sequential(const std::vector<Layer>& layers, const LayerOptions& options)
    : Sequential(options) {
  for (const Layer& layer : layers) add(layer);
}

void Sequential::add(const Input& input) const {
  LayerState& state = LayerAccess::state(*this);
  if (!state.inputs.empty() || !state.parts.empty()) {
    fail("{}: add: an Input can only come first", title_of(*this));
  }
  state.inputs = state.outputs = {input};
  state.first_inputs = {{input.dtype(), input.shape()}};
  state.forward = through_parts(state);
  state.built = true;
}

void Sequential::add(const Layer& layer) const {
  LayerState& state = LayerAccess::state(*this);
  with_context([&] { return title_of(*this) + ": add"; },
               [&] {
                 for_each_layer(layer, [&](const LayerState& each, const std::string& /*path*/) {
                   if (&each == &state) fail("a model cannot be a part of itself");
                 });
                 const auto same_name = state.part_names.find(layer.name());
                 if (same_name != state.part_names.end() &&
                     same_name->second != &LayerAccess::state(layer)) {
                   fail("it already has a layer \"{}\"", layer.name());
                 }
                 if (!state.outputs.empty()) state.outputs = {layer(state.outputs.front())};
               });
  state.parts.push_back({std::to_string(state.parts.size()), layer});
  state.part_names[layer.name()] = &LayerAccess::state(layer);
  ++state.revision;
  if (state.inputs.empty()) state.built = false;
}

Layer Sequential::pop() const {
  LayerState& state = LayerAccess::state(*this);
  if (state.parts.empty()) fail("{}: pop: it has no layers", title_of(*this));
  Layer last = state.parts.back().layer;
  state.parts.pop_back();
  if (std::ranges::none_of(state.parts, [&](const Part& part) { return part.layer.is(last); }))
    state.part_names.erase(last.name());
  if (!state.outputs.empty()) state.outputs = {SymbolAccess::node(state.outputs[0]).inputs[0]};
  ++state.revision;
  return last;
}

}  // namespace tenrill::nn
