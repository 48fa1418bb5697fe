#include "capi/graph.h"

#include <fmt/format.h>

#include "base/fail.h"
#include "proto/graph.h"

namespace tenrill::capi {
namespace {

using OwnedFunction = Owned<TF_Function, &Api::TF_DeleteFunction>;
using ImportOptions = Owned<TF_ImportGraphDefOptions, &Api::TF_DeleteImportGraphDefOptions>;

std::string function_def_of(const OwnedFunction& function) {
  return bytes_from([&](TF_Buffer* buffer, TF_Status* status) {
    api().TF_FunctionToFunctionDef(function.get(), buffer, status);
  });
}

ImportOptions import_options(const ImportSpec& spec) {
  const Api& runtime = api();
  ImportOptions owned(runtime.TF_NewImportGraphDefOptions());
  TF_ImportGraphDefOptions* options = owned.get();
  runtime.TF_ImportGraphDefOptionsSetPrefix(options, spec.prefix.c_str());
  runtime.TF_ImportGraphDefOptionsSetDefaultDevice(options, spec.default_device.c_str());
  runtime.TF_ImportGraphDefOptionsSetUniquifyNames(options, spec.make_names_unique ? 1 : 0);
  runtime.TF_ImportGraphDefOptionsSetUniquifyPrefix(options, spec.make_prefix_unique ? 1 : 0);
  for (const auto& [name, output] : spec.input_map) {
    runtime.TF_ImportGraphDefOptionsAddInputMapping(options, name.first.c_str(), name.second,
                                                    output);
  }
  for (const auto& [name, operation] : spec.control_map) {
    runtime.TF_ImportGraphDefOptionsRemapControlDependency(options, name.c_str(), operation);
  }
  for (const Operation operation : spec.control_inputs) {
    runtime.TF_ImportGraphDefOptionsAddControlDependency(options, operation);
  }
  for (const auto& [node, index] : spec.return_tensors) {
    runtime.TF_ImportGraphDefOptionsAddReturnOutput(options, node.c_str(), index);
  }
  for (const std::string& name : spec.return_operations) {
    runtime.TF_ImportGraphDefOptionsAddReturnOperation(options, name.c_str());
  }
  return owned;
}

}  // namespace

std::string all_ops() { return std::string(bytes_of(*OwnedBuffer(api().TF_GetAllOpList()))); }

std::string load_op_library(const std::string& path) {
  const Status status;
  const Owned<TF_Library, &Api::TF_DeleteLibraryHandle> library(
      api().TF_LoadLibrary(path.c_str(), status));
  status.check();
  return std::string(bytes_of(api().TF_GetOpList(library.get())));
}

Graph::Graph() : graph_(api().TF_NewGraph()) {}

Operation Graph::add(const NodeSpec& node) {
  const Api& runtime = api();
  const Status status;
  // Nothing may throw before the end: only finishing frees the description.
  TF_OperationDescription* description =
      runtime.TF_NewOperation(get(), node.type.c_str(), node.name.c_str());
  runtime.TF_SetDevice(description, node.device.c_str());
  for (const auto& [tensors, is_list] : node.inputs) {
    if (is_list) {
      runtime.TF_AddInputList(description, tensors.data(), count_of(tensors));
    } else {
      runtime.TF_AddInput(description, tensors[0]);
    }
  }
  for (const auto& [name, value] : node.attributes) {
    runtime.TF_SetAttrValueProto(description, name->c_str(), value.data(), value.size(), status);
  }
  for (const Operation other : node.control_inputs) runtime.TF_AddControlInput(description, other);
  for (const Operation other : node.colocate_with) runtime.TF_ColocateWith(description, other);
  const Operation operation = runtime.TF_FinishOperation(description, status);
  status.check();
  return operation;
}

ImportResults Graph::import(std::string_view graph_def, const ImportSpec& spec) {
  // Under a prefix, TensorFlow adds a second node of a name, and no session takes the graph again.
  for (const std::string& name : spec.new_names) {
    if (find(name) == nullptr) continue;
    fail("\"{}\" already exists in the graph. Choose another prefix, or set make_names_unique.",
         name);
  }
  const Api& runtime = api();
  const ImportOptions options = import_options(spec);
  const TF_Buffer buffer = lend(graph_def);
  const Status status;
  const Owned<TF_ImportGraphDefResults, &Api::TF_DeleteImportGraphDefResults> owned(
      runtime.TF_GraphImportGraphDefWithResults(get(), &buffer, options.get(), status));
  status.check();

  ImportResults results;
  int count = 0;
  Output* tensors = nullptr;
  runtime.TF_ImportGraphDefResultsReturnOutputs(owned.get(), &count, &tensors);
  results.tensors.assign(tensors, tensors + count);
  Operation* operations = nullptr;
  runtime.TF_ImportGraphDefResultsReturnOperations(owned.get(), &count, &operations);
  results.operations.assign(operations, operations + count);
  const char** nodes = nullptr;
  int* indices = nullptr;
  runtime.TF_ImportGraphDefResultsMissingUnusedInputMappings(owned.get(), &count, &nodes, &indices);
  for (int i = 0; i < count; ++i) {
    results.unknown_inputs.push_back(fmt::format("{}:{}", nodes[i], indices[i]));
  }
  return results;
}

void Graph::add_function(std::string_view function_def) {
  const Status status;
  const OwnedFunction function(
      api().TF_FunctionImportFunctionDef(function_def.data(), function_def.size(), status));
  status.check();
  api().TF_GraphCopyFunction(get(), function.get(), nullptr, status);
  status.check();
}

void Graph::set_shape(Output output, const Shape& shape) {
  if (!shape.has_rank()) return;
  const Status status;
  api().TF_GraphSetTensorShape(get(), output, shape.begin(), count_of(shape.dims()), status);
  status.check();
}

void Graph::set_variable_type(Output output, DType dtype, const Shape& shape) {
  proto::HandleData data;
  data.is_set = true;
  data.shape_and_type.push_back({{}, proto::from_shape(shape), dtype});
  const std::string bytes = proto::serialize(data);
  const Status status;
  api().TF_SetHandleShapeAndType(get(), output, bytes.data(), bytes.size(), status);
  status.check();
}

Operation Graph::find(const std::string& name) const {
  if (name.find('\0') != std::string::npos) return nullptr;
  return api().TF_GraphOperationByName(get(), name.c_str());
}

std::vector<Operation> Graph::operations() const {
  std::vector<Operation> all;
  std::size_t position = 0;
  while (Operation next = api().TF_GraphNextOperation(get(), &position)) all.push_back(next);
  return all;
}

Shape Graph::shape_of(Output output) const {
  const Status status;
  const int rank = api().TF_GraphGetTensorNumDims(get(), output, status);
  status.check();
  if (rank < 0) return Shape::unknown_rank();
  std::vector<std::int64_t> dims(static_cast<std::size_t>(rank));
  api().TF_GraphGetTensorShape(get(), output, dims.data(), rank, status);
  status.check();
  return dims;
}

HostTensor Graph::constant_value(Output output) const {
  const Status status;
  TF_Tensor* value = nullptr;
  const bool is_constant = api().TF_TryEvaluateConstant(get(), output, &value, status) != 0;
  return is_constant ? HostTensor(value) : HostTensor();
}

std::optional<std::string> Graph::op_def(const std::string& type) const {
  const OwnedBuffer buffer(api().TF_NewBuffer());
  const Status status;
  api().TF_GraphGetOpDef(get(), type.c_str(), buffer.get(), status);
  if (!status.ok()) return std::nullopt;
  return std::string(bytes_of(*buffer));
}

std::string Graph::to_graph_def() const {
  return bytes_from([&](TF_Buffer* buffer, TF_Status* status) {
    api().TF_GraphToGraphDef(get(), buffer, status);
  });
}

std::string Graph::to_function_def(const FunctionSpec& spec) const {
  std::vector<const char*> names;
  names.reserve(spec.output_names.size());
  for (const std::string& name : spec.output_names) names.push_back(name.c_str());
  const Status status;
  const OwnedFunction function(api().TF_GraphToFunctionWithControlOutputs(
      get(), spec.name.c_str(), 0, count_of(spec.body), spec.body.data(), count_of(spec.inputs),
      spec.inputs.data(), count_of(spec.outputs), spec.outputs.data(),
      names.empty() ? nullptr : names.data(), count_of(spec.targets), spec.targets.data(), nullptr,
      nullptr, spec.description.c_str(), status));
  status.check();
  return function_def_of(function);
}

std::vector<std::string> Graph::function_defs() const {
  std::vector<TF_Function*> raw(static_cast<std::size_t>(api().TF_GraphNumFunctions(get())));
  const Status status;
  api().TF_GraphGetFunctions(get(), raw.data(), count_of(raw), status);
  const std::vector<OwnedFunction> functions(raw.begin(), raw.end());
  status.check();
  std::vector<std::string> definitions;
  definitions.reserve(functions.size());
  for (const OwnedFunction& function : functions) definitions.push_back(function_def_of(function));
  return definitions;
}

}  // namespace tenrill::capi
