#include "cli/snippet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/guesses.h"

namespace tenrill::cli {
namespace {

std::string literal(std::string_view text) { return fmt::format("\"{}\"", escaped(text)); }

std::string braced(const std::vector<std::string>& texts) {
  std::vector<std::string> literals(texts.size());
  std::ranges::transform(texts, literals.begin(), literal);
  return fmt::format("{{{}}}", fmt::join(literals, ", "));
}

std::string element_type(DType dtype) {
  const std::string_view name = to_string(dtype);
  if (dtype == DType::boolean) return "bool";
  if (dtype == DType::float16) return "tr::half";
  if (dtype == DType::float32) return "float";
  if (dtype == DType::float64) return "double";
  if (dtype == DType::complex64) return "std::complex<float>";
  if (dtype == DType::complex128) return "std::complex<double>";
  const bool is_standard = (name.starts_with("int") || name.starts_with("uint")) &&
                           dtype != DType::int4 && dtype != DType::uint4;
  return is_standard ? fmt::format("std::{}_t", name) : fmt::format("tr::{}", name);
}

std::string input_line(const TensorInfo& input) {
  const std::string slot = fmt::format("inputs[{}]", literal(input.name));
  const Shape shape = sample_shape(input.shape);
  const std::string dims =
      shape.rank() == 0 ? "tr::Shape{}" : fmt::format("{{{}}}", fmt::join(shape.dims(), ", "));
  if (input.dtype == DType::string) {
    return fmt::format("  {} = tr::Tensor::copy(std::vector<std::string>({}, {}), {});\n", slot,
                       shape.num_elements(), literal(sample_text), dims);
  }
  if (size_of(input.dtype) == 0) {
    return fmt::format("  // {} is a {}, which only TensorFlow can make.\n", slot,
                       to_string(input.dtype));
  }
  return fmt::format("  {} = tr::Buffer<{}>({}).freeze();  // zeros\n", slot,
                     element_type(input.dtype), dims);
}

std::string call_lines(const SignatureInfo& signature) {
  std::string lines = "  tr::TensorMap inputs;\n";
  for (const TensorInfo& input : signature.inputs) {
    if (!input.optional) lines += input_line(input);
  }
  const std::string selector = signature.name == default_signature
                                   ? ""
                                   : fmt::format(".signature({})", literal(signature.name));
  lines += fmt::format("  tr::TensorMap outputs = model{}(inputs);\n", selector);
  for (const TensorInfo& output : signature.outputs) {
    lines += fmt::format("  std::cout << outputs.at({}) << '\\n';\n", literal(output.name));
  }
  return lines;
}

const SignatureInfo* signature_to_show(const GraphInfo& graph) {
  const SignatureInfo* shown = nullptr;
  for (const SignatureInfo& signature : graph.signatures) {
    const bool is_better = shown == nullptr || signature.name == default_signature;
    if (is_better && !signature.outputs.empty()) shown = &signature;
  }
  return shown;
}

}  // namespace

std::string snippet(const std::string& path, const ModelInfo& model) {
  const auto served =
      std::ranges::find(model.graphs, std::vector<std::string>{"serve"}, &GraphInfo::tags);
  const bool is_served = served != model.graphs.end();
  const GraphInfo& graph = is_served ? *served : model.graphs.front();
  const bool needs_tags = !is_served && model.graphs.size() > 1;

  std::string body =
      fmt::format("  tr::Model model = tr::Model::load({}{});\n", literal(path),
                  needs_tags ? fmt::format(", {{.tags = {}}}", braced(graph.tags)) : "");
  for (const std::string& target : likely_initialisers(model)) {
    body += fmt::format("  model.run({{}}, {{}}, {{{}}});  // initialises the graph\n",
                        literal(target));
  }
  const SignatureInfo* signature = signature_to_show(graph);
  body += signature != nullptr ? call_lines(*signature)
                               : "  // It lists no outputs. Use model.run(feeds, fetches).\n";
  return fmt::format(
      "#include <tenrill/tenrill.h>\n#include <iostream>\nnamespace tr = tenrill;\n\n"
      "int main() {{\n{}}}\n",
      body);
}

}  // namespace tenrill::cli
