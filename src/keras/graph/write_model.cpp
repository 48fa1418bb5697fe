// From a sequential or functional model to its config.

#include <tenrill/nn/layers/preprocessing.h>

#include <set>

#include "keras/config/custom.h"
#include "keras/graph/models.h"
#include "keras/graph/operations.h"
#include "nn/models/wiring.h"

namespace tenrill::keras {
namespace {

using nn::Node;
using nn::Symbol;
using nn::SymbolAccess;

Json input_entry(const InputSpec& input) {
  return serialized("keras.layers", "InputLayer",
                    {{"name", input.name},
                     {"batch_shape", sizes_json(input.shape)},
                     {"dtype", to_string(input.dtype)}});
}

Json sequential_entry(const nn::Model& model, Writing& writing, bool is_outermost) {
  Json entries = Json::array();
  if (!nn::LayerAccess::state(model).inputs.empty() || (is_outermost && model.built()))
    entries.push_back(input_entry(model.exported().inputs.at(0)));
  for (const nn::Layer& layer : model.layers()) entries.push_back(entry_of(layer, writing));
  return serialized("keras", "Sequential", {{"layers", entries}});
}

// The model's calls again, as Keras needs them: from Inputs of their own, and with a copy of each
// tensor whose mask Keras's attention would take off for the other layers that use it.
class Copy {
 public:
  Copy(const nn::Model& model, bool has_masks) {
    for (const nn::Layer& layer : nn::Wiring(model.inputs(), model.outputs()).steps())
      names_.insert(layer.name());
    for (const Symbol& input : model.inputs()) {
      const Shape shape = input.shape();
      const bool is_own = SymbolAccess::node(input).inputs.empty();
      inputs.push_back(
          copies_[key_of(input)] = nn::Input(
              Shape::from_dims(shape.dims().subspan(1)),
              {shape[0], input.dtype(),
               is_own ? nn::name_of(input) : nn::claim_name(nn::name_of(input), names_)}));
    }
    const nn::Wiring wiring(model.inputs(), model.outputs());
    for (const Node* call : wiring.calls()) {
      Node node = *call;
      for (auto* symbols : {&node.inputs, &node.options.initial_state})
        std::ranges::for_each(*symbols, [&](Symbol& symbol) { replace(symbol); });
      replace(node.options.mask);
      replace(node.options.attention_mask);
      if (has_masks && node.layer.kind() == "MultiHeadAttention" &&
          nn::LayerAccess::state(node.layer).unmasks.empty()) {
        std::ranges::for_each(node.inputs, [&](Symbol& symbol) { shield(symbol, node.layer); });
      }
      for (std::size_t i = 0; const Symbol& output : SymbolAccess::outputs_of(std::move(node)))
        copies_.emplace(std::pair(call, i++), output);
    }
    outputs = model.outputs();
    for (Symbol& output : outputs) replace(output);
  }

  std::vector<Symbol> inputs;
  std::vector<Symbol> outputs;

 private:
  using Key = std::pair<const Node*, std::size_t>;

  static Key key_of(const Symbol& symbol) {
    return {&SymbolAccess::node(symbol), SymbolAccess::index(symbol)};
  }

  void replace(Symbol& symbol) const {
    if (symbol.defined()) symbol = copies_.at(key_of(symbol));
  }

  void shield(Symbol& symbol, const nn::Layer& attention) {
    const nn::Rescaling copy(1, {.name = nn::claim_name(attention.name() + "_input", names_)});
    symbol = SymbolAccess::outputs_of({copy, {symbol}, {}, {{DType::float32, symbol.shape()}}})[0];
  }

  std::set<std::string> names_;
  std::map<Key, Symbol> copies_;
};

bool takes_list(const nn::Layer& layer, std::size_t inputs) {
  if (const Verbatim* verbatim = verbatim_of(layer)) return verbatim->takes_list && inputs > 1;
  const std::string kind = layer.kind();
  if (kind == "MultiHeadAttention") return false;
  return inputs > 1 ||
         (nn::LayerAccess::state(layer).blueprint.max_inputs > 1 && kind != "Identity");
}

// Left to itself, Keras would add the steps that make these layers' masks as it loads the model.
// That can change the order of the layers, and with it the names of their weights.
bool takes_mask(const nn::Layer& layer) {
  static const std::set<std::string> kinds{"BatchNormalization",
                                           "Bidirectional",
                                           "Functional",
                                           "GRU",
                                           "GlobalAveragePooling1D",
                                           "LSTM",
                                           "Sequential",
                                           "SimpleRNN",
                                           "Softmax",
                                           "TimeDistributed"};
  return kinds.contains(layer.kind());
}

class FunctionalWriter {
 public:
  FunctionalWriter(const nn::Model& model, Writing& writing)
      : model_(model), writing_(writing), copy_(model, writing.has_masks) {}

  Json entry() {
    const nn::Wiring wiring(copy_.inputs, copy_.outputs);
    std::map<const nn::LayerState*, std::vector<const Node*>> calls;
    for (const Node* call : wiring.calls()) {
      std::vector<const Node*>& own = calls[&nn::LayerAccess::state(call->layer)];
      numbers_[call] = own.size();
      own.push_back(call);
    }
    Json entries = Json::array();
    for (const nn::Layer& layer : wiring.steps()) {
      entries.push_back(step_entry(layer, calls[&nn::LayerAccess::state(layer)]));
      entries.back()["name"] = layer.name();
    }
    writing_.orders[&nn::LayerAccess::state(model_)] = wiring.layers();
    const nn::LayerState& state = nn::LayerAccess::state(model_);
    Json entry = serialized("keras.src.models.functional", "Functional",
                            {{"layers", entries},
                             {"input_layers", ends(copy_.inputs, state.input_names)},
                             {"output_layers", ends(copy_.outputs, state.output_names)}});
    entry["registered_name"] = "Functional";
    return entry;
  }

 private:
  Json origin(const Symbol& symbol) {
    return {nn::name_of(symbol), numbers_[&SymbolAccess::node(symbol)],
            SymbolAccess::index(symbol)};
  }

  Json tensors(const std::vector<Symbol>& symbols) {
    Json list = Json::array();
    for (const Symbol& symbol : symbols) {
      list.push_back({{"class_name", "__keras_tensor__"},
                      {"config",
                       {{"shape", sizes_json(symbol.shape())},
                        {"dtype", to_string(symbol.dtype())},
                        {"keras_history", origin(symbol)}}}});
    }
    return list;
  }

  static Json packed(const Json& list, const std::vector<std::string>& names) {
    if (names.empty()) return list.size() == 1 ? list[0] : list;
    Json dictionary;
    for (std::size_t i = 0; i < names.size(); ++i) dictionary[names[i]] = list.at(i);
    return dictionary;
  }

  Json ends(const std::vector<Symbol>& symbols, const std::vector<std::string>& names) {
    Json list = Json::array();
    for (const Symbol& symbol : symbols) {
      list.push_back(origin(symbol));
      if (SymbolAccess::node(symbol).layer.kind() == "Functional")
        list.back()[1] = list.back()[1].get<std::size_t>() + 1;
    }
    return packed(list, names);
  }

  Json call_json(const Node& call) {
    const auto& [training, mask, states, attention_mask, is_causal, gives_scores] = call.options;
    const std::string title = nn::title_of(call.layer);
    if (training.value_or(false))
      writing_.problems.add(title, "it is called with training=true, which Keras 3 overrules");
    Json keywords = Json::object();
    if (writing_.has_masks && takes_mask(call.layer)) keywords["mask"] = nullptr;
    if (mask.defined()) {
      if (!takes_mask(call.layer) && verbatim_of(call.layer) == nullptr)
        writing_.problems.add(title, "it is called with a mask, which it does not take in Keras");
      keywords["mask"] = tensors({mask})[0];
    }
    if (training) keywords["training"] = *training;
    if (!states.empty()) keywords["initial_state"] = tensors(states);
    if (attention_mask.defined()) keywords["attention_mask"] = tensors({attention_mask})[0];
    if (is_causal) keywords["use_causal_mask"] = true;
    if (gives_scores) keywords["return_attention_scores"] = true;
    Json arguments = tensors(call.inputs);
    const std::vector<std::string>& names = nn::LayerAccess::state(call.layer).input_names;
    if (!names.empty()) {
      arguments = Json::array({packed(arguments, names)});
    } else if (takes_list(call.layer, call.inputs.size())) {
      arguments = Json::array({arguments});
    }
    return {{"args", arguments}, {"kwargs", keywords}};
  }

  Json step_entry(const nn::Layer& layer, const std::vector<const Node*>& calls) {
    Json nodes = Json::array();
    Json entry;
    if (calls.empty()) {
      const Symbol& input = *std::ranges::find(copy_.inputs, layer.name(), nn::name_of);
      entry = input_entry({layer.name(), input.dtype(), input.shape()});
    } else if (layer.kind() == nn::operation_kind) {
      return operation_entry(layer, tensors(calls.front()->inputs));
    } else {
      entry = entry_of(layer, writing_);
      for (const Node* call : calls) nodes.push_back(call_json(*call));
    }
    entry["inbound_nodes"] = nodes;
    return entry;
  }

  const nn::Model& model_;
  Writing& writing_;
  Copy copy_;
  std::map<const Node*, std::size_t> numbers_;
};

}  // namespace

bool is_model(const nn::Layer& layer) {
  const nn::LayerState& state = nn::LayerAccess::state(layer);
  return state.blueprint.build && (layer.kind() == "Sequential" || layer.kind() == "Functional");
}

Json model_entry(const nn::Model& model, Writing& writing) {
  if (model.kind() == "Functional") return FunctionalWriter(model, writing).entry();
  return sequential_entry(model, writing, writing.written.size() == 1);
}

}  // namespace tenrill::keras
