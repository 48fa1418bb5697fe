#include <tenrill/graph/operation.h>

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "graph/access.h"
#include "graph/function_state.h"

namespace tenrill {
namespace {

capi::Operation node(void* pointer) { return static_cast<capi::Operation>(pointer); }

void require_index(const Operation& operation, const char* what, std::size_t index,
                   std::size_t count) {
  if (index >= count) {
    fail(ErrorCode::out_of_range, "operation \"{}\" has no {} {}: it has {}", operation.name(),
         what, index, count);
  }
}

proto::OpDef definition_of(const GraphState& graph, const std::string& type) {
  const std::optional<std::string> bytes = graph.handle().op_def(type);
  if (!bytes) fail(ErrorCode::not_found, "the graph has no op or function \"{}\"", type);
  return proto::parse<proto::OpDef>(*bytes);
}

// The part of a node's inputs or outputs that one of `arguments` stands for.
std::vector<Tensor> part_for(std::string_view wanted, const std::vector<proto::ArgDef>& arguments,
                             const std::vector<Tensor>& all, capi::Operation operation,
                             int (*length_of)(capi::Operation, const std::string&),
                             const char* what) {
  auto first = all.begin();
  for (const proto::ArgDef& argument : arguments) {
    const int length = length_of(operation, argument.name);
    if (argument.name == wanted) return {first, first + length};
    first += length;
  }
  fail(ErrorCode::not_found, R"(operation "{}" has no {} "{}". It has: {}.)",
       capi::name_of(operation), what, wanted,
       quoted_list(arguments, std::mem_fn(&proto::ArgDef::name)));
}

}  // namespace

Operation::Operation(std::shared_ptr<GraphState> graph, void* node)
    : graph_(std::move(graph)), node_(node) {}

std::string Operation::name() const { return std::string(capi::name_of(node(node_))); }

std::string Operation::type() const { return std::string(capi::type_of(node(node_))); }

std::string Operation::device() const { return capi::device_of(node(node_)); }

Graph Operation::graph() const { return GraphAccess::graph(graph_); }

std::vector<Tensor> Operation::inputs() const {
  std::vector<Tensor> tensors;
  for (const capi::Output input : capi::inputs_of(node(node_))) {
    tensors.push_back(GraphAccess::tensor(graph_, input));
  }
  return tensors;
}

std::vector<Tensor> Operation::outputs() const {
  std::vector<Tensor> tensors(static_cast<std::size_t>(capi::output_count(node(node_))));
  for (std::size_t index = 0; index < tensors.size(); ++index) tensors[index] = output(index);
  return tensors;
}

std::vector<Tensor> Operation::inputs(std::string_view argument) const {
  return part_for(argument, definition_of(*graph_, type()).input_arg, inputs(), node(node_),
                  capi::input_length, "input");
}

std::vector<Tensor> Operation::outputs(std::string_view argument) const {
  return part_for(argument, definition_of(*graph_, type()).output_arg, outputs(), node(node_),
                  capi::output_length, "output");
}

Tensor Operation::input(std::size_t index) const {
  const std::vector<capi::Output> all = capi::inputs_of(node(node_));
  require_index(*this, "input", index, all.size());
  return GraphAccess::tensor(graph_, all[index]);
}

Tensor Operation::output(std::size_t index) const {
  require_index(*this, "output", index, static_cast<std::size_t>(capi::output_count(node(node_))));
  return GraphAccess::tensor(graph_, {node(node_), static_cast<int>(index)});
}

std::vector<Operation> Operation::control_inputs() const {
  return GraphAccess::operations(graph_, graph_->control_inputs(node(node_)));
}

std::vector<Operation> Operation::control_outputs() const {
  return GraphAccess::operations(graph_, graph_->control_outputs(node(node_)));
}

Attribute Operation::attribute(std::string_view name) const {
  Attributes all = attributes();
  const auto found = all.find(name);
  if (found == all.end()) {
    fail(ErrorCode::not_found, R"(operation "{}" has no attribute "{}". It has: {}.)", this->name(),
         name, quoted_list(all));
  }
  return std::move(found->second);
}

Attributes Operation::attributes() const {
  Attributes all;
  for (const auto& [name, value] : proto::parse<proto::NodeDef>(to_node_def()).attr) {
    // With its functions, the attribute can be given to another op, eagerly or in another graph.
    AttributeAccess::Functions functions;
    for (const proto::NameAttrList& function : value.list ? value.list->func : value.func) {
      functions.push_back(graph_->find_function(function.name));
    }
    if (std::ranges::count(functions, nullptr) > 0) functions.clear();
    all.emplace(name, AttributeAccess::make(value, std::move(functions)));
  }
  return all;
}

std::string Operation::to_node_def() const { return capi::node_def_of(node(node_)); }

Operation producer(const Tensor& symbolic) {
  const detail::Symbol& symbol = GraphAccess::symbol(symbolic);
  return GraphAccess::operation(symbol.graph, symbol.output.oper);
}

std::size_t output_index(const Tensor& symbolic) {
  return static_cast<std::size_t>(GraphAccess::symbol(symbolic).output.index);
}

std::string graph_name(const Tensor& symbolic) {
  return capi::name_of(GraphAccess::symbol(symbolic).output);
}

std::vector<Consumer> consumers(const Tensor& symbolic) {
  const detail::Symbol& symbol = GraphAccess::symbol(symbolic);
  std::vector<Consumer> all;
  for (const capi::Input input : symbol.graph->consumers(symbol.output)) {
    all.push_back(
        {GraphAccess::operation(symbol.graph, input.oper), static_cast<size_t>(input.index)});
  }
  return all;
}

}  // namespace tenrill
