#include "nn/models/wiring.h"

#include <tenrill/ops/reshape.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/tensor_state.h"
#include "ops/along.h"

namespace tenrill::nn {
namespace {

const std::vector<std::size_t>& unmasks(const Node& call) {
  return LayerAccess::state(call.layer).unmasks;
}

// A layer that passes a tensor on, as a dropout does in inference, leaves it in several slots.
void change_mask(const Tensor& x, const Tensor& mask, Tensors& values) {
  if (!mask.defined() && !mask_of(x).defined()) return;
  const Tensor changed = with_mask(x, mask);
  for (Tensor& value : values) {
    if (value.defined() && TensorKey(value) == TensorKey(x)) value = changed;
  }
}

// In Keras, a model that is called with a mask puts that on its input, also for later layers.
bool leaves_its_mask(const Node& call) {
  return call.options.mask.defined() && call.inputs.size() == 1 &&
         (call.layer.kind() == "Functional" || call.layer.kind() == "Sequential");
}

}  // namespace

Wiring::Key Wiring::key_of(const Symbol& symbol) {
  return {&SymbolAccess::node(symbol), SymbolAccess::index(symbol)};
}

Wiring::Wiring(std::vector<Symbol> inputs, std::vector<Symbol> outputs)
    : inputs_(std::move(inputs)), outputs_(std::move(outputs)), uses_(inputs_.size()) {
  std::map<Key, std::size_t> slots;
  for (const Symbol& input : inputs_) {
    if (!slots.emplace(key_of(input), slots.size()).second) {
      fail("the input \"{}\" is given twice", name_of(input));
    }
  }
  for (const Symbol& output : outputs_) {
    visit(output, slots);
    ++uses_[output_slots_.emplace_back(slots.at(key_of(output)))];
  }
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (uses_[i] == 0) fail("no output depends on the input \"{}\"", name_of(inputs_[i]));
  }
  order_.resize(calls_.size());
  std::iota(order_.begin(), order_.end(), 0);
  masks_change_ =
      std::ranges::any_of(calls_, [](const Node* call) { return !unmasks(*call).empty(); });
  if (masks_change_) order_as_keras();
}

// Depth first, with a stack of its own, since a model can be thousands of layers deep.
void Wiring::visit(const Symbol& output, std::map<Key, std::size_t>& slots) {
  std::vector<std::pair<Symbol, bool>> stack{{output, false}};
  while (!stack.empty()) {
    const auto [symbol, has_arguments] = stack.back();
    stack.pop_back();
    const Node& node = SymbolAccess::node(symbol);
    if (!has_arguments) met_.push_back(&node);
    if (slots.contains(key_of(symbol))) continue;
    const std::vector<Symbol> arguments = node.arguments();
    if (arguments.empty()) {
      fail("the outputs depend on the Input \"{}\", which is not among the inputs",
           name_of(symbol));
    }
    if (!has_arguments) {
      stack.emplace_back(symbol, true);
      std::for_each(arguments.rbegin(), arguments.rend(),
                    [&](const Symbol& each) { stack.emplace_back(each, false); });
      continue;
    }
    calls_.push_back(&node);
    first_slots_.push_back(uses_.size());
    std::vector<std::size_t>& taken = argument_slots_.emplace_back();
    for (const Symbol& argument : arguments)
      ++uses_[taken.emplace_back(slots.at(key_of(argument)))];
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      slots.emplace(Key{&node, i}, uses_.size());
      uses_.push_back(0);
    }
  }
}

// A shared layer is as far as its farthest call.
Wiring::Depths Wiring::depths() const {
  Depths found;
  const auto depth_of = [&](const Node* node) -> std::size_t& {
    if (!found.nodes.contains(node)) found.order.push_back(node);
    return found.nodes[node];
  };
  std::for_each(calls_.rbegin(), calls_.rend(), [&](const Node* call) {
    std::size_t& depth = found.layers[&LayerAccess::state(call->layer)];
    depth = depth_of(call) = std::max(depth, depth_of(call));
    for (const Symbol& argument : call->arguments()) {
      std::size_t& source = depth_of(&SymbolAccess::node(argument));
      source = std::max(source, depth + 1);
    }
  });
  return found;
}

// Where one call changes what another sees, their order matters.
void Wiring::order_as_keras() {
  const Depths found = depths();
  std::map<const Node*, std::size_t> places;
  for (const Node* node : found.order) places.emplace(node, places.size());
  std::ranges::sort(order_, {}, [&](std::size_t call) {
    return std::pair(~found.nodes.at(calls_[call]), places.at(calls_[call]));
  });
}

// The farthest from the outputs come first.
std::vector<Layer> Wiring::steps() const {
  Depths found = depths();
  const auto depth_of = [&](const Node* node) -> std::size_t& {
    return found.layers[&LayerAccess::state(node->layer)];
  };
  const std::set<const Node*> called(calls_.begin(), calls_.end());
  std::set<const LayerState*> seen;
  std::vector<const Node*> firsts;
  for (const Node* node : met_) {
    const bool is_input = node->inputs.empty();
    if (is_input) depth_of(node) = found.nodes[node];
    if (!is_input && !called.contains(node)) continue;
    if (seen.insert(&LayerAccess::state(node->layer)).second) firsts.push_back(node);
  }
  std::ranges::stable_sort(firsts, std::greater<>(), depth_of);
  std::vector<Layer> layers;
  layers.reserve(firsts.size());
  for (const Node* node : firsts) layers.push_back(node->layer);
  return layers;
}

std::vector<Layer> Wiring::layers() const {
  std::vector<Layer> layers = steps();
  std::erase_if(layers, [](const Layer& layer) { return layer.kind() == operation_kind; });
  return layers;
}

std::vector<std::size_t> Wiring::unmasked_inputs() const {
  std::vector<std::size_t> positions;
  for (std::size_t call = 0; call < calls_.size(); ++call) {
    for (const std::size_t input : unmasks(*calls_[call])) {
      if (input < calls_[call]->inputs.size() && argument_slots_[call][input] < inputs_.size())
        positions.push_back(argument_slots_[call][input]);
    }
  }
  return positions;
}

Tensors Wiring::run(const Tensors& inputs) const {
  Tensors values;
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    values.push_back(conformed(inputs[i], inputs_[i]));
  values.resize(uses_.size());
  // A tensor is let go at its last use, so that an eager call holds few at a time.
  std::vector<std::size_t> uses = uses_;
  const auto take = [&](const std::vector<std::size_t>& slots) {
    Tensors tensors;
    for (const std::size_t slot : slots) {
      tensors.push_back(--uses[slot] == 0 ? std::exchange(values[slot], {}) : values[slot]);
    }
    return tensors;
  };
  for (const std::size_t i : order_) {
    const Tensors arguments = take(argument_slots_[i]);
    const Tensors outputs = calls_[i]->call(arguments);
    if (outputs.size() != calls_[i]->outputs.size()) {
      fail("{} gave {} outputs, but {} when the model was made", title_of(calls_[i]->layer),
           outputs.size(), calls_[i]->outputs.size());
    }
    if (masks_change_ && leaves_its_mask(*calls_[i]) && unmasks(*calls_[i]).empty())
      change_mask(arguments[0], arguments[1], values);
    for (const std::size_t input : unmasks(*calls_[i])) {
      if (input < calls_[i]->inputs.size()) change_mask(arguments[input], {}, values);
    }
    std::ranges::copy(outputs, &values[first_slots_[i]]);
  }
  return take(output_slots_);
}

Tensor conformed(const Tensor& x, const Symbol& input) {
  ops::Ints sizes(input.shape().rank());
  std::ranges::copy(input.shape(), sizes.begin());
  if (!sizes.empty()) sizes.front() = Shape::unknown;
  const Shape expected(sizes);
  Tensor fitted = x;
  if (x.shape().has_rank() && !sizes.empty()) {
    if (x.rank() == sizes.size() + 1 && x.shape()[-1] == 1) fitted = ops::without_axis(x, -1);
    if (x.rank() + 1 == sizes.size() && sizes.back() == 1) fitted = ops::with_axis(x, -1);
  }
  if (!expected.is_compatible_with(fitted.shape()) ||
      (x.dtype() == DType::string) != (input.dtype() == DType::string) ||
      (ops::is_complex(x.dtype()) && !ops::is_complex(input.dtype()))) {
    fail("the input \"{}\" is {}; expected {}", name_of(input), ops::describe(x),
         describe(input.dtype(), expected));
  }
  if (!fitted.shape().is_fully_defined()) fitted = ensure_shape(fitted, expected);
  return with_mask(ops::convert(fitted, input.dtype()), mask_of(x));
}

}  // namespace tenrill::nn
