#include "io/export/traced.h"

#include <algorithm>

#include "base/fail.h"
#include "function/call.h"
#include "graph/body.h"

namespace tenrill::io {
namespace {

using Tensors = std::vector<Tensor>;

Holdings::Kind kind_of(const Tensor& tensor) {
  const detail::TensorState& state = TensorAccess::state(tensor);
  if (tensor.is_symbolic()) fail("it uses a tensor of a graph, which has no value to save");
  if (state.variable) {
    if (state.variable->dtype == DType::variant)
      fail("the variable \"{}\" holds a variant, which cannot be saved", state.variable->name);
    return Holdings::Kind::variable;
  }
  if (state.table) return Holdings::Kind::table;
  if (tensor.dtype() == DType::resource || tensor.dtype() == DType::variant) {
    fail(ErrorCode::unimplemented,
         "it uses a {} that is neither a Variable nor a LookupTable, and so cannot be saved",
         to_string(tensor.dtype()));
  }
  return state.is_asset ? Holdings::Kind::asset : Holdings::Kind::constant;
}

void check_end(const char* role, const std::string& name, DType dtype) {
  if (name.empty()) fail("an {} has no name", role);
  if (dtype == DType::resource || dtype == DType::variant)
    fail("the {} \"{}\" is a {}, which cannot cross a signature", role, name, to_string(dtype));
}

TensorMap arguments_of(FunctionBody& body, const std::vector<InputSpec>& inputs) {
  TensorMap arguments;
  for (const auto& [name, dtype, shape] : inputs) {
    check_end("input", name, dtype);
    if (!arguments.emplace(name, body.argument(dtype, shape)).second)
      fail("two inputs have the name \"{}\"", name);
  }
  return arguments;
}

Tensors in_order(const TensorMap& arguments, const std::vector<InputSpec>& inputs) {
  Tensors ordered;
  ordered.reserve(inputs.size());
  for (const InputSpec& input : inputs) ordered.push_back(arguments.at(input.name));
  return ordered;
}

// Python wants a function of its own for each way of calling one.
Function forwarding(const TracedSignature& signature, const std::vector<InputSpec>& order,
                    const Holdings& holdings) {
  FunctionBody body;
  const TensorMap arguments = arguments_of(body, order);
  Tensors hidden;
  for (const std::size_t position : signature.held)
    hidden.push_back(body.argument(holdings.items()[position].tensor));
  const Tensors outputs = body.trace([&] {
    return after_effects(
        call(signature.by_position, joined(in_order(arguments, signature.inputs), hidden)));
  });
  return body.finish("signature", joined(in_order(arguments, order), hidden), outputs);
}

}  // namespace

std::size_t Holdings::add(const Tensor& tensor) {
  const auto found = positions_.find(TensorKey(tensor));
  if (found != positions_.end()) return found->second;
  items_.push_back({kind_of(tensor), tensor});
  return positions_[TensorKey(tensor)] = items_.size() - 1;
}

std::vector<InputSpec> TracedSignature::sorted_inputs() const {
  std::vector<InputSpec> sorted = inputs;
  std::ranges::sort(sorted, {}, &InputSpec::name);
  return sorted;
}

TracedSignature trace_signature(const std::string& name, const ExportedFunction& exported,
                                Holdings& holdings) {
  if (!exported.function) fail("it has no function");
  FunctionBody body;
  const TensorMap arguments = arguments_of(body, exported.inputs);
  std::vector<InputSpec> outputs;
  const Tensors results = body.trace([&] {
    Tensors all;
    for (const auto& [key, tensor] : exported.function(arguments)) {
      if (!tensor.defined()) fail("the output \"{}\" is undefined", key);
      check_end("output", key, tensor.dtype());
      outputs.push_back({key, tensor.dtype(), tensor.shape()});
      // Python takes an output that is also an input, or another output, for that one.
      all.push_back(dispatch("Identity", {tensor})[0]);
    }
    return after_effects(all);
  });
  const Function function = body.finish("exported", in_order(arguments, exported.inputs), results);
  TracedSignature traced{name, exported.inputs, outputs, {}, function, function};
  for (const Tensor& capture : body.captures()) traced.held.push_back(holdings.add(capture));
  traced.by_name = forwarding(traced, traced.sorted_inputs(), holdings);
  return traced;
}

TracedSignature alias_of(const TracedSignature& signature, std::string name,
                         const Holdings& holdings) {
  TracedSignature alias = signature;
  alias.name = std::move(name);
  alias.by_position = forwarding(signature, signature.inputs, holdings);
  alias.by_name = forwarding(signature, signature.sorted_inputs(), holdings);
  return alias;
}

TableFunctions table_functions(const Tensor& handle, const std::string& name, bool is_written) {
  const auto& [key_dtype, value_dtype, value_shape] = *TensorAccess::state(handle).table;
  const Tensors entries =
      dispatch("LookupTableExportV2", {handle}, {{"Tkeys", key_dtype}, {"Tvalues", value_dtype}});
  Attributes attributes{
      {"key_dtype", key_dtype}, {"value_dtype", value_dtype}, {"shared_name", name}};
  // TensorFlow Lite has only the plain table, which cannot be empty.
  std::string op = is_written || entries[0].size() == 0 ? "MutableHashTableV2" : "HashTableV2";
  if (value_shape.rank() > 0) {
    op = "MutableHashTableOfTensorsV2";
    attributes.emplace("value_shape", value_shape);
  }
  FunctionBody create;
  const Tensors made = create.trace([&] { return after_effects(dispatch(op, {}, attributes)); });
  FunctionBody fill;
  const Tensor table = fill.argument(DType::resource, {});
  const Tensors done = fill.trace([&] {
    const auto constant = [](const Tensor& value) {
      return dispatch("Const", {}, {{"dtype", value.dtype()}, {"value", value}})[0];
    };
    dispatch("LookupTableImportV2", {table, constant(entries[0]), constant(entries[1])});
    return after_effects(dispatch("LookupTableSizeV2", {table}));
  });
  return {op, attributes, create.finish("create_table", {}, made),
          fill.finish("fill_table", {table}, done)};
}

}  // namespace tenrill::io
