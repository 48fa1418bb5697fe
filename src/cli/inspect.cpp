#include <tenrill/io/graph_file.h>
#include <tenrill/serve/inspect.h>

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/json.h"
#include "cli/snippet.h"

namespace tenrill::cli {
namespace {

struct Row {
  std::string_view label;
  std::string name;
  std::string detail = {};
};

std::string table(const std::vector<Row>& rows) {
  constexpr std::size_t widest = 60;  // so that one long name does not widen every row
  std::size_t width = 0;
  for (const Row& row : rows) width = std::clamp(row.name.size(), width, widest);
  std::string text;
  for (const auto& [label, name, detail] : rows) {
    text += fmt::format("  {:{}}{:{}}  {}", label, label.empty() ? 0 : 8, name, width, detail);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::vector<Row> rows_of(const SignatureInfo& signature) {
  std::vector<Row> rows;
  rows.reserve(signature.inputs.size() + signature.outputs.size());
  for (const TensorInfo& input : signature.inputs) {
    rows.push_back({"input", escaped(input.name),
                    describe(input.dtype, input.shape) + (input.optional ? "  optional" : "")});
  }
  for (const TensorInfo& output : signature.outputs) {
    rows.push_back({"output", escaped(output.name), describe(output.dtype, output.shape)});
  }
  return rows;
}

std::string frozen_graph_text(const GraphInfo& graph) {
  std::vector<Row> rows = rows_of(graph.signatures.front());
  for (const std::string& target : graph.targets) rows.push_back({"target", escaped(target)});
  return fmt::format("\nLikely inputs and outputs:{}\n{}", rows.empty() ? " none" : "",
                     table(rows));
}

std::string saved_graph_text(const GraphInfo& graph, bool has_tags) {
  std::string text = has_tags ? fmt::format("\nTags: {}\n", quoted_list(graph.tags, escaped)) : "";
  if (!graph.tensorflow_version.empty()) {
    text += fmt::format("Written by TensorFlow {}\n", escaped(graph.tensorflow_version));
  }
  if (graph.signatures.empty()) text += "\nSignatures: none\n";
  for (const SignatureInfo& signature : graph.signatures) {
    text +=
        fmt::format("\nSignature \"{}\":\n{}", escaped(signature.name), table(rows_of(signature)));
  }
  return text;
}

std::string io_text(const std::vector<IoOp>& ops) {
  if (ops.empty()) return "\nOps that touch files or the network: none\n";
  std::vector<Row> rows;
  rows.reserve(ops.size());
  for (const auto& [op, kind, node, count] : ops) {
    std::string what(to_string(kind));
    std::ranges::replace(what, '_', ' ');
    rows.push_back({"", escaped(op),
                    fmt::format("{}, at \"{}\"{}", what, escaped(node),
                                count > 1 ? fmt::format(" and {} more", count - 1) : "")});
  }
  return "\nOps that touch files or the network, which --refuse-io refuses:\n" + table(rows);
}

std::string variables_text(const std::vector<VariableInfo>& variables) {
  constexpr std::size_t most_shown = 40;
  if (variables.empty()) return "\nVariables: none\n";
  std::vector<Row> rows;
  std::size_t values = 0;
  for (const auto& [name, dtype, shape, key] : variables) {
    if (shape.is_fully_defined()) values += shape.num_elements();
    if (rows.size() < most_shown) rows.push_back({"", escaped(name), describe(dtype, shape)});
  }
  if (const std::size_t hidden = variables.size() - rows.size(); hidden > 0) {
    rows.push_back({"", fmt::format("and {} more, which --json lists", hidden)});
  }
  return fmt::format("\nVariables: {} ({} in all)\n{}", variables.size(),
                     values == 1 ? "1 value" : fmt::format("{} values", values), table(rows));
}

std::string model_text(const ModelInfo& model, const std::string& program) {
  constexpr std::array formats{"SavedModel", "Frozen graph", "Keras model"};
  const bool is_frozen = model.format == ModelFormat::frozen_graph;
  std::string text = fmt::format("{}: {}, {}\n", formats.at(static_cast<std::size_t>(model.format)),
                                 escaped(model.path.string()), readable_size(model.size_bytes));
  for (const GraphInfo& graph : model.graphs) {
    text += is_frozen ? frozen_graph_text(graph)
                      : saved_graph_text(graph, model.format == ModelFormat::saved_model);
    text += io_text(graph.io_ops);
  }
  return text + variables_text(model.variables) + "\nTo call it from C++:\n\n" + program;
}

}  // namespace

void execute(const InspectCommand& command) {
  if (command.graph) {
    print(load_graph(command.path, {.tags = command.tags}).to_dot());
    return;
  }
  const ModelInfo model = inspect_model(command.path);
  const std::string program = snippet(command.path, model);
  print(command.json ? to_json(model, program) : model_text(model, program));
}

}  // namespace tenrill::cli
