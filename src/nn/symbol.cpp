#include <tenrill/nn/symbol.h>

#include "nn/layer_state.h"
#include "nn/node.h"
#include "nn/numerics.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

Symbol input_symbol(const Shape& shape, const InputOptions& options) {
  if (!shape.has_rank()) fail("Input: the shape has no rank");
  if (options.batch_size != Shape::unknown) {
    Arguments("Input").positive("batch_size", options.batch_size);
  }
  ops::Ints sizes{options.batch_size};
  sizes.insert(sizes.end(), shape.begin(), shape.end());
  const Layer layer = PlainLayer({
      .kind = "InputLayer",
      .name = options.name,
      .masks = Masks::chosen,
      .casting = Casting::none,
      .build = computing([](const Tensor& x) { return x; }),
  });
  LayerAccess::state(layer).forward = [](const Call& call) { return call.inputs; };
  LayerAccess::state(layer).built = true;
  return SymbolAccess::outputs_of({layer, {}, {}, {{options.dtype, sizes}}}).front();
}

using Arithmetic = Tensor (*)(const Value&, const Value&);

// Each side is a symbol, or else `number`. As in Keras, masks are dropped.
Symbol operation(const char* name, Arithmetic function, const Symbol* a, const Symbol* b,
                 double number = 0) {
  std::vector<Symbol> symbols;
  for (const Symbol* side : {a, b}) {
    if (side != nullptr) symbols.push_back(*side);
  }
  const Forward forward = [=, has_a = a != nullptr, has_b = b != nullptr](const Call& call) {
    return Tensors{
        function(has_a ? Value(call.x()) : number, has_b ? Value(call.inputs.back()) : number)};
  };
  const Layer layer = PlainLayer({
      .kind = operation_kind,
      .name = fresh_name(name),
      .max_inputs = 2,
      .build = [forward](Site& /*site*/) { return Forward(forward); },
  });
  const auto side = [&](const Symbol* x) {
    return x != nullptr ? std::nullopt : std::optional(number);
  };
  return made_as(name, layer, side(a), side(b))(symbols);
}

// One after another, since a node that freed those before it would recurse as deep as the model.
void release_node(const Node* node) {
  static thread_local std::vector<const Node*>* waiting = nullptr;
  if (waiting != nullptr) return waiting->push_back(node);
  std::vector<const Node*> nodes{node};
  waiting = &nodes;
  while (!nodes.empty()) {
    const std::unique_ptr<const Node> last(nodes.back());
    nodes.pop_back();
  }
  waiting = nullptr;
}

}  // namespace

std::vector<Symbol> Node::arguments() const {
  std::vector<Symbol> all = inputs;
  all.insert(all.end(), options.initial_state.begin(), options.initial_state.end());
  if (options.mask.defined()) all.push_back(options.mask);
  if (options.attention_mask.defined()) all.push_back(options.attention_mask);
  return all;
}

Tensors Node::call(const Tensors& arguments) const {
  auto next = arguments.begin();
  const auto take = [&](const std::vector<Symbol>& symbols) {
    const auto first = std::exchange(next, next + std::ssize(symbols));
    return Tensors(first, next);
  };
  const Tensors given = take(inputs);
  CallOptions settled{.training = options.training,
                      .initial_state = take(options.initial_state),
                      .use_causal_mask = options.use_causal_mask,
                      .return_attention_scores = options.return_attention_scores};
  if (options.mask.defined()) settled.mask = *next++;
  if (options.attention_mask.defined()) settled.attention_mask = *next++;
  return layer.apply(given, settled);
}

const Node& SymbolAccess::node(const Symbol& symbol) {
  if (!symbol.defined()) fail("the symbol is undefined");
  return *symbol.node_;
}

std::vector<Symbol> SymbolAccess::outputs_of(Node node) {
  const auto shared = std::shared_ptr<const Node>(new Node(std::move(node)), release_node);
  std::vector<Symbol> symbols(shared->outputs.size());
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    symbols[i].node_ = shared;
    symbols[i].index_ = i;
  }
  return symbols;
}

DType Symbol::dtype() const { return SymbolAccess::node(*this).outputs[index_].dtype; }

Shape Symbol::shape() const { return SymbolAccess::node(*this).outputs[index_].shape; }

Input::Input(const Shape& shape, const InputOptions& options)
    : Symbol(input_symbol(shape, options)) {}

std::vector<Symbol> Layer::apply(const std::vector<Symbol>& inputs,
                                 const BasicCallOptions<Symbol>& options) const {
  if (!state_->blueprint.build && object_ == nullptr) {
    fail(
        "{}: a functional model has to keep the hand-written layers in it. Hand this one over "
        "first: `Layer block = Block(); Symbol y = block(x);`.",
        title_of(*this));
  }
  Node node{*this, inputs, options, {}};
  std::vector<TensorSpec> specs;
  for (const Symbol& symbol : node.arguments()) specs.push_back({symbol.dtype(), symbol.shape()});
  node.outputs = find_outputs(specs, [&](const Tensors& given) { return node.call(given); });
  return SymbolAccess::outputs_of(std::move(node));
}

Symbol operator+(const Symbol& a, const Symbol& b) { return operation("Add", add, &a, &b); }
Symbol operator+(const Symbol& a, double b) { return operation("Add", add, &a, nullptr, b); }
Symbol operator+(double a, const Symbol& b) { return operation("Add", add, nullptr, &b, a); }
Symbol operator-(const Symbol& a, const Symbol& b) {
  return operation("Subtract", subtract, &a, &b);
}
Symbol operator-(const Symbol& a, double b) {
  return operation("Subtract", subtract, &a, nullptr, b);
}
Symbol operator-(double a, const Symbol& b) {
  return operation("Subtract", subtract, nullptr, &b, a);
}
Symbol operator*(const Symbol& a, const Symbol& b) {
  return operation("Multiply", multiply, &a, &b);
}
Symbol operator*(const Symbol& a, double b) {
  return operation("Multiply", multiply, &a, nullptr, b);
}
Symbol operator*(double a, const Symbol& b) {
  return operation("Multiply", multiply, nullptr, &b, a);
}
Symbol operator/(const Symbol& a, const Symbol& b) {
  return operation("TrueDivide", divide, &a, &b);
}
Symbol operator/(const Symbol& a, double b) {
  return operation("TrueDivide", divide, &a, nullptr, b);
}
Symbol operator/(double a, const Symbol& b) {
  return operation("TrueDivide", divide, nullptr, &b, a);
}

}  // namespace tenrill::nn
