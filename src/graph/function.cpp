#include <tenrill/graph/function.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/fail.h"
#include "graph/access.h"
#include "graph/function_state.h"
#include "graph/op_cost.h"

namespace tenrill {
namespace {

using detail::SharedFunction;

SharedGraph graph_of(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs,
                     const FunctionOptions& options) {
  if (!outputs.empty()) return GraphAccess::symbol(outputs[0]).graph;
  if (!options.targets.empty()) return GraphAccess::state(options.targets[0].graph());
  return inputs.empty() ? std::make_shared<GraphState>() : GraphAccess::symbol(inputs[0]).graph;
}

// The nodes that the outputs and targets need, when the inputs are given.
std::vector<capi::Operation> body_of(const GraphState& graph, const capi::FunctionSpec& spec) {
  std::set<std::pair<capi::Operation, int>> given;
  std::unordered_set<capi::Operation> input_nodes;
  for (const capi::Output input : spec.inputs) {
    given.emplace(input.oper, input.index);
    input_nodes.insert(input.oper);
  }
  std::vector<capi::Operation> body;
  std::unordered_set<capi::Operation> seen;
  const auto need_node = [&](capi::Operation node) {
    if (seen.insert(node).second) body.push_back(node);
  };
  const auto need = [&](capi::Output output) {
    if (!given.contains({output.oper, output.index})) need_node(output.oper);
  };
  std::ranges::for_each(spec.outputs, need);
  std::ranges::for_each(spec.targets, need_node);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t next = 0; next < body.size(); ++next) {
    const capi::Operation node = body[next];
    if (capi::type_of(node) == "Placeholder") {
      fail("it needs the placeholder \"{}\", which is not among its inputs", capi::name_of(node));
    }
    std::ranges::for_each(capi::inputs_of(node), need);
    for (const capi::Operation before : graph.control_inputs(node)) {
      if (!input_nodes.contains(before)) need_node(before);
    }
  }
  std::ranges::reverse(body);
  return body;
}

FunctionState::Library library_of(std::vector<SharedFunction> functions) {
  return [all = std::move(functions)](std::string_view name) {
    const auto found = std::ranges::find(all, name, &FunctionState::name);
    return found == all.end() ? nullptr : *found;
  };
}

template <class ShapeOf>
std::vector<FunctionArgument> describe_all(const std::vector<proto::ArgDef>& arguments,
                                           const ShapeOf& shape_of) {
  std::vector<FunctionArgument> all;
  all.reserve(arguments.size());
  for (const proto::ArgDef& argument : arguments) {
    all.push_back({argument.name, argument.type, shape_of(all.size())});
  }
  return all;
}

Attribute function_attribute(const std::vector<Function>& functions, bool is_list) {
  proto::AttrValue value;
  std::vector<proto::NameAttrList>& names = is_list ? value.list.emplace().func : value.func;
  AttributeAccess::Functions callees;
  for (const Function& function : functions) {
    names.emplace_back().name = function.name();
    callees.push_back(GraphAccess::state(function));
  }
  return AttributeAccess::make(value, std::move(callees));
}

}  // namespace

template <>
Attribute Attribute::of(const Function& value) {
  return function_attribute({value}, false);
}

template <>
Attribute Attribute::list_of(const std::vector<Function>& values) {
  return function_attribute(values, true);
}

Function::Function(SharedFunction state) : state_(std::move(state)) {}

Function Function::from_graph(std::string_view name, const std::vector<Tensor>& inputs,
                              const std::vector<Tensor>& outputs, const FunctionOptions& options) {
  return with_context(fmt::format("Function::from_graph(\"{}\")", name), [&] {
    if (!options.output_names.empty() && options.output_names.size() != outputs.size()) {
      fail("it has {} outputs, but {} names for them", outputs.size(), options.output_names.size());
    }
    const SharedGraph graph = graph_of(inputs, outputs, options);
    capi::FunctionSpec spec{.name = std::string(name),
                            .description = options.description,
                            .output_names = options.output_names};
    FunctionState::Shapes shapes;
    for (const Tensor& input : inputs) {
      spec.inputs.push_back(GraphAccess::output_in(*graph, input));
      shapes.inputs.push_back(input.shape());
    }
    for (const Tensor& output : outputs) {
      spec.outputs.push_back(GraphAccess::output_in(*graph, output));
      shapes.outputs.push_back(output.shape());
    }
    // Shape inference may have used the value of any other input, which a call can change.
    const auto is_open = [](capi::Output input) {
      return capi::type_of(input.oper) == "Placeholder";
    };
    if (!std::ranges::all_of(spec.inputs, is_open)) shapes.outputs.clear();
    for (const Operation& target : options.targets) {
      spec.targets.push_back(GraphAccess::node_in(*graph, target));
    }
    spec.body = body_of(*graph, spec);
    shapes.dearest_op = dearest_of(*graph, spec.body);
    auto definition = proto::parse<proto::FunctionDef>(graph->handle().to_function_def(spec));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (const auto& variable = TensorAccess::state(inputs[i]).variable) {
        definition.signature.input_arg[i].handle_data = {
            {{}, variable->dtype, proto::from_shape(variable->shape)}};
      }
    }
    return Function(std::make_shared<const FunctionState>(
        std::move(definition),
        [&](std::string_view callee) { return graph->find_function(callee); }, std::move(shapes)));
  });
}

Function Function::from_function_def(std::string_view function_def,
                                     const std::vector<Function>& callees) {
  return with_context("Function::from_function_def", [&] {
    std::vector<SharedFunction> library;
    library.reserve(callees.size());
    for (const Function& callee : callees) library.push_back(callee.state_);
    return Function(std::make_shared<const FunctionState>(
        proto::parse<proto::FunctionDef>(function_def), library_of(std::move(library))));
  });
}

const std::string& Function::name() const { return state_->name(); }

std::vector<FunctionArgument> Function::inputs() const {
  return describe_all(state_->op().def.input_arg, [&](size_t i) { return state_->input_shape(i); });
}

std::vector<FunctionArgument> Function::outputs() const {
  return describe_all(state_->op().def.output_arg,
                      [&](size_t i) { return state_->output_shape(i); });
}

std::vector<Function> Function::callees() const {
  std::vector<Function> all;
  all.reserve(state_->callees().size());
  for (const SharedFunction& callee : state_->callees()) all.push_back(Function(callee));
  return all;
}

std::string Function::to_function_def() const { return proto::serialize(state_->definition()); }

Attributes Function::attributes() const {
  Attributes all;
  for (const auto& [name, value] : state_->definition().attr) {
    all.emplace(name, AttributeAccess::make(value));
  }
  return all;
}

Function Function::with_attribute(std::string_view name, const Attribute& value) const {
  proto::FunctionDef definition = state_->definition();
  definition.attr[std::string(name)] = proto::parse<proto::AttrValue>(value.serialized());
  return Function(std::make_shared<const FunctionState>(
      std::move(definition), library_of(state_->callees()), state_->shapes()));
}

std::vector<Tensor> Function::operator()(const std::vector<Tensor>& inputs,
                                         const Attributes& attributes) const {
  const std::vector<proto::ArgDef>& arguments = state_->op().def.input_arg;
  for (std::size_t i = 0; i < std::min(inputs.size(), arguments.size()); ++i) {
    // Shapes that were inferred from the inputs' are built into the body.
    const Shape shape = state_->input_shape(i);
    const DType dtype = arguments[i].type == DType{} ? inputs[i].dtype() : arguments[i].type;
    if (inputs[i].dtype() != dtype || !shape.is_compatible_with(inputs[i].shape())) {
      fail("{}: input \"{}\" is {}; expected {}", name(), arguments[i].name,
           describe(inputs[i].dtype(), inputs[i].shape()), describe(dtype, shape));
    }
  }
  return dispatch(state_->op(), std::vector<Operand>(inputs.begin(), inputs.end()), attributes);
}

}  // namespace tenrill
