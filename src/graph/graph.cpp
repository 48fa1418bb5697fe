#include <tenrill/graph/graph.h>

#include "base/fail.h"
#include "graph/builder.h"
#include "graph/dot.h"
#include "graph/import_spec.h"

namespace tenrill {

Graph::Graph() : state_(std::make_shared<GraphState>()) {}

Graph::Graph(std::shared_ptr<GraphState> state) : state_(std::move(state)) {}

Tensor Graph::placeholder(DType dtype, const Shape& shape, std::string_view name) const {
  return add("Placeholder", {}, {{"dtype", dtype}, {"shape", shape}}, name).output();
}

Tensor Graph::constant(const Tensor& value, std::string_view name) const {
  return add("Const", {}, {{"dtype", value.dtype()}, {"value", value}}, name).output();
}

Operation Graph::add(std::string_view op, const std::vector<Operand>& inputs,
                     const Attributes& attributes, std::string_view name) const {
  const GraphScope scope(*this);
  GraphBuilder& builder = *GraphBuilder::current();
  builder.next_name = name;
  dispatch(op, inputs, attributes);
  return GraphAccess::operation(state_, builder.last);
}

Imported Graph::import(std::string_view graph_def, const ImportOptions& options) const {
  return with_context("Graph::import", [&] {
    const auto definition = with_context("the bytes are not a GraphDef",
                                         [&] { return proto::parse<proto::GraphDef>(graph_def); });
    const GraphScope scope(*this);
    const capi::ImportResults results = state_->import(
        graph_def, definition, import_spec(*GraphBuilder::current(), definition, options));
    if (!results.unknown_inputs.empty()) {
      fail(ErrorCode::not_found, "the GraphDef has no {} to replace. Its nodes have been added.",
           quoted_list(results.unknown_inputs));
    }
    Imported imported{{}, GraphAccess::operations(state_, results.operations)};
    for (const capi::Output output : results.tensors) {
      imported.tensors.push_back(GraphAccess::tensor(state_, output));
    }
    return imported;
  });
}

Operation Graph::operation(std::string_view name) const {
  return GraphAccess::operation(state_, state_->operation(name));
}

std::optional<Operation> Graph::find(std::string_view name) const {
  const capi::Operation node = state_->handle().find(std::string(name));
  if (node == nullptr) return std::nullopt;
  return GraphAccess::operation(state_, node);
}

Tensor Graph::tensor(std::string_view name) const {
  return GraphAccess::tensor(state_, state_->output(name));
}

std::vector<Operation> Graph::operations() const {
  return GraphAccess::operations(state_, state_->handle().operations());
}

void Graph::add_function(const Function& function) const {
  with_context("Graph::add_function", [&] { state_->add_function(GraphAccess::state(function)); });
}

std::vector<Function> Graph::functions() const {
  std::vector<Function> all;
  for (const auto& [name, function] : state_->functions())
    all.push_back(GraphAccess::function(function));
  return all;
}

std::string Graph::to_graph_def() const { return state_->handle().to_graph_def(); }

std::string Graph::to_dot() const { return dot_of(proto::parse<proto::GraphDef>(to_graph_def())); }

}  // namespace tenrill
