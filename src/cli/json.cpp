// The command's only source that includes nlohmann/json, which is slow to compile.

#include "cli/json.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tenrill::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Range, class Describe>
Json array_of(const Range& items, Describe describe) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(describe(item));
  return array;
}

Json array_json(const std::string& name, DType dtype, const Shape& shape) {
  return {{"name", name},
          {"dtype", to_string(dtype)},
          {"shape", shape.has_rank() ? Json(std::vector(shape.begin(), shape.end())) : Json()}};
}

Json output_json(const TensorInfo& output) {
  Json json = array_json(output.name, output.dtype, output.shape);
  json["graph_name"] = output.graph_name;
  return json;
}

Json input_json(const TensorInfo& input) {
  Json json = output_json(input);
  json["optional"] = input.optional;
  return json;
}

Json signature_json(const SignatureInfo& signature) {
  return {{"name", signature.name},
          {"inputs", array_of(signature.inputs, input_json)},
          {"outputs", array_of(signature.outputs, output_json)}};
}

Json io_json(const IoOp& io) {
  return {{"op", io.op}, {"kind", to_string(io.kind)}, {"node", io.node}, {"count", io.count}};
}

Json graph_json(const GraphInfo& graph) {
  return {{"tags", graph.tags},
          {"tensorflow_version", graph.tensorflow_version},
          {"signatures", array_of(graph.signatures, signature_json)},
          {"targets", graph.targets},
          {"io_ops", array_of(graph.io_ops, io_json)}};
}

Json variable_json(const VariableInfo& variable) {
  Json json = array_json(variable.name, variable.dtype, variable.shape);
  json["key"] = variable.key;
  return json;
}

Json tensor_json(const TensorMap::value_type& named) {
  return array_json(named.first, named.second.dtype(), named.second.shape());
}

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

Json op_json(const OpTime& op) {
  return {{"op", op.op}, {"count", op.count}, {"total_us", to_thousandths(microseconds_in(op))}};
}

// Names and paths are bytes, and JSON has no way to hold those that are not UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const ModelInfo& model, const std::string& snippet) {
  constexpr std::array formats{"saved_model", "frozen_graph", "keras"};
  return dump({{"format", formats.at(static_cast<std::size_t>(model.format))},
               {"path", model.path.string()},
               {"size_bytes", model.size_bytes},
               {"graphs", array_of(model.graphs, graph_json)},
               {"variables", array_of(model.variables, variable_json)},
               {"snippet", snippet}});
}

std::string to_json(const Measurements& measured) {
  Json json{{"runtime_ms", to_thousandths(measured.runtime_ms)},
            {"load_ms", to_thousandths(measured.load_ms)},
            {"first_call_ms", to_thousandths(measured.first_call_ms)},
            {"median_us", to_thousandths(measured.median_us)},
            {"p99_us", to_thousandths(measured.p99_us)},
            {"calls", measured.calls},
            {"peak_memory_bytes", measured.peak_memory_bytes},
            {"made_up_inputs", measured.made_up_inputs},
            {"inputs", array_of(measured.inputs, tensor_json)}};
  if (!measured.explanation.empty()) json["explanation"] = measured.explanation;
  if (!measured.ops.empty()) json["ops"] = array_of(measured.ops, op_json);
  return dump(json);
}

}  // namespace tenrill::cli
