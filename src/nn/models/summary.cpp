#include <fmt/ranges.h>
#include <tenrill/nn/model.h>

#include <algorithm>
#include <iostream>

#include "nn/layer_state.h"
#include "nn/models/wiring.h"

namespace tenrill::nn {
namespace {

using TableRow = std::vector<std::string>;
using ShapesByLayer = std::map<const LayerState*, std::vector<std::string>>;

std::string with_commas(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::size_t elements_in(const std::vector<Variable>& weights) {
  std::size_t count = 0;
  for (const Variable& weight : weights) count += weight.shape().num_elements();
  return count;
}

void note_once(std::vector<std::string>& notes, const std::string& note) {
  if (std::ranges::count(notes, note) == 0) notes.push_back(note);
}

// From a trace, which serves hand-written models too.
ShapesByLayer traced_shapes(const Model& model) {
  ShapesByLayer shapes;
  const std::vector<TensorSpec> inputs = LayerAccess::state(model).first_inputs;
  if (!model.built() || model.layers().empty()) return shapes;
  const auto call = [&](const Tensors& arguments) { return model.apply(arguments); };
  find_outputs(inputs, call, [&](const Layer& layer, const Tensors& outputs) {
    for (const Tensor& output : outputs) {
      note_once(shapes[&LayerAccess::state(layer)], to_string(output.shape()));
    }
  });
  for (const Symbol& input : LayerAccess::state(model).inputs) {
    note_once(shapes[&LayerAccess::state(SymbolAccess::node(input).layer)],
              to_string(input.shape()));
  }
  return shapes;
}

ShapesByLayer sources_in(const Model& model) {
  ShapesByLayer sources;
  const Wiring wiring(model.inputs(), model.outputs());
  for (const Node* call : wiring.calls()) {
    for (const Symbol& argument : call->arguments()) {
      note_once(sources[&LayerAccess::state(call->layer)], name_of(argument));
    }
  }
  return sources;
}

void print_table(std::ostream& out, const std::vector<TableRow>& rows) {
  constexpr std::size_t count_column = 2;
  std::vector<std::size_t> widths(rows.front().size());
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += i == count_column ? fmt::format("{:>{}}  ", row[i], widths[i])
                                : fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace

void Model::summary() const { summary(std::cout); }

void Model::summary(std::ostream& out) const {
  ShapesByLayer shapes = traced_shapes(*this);
  const bool is_functional = kind() == "Functional";
  ShapesByLayer sources = is_functional ? sources_in(*this) : ShapesByLayer();
  std::vector<TableRow> rows{
      {"Layer (type)", "Output shape", "Params", is_functional ? "Connected to" : ""}};
  for (const Layer& layer : layers()) {
    const LayerState* key = &LayerAccess::state(layer);
    rows.push_back({fmt::format("{} ({})", layer.name(), layer.kind()),
                    shapes[key].empty() ? "?" : fmt::format("{}", fmt::join(shapes[key], " ")),
                    layer.built() ? with_commas(elements_in(layer.weights())) : "unbuilt",
                    fmt::format("{}", fmt::join(sources[key], ", "))});
  }
  out << fmt::format("Model \"{}\"\n", name());
  print_table(out, rows);
  out << fmt::format("Total params: {}\nTrainable params: {}\nNon-trainable params: {}\n",
                     with_commas(elements_in(weights())),
                     with_commas(elements_in(trainable_weights())),
                     with_commas(elements_in(non_trainable_weights())));
}

}  // namespace tenrill::nn
