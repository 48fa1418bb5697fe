#include "nn/models/wiring.h"

#include <tenrill/ops/reshape.h>

#include <algorithm>
#include <set>

#include "nn/layer_state.h"
#include "ops/along.h"

namespace tenrill::nn {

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
      for (auto each = arguments.rbegin(); each != arguments.rend(); ++each) {
        stack.emplace_back(*each, false);
      }
      continue;
    }
    calls_.push_back(&node);
    std::vector<std::size_t>& taken = argument_slots_.emplace_back();
    for (const Symbol& argument : arguments)
      ++uses_[taken.emplace_back(slots.at(key_of(argument)))];
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      slots.emplace(Key{&node, i}, uses_.size());
      uses_.push_back(0);
    }
  }
}

// The farthest from the outputs come first. A shared layer is as far as its farthest call.
std::vector<Layer> Wiring::layers() const {
  std::map<const Node*, std::size_t> node_depths;
  std::map<const LayerState*, std::size_t> layer_depths;
  const auto depth_of = [&](const Node* node) -> std::size_t& {
    return layer_depths[&LayerAccess::state(node->layer)];
  };
  for (auto call = calls_.rbegin(); call != calls_.rend(); ++call) {
    const std::size_t depth = depth_of(*call) = std::max(depth_of(*call), node_depths[*call]);
    for (const Symbol& argument : (*call)->arguments()) {
      std::size_t& source = node_depths[&SymbolAccess::node(argument)];
      source = std::max(source, depth + 1);
    }
  }
  const std::set<const Node*> called(calls_.begin(), calls_.end());
  std::set<const LayerState*> seen;
  std::vector<const Node*> firsts;
  for (const Node* node : met_) {
    const bool is_input = node->inputs.empty();
    if (is_input) depth_of(node) = node_depths[node];
    if (node->is_operation() || (!is_input && !called.contains(node))) continue;
    if (seen.insert(&LayerAccess::state(node->layer)).second) firsts.push_back(node);
  }
  std::ranges::stable_sort(firsts, std::greater<>(), depth_of);
  std::vector<Layer> layers;
  layers.reserve(firsts.size());
  for (const Node* node : firsts) layers.push_back(node->layer);
  return layers;
}

Tensors Wiring::run(const Tensors& inputs) const {
  Tensors values;
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    values.push_back(conformed(inputs[i], inputs_[i]));
  // A tensor is let go at its last use, so that an eager call holds few at a time.
  std::vector<std::size_t> uses = uses_;
  const auto take = [&](const std::vector<std::size_t>& slots) {
    Tensors tensors;
    for (const std::size_t slot : slots) {
      tensors.push_back(--uses[slot] == 0 ? std::exchange(values[slot], {}) : values[slot]);
    }
    return tensors;
  };
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    const Tensors outputs = calls_[i]->call(take(argument_slots_[i]));
    if (outputs.size() != calls_[i]->outputs.size()) {
      fail("{} gave {} outputs, but {} when the model was made", title_of(calls_[i]->layer),
           outputs.size(), calls_[i]->outputs.size());
    }
    values.insert(values.end(), outputs.begin(), outputs.end());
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
