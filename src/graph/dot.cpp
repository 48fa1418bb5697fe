#include "graph/dot.h"

#include <fmt/format.h>

#include <unordered_map>

namespace tenrill {
namespace {

// Inside quotes, Graphviz reads backslash sequences and HTML entities. Protobuf has checked that
// names are UTF-8.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      result += {'\\', c};
    } else if (c == '&') {
      result += "&amp;";
    } else if (static_cast<unsigned char>(c) < ' ') {
      result += fmt::format("\\\\x{:02x}", static_cast<unsigned char>(c));
    } else {
      result += c;
    }
  }
  return result;
}

class DotWriter {
 public:
  std::string write(const proto::GraphDef& graph) {
    text_ = "digraph {\n  node [shape=box];\n";
    write_nodes(graph.node, {}, "  ");
    if (graph.library) {
      for (const proto::FunctionDef& function : graph.library->function) {
        text_ += fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n", next_id_++,
                             escaped(function.signature.name));
        write_nodes(function.node_def, function.signature.input_arg, "    ");
        text_ += "  }\n";
      }
    }
    return text_ + "}\n";
  }

 private:
  // Nodes go by numbers, since names repeat from one function to the next.
  void write_nodes(const std::vector<proto::NodeDef>& nodes,
                   const std::vector<proto::ArgDef>& arguments, std::string_view indent) {
    std::unordered_map<std::string_view, std::size_t> ids;
    const auto declare = [&](const std::string& name, std::string_view type) {
      text_ += fmt::format("{}n{} [label=\"{}\\n{}\"];\n", indent, next_id_, escaped(name),
                           escaped(type));
      ids[name] = next_id_++;
    };
    for (const proto::ArgDef& argument : arguments) declare(argument.name, "argument");
    for (const proto::NodeDef& node : nodes) declare(node.name, node.op);
    for (const proto::NodeDef& node : nodes) {
      for (const std::string& input : node.input) {
        const auto source = ids.find(proto::source_node(input));
        if (source == ids.end()) continue;
        text_ +=
            fmt::format("{}n{} -> n{}{};\n", indent, source->second, ids[node.name], style(input));
      }
    }
  }

  static std::string style(std::string_view input) {
    if (input.starts_with('^')) return " [style=dashed]";
    const std::size_t colon = input.rfind(':');
    if (colon == input.npos || input.substr(colon) == ":0") return "";
    return fmt::format(" [label=\"{}\"]", escaped(input.substr(colon + 1)));
  }

  std::string text_;
  std::size_t next_id_ = 0;
};

}  // namespace

std::string dot_of(const proto::GraphDef& graph) { return DotWriter().write(graph); }

}  // namespace tenrill
