#pragma once

#include <tenrill/nn/layer.h>

namespace tenrill::nn {

/// The kind of a step that Keras does not count among a model's layers.
inline constexpr const char* operation_kind = "Operation";

/// The arguments in the recipe of arithmetic on symbols: the number on each side, if it is one.
using NumberSides = std::tuple<std::optional<double>, std::optional<double>>;

using detail::Node;

/// One call of a layer on symbols. An Input is a call with no inputs.
struct detail::Node {
  Layer layer;
  std::vector<Symbol> inputs;
  BasicCallOptions<Symbol> options;
  std::vector<TensorSpec> outputs;

  /// The inputs, and then the symbols among the options.
  [[nodiscard]] std::vector<Symbol> arguments() const;
  /// Calls the layer with a tensor in place of each of `arguments()`.
  [[nodiscard]] std::vector<Tensor> call(const std::vector<Tensor>& arguments) const;
};

using detail::SymbolAccess;

/// The inside of a Symbol.
struct detail::SymbolAccess {
  /// Throws if the symbol is undefined.
  static const Node& node(const Symbol& symbol);
  static std::size_t index(const Symbol& symbol) { return symbol.index_; }
  static std::vector<Symbol> outputs_of(Node node);
};

/// The name of the layer that gives a symbol.
inline std::string name_of(const Symbol& symbol) { return SymbolAccess::node(symbol).layer.name(); }

}  // namespace tenrill::nn
