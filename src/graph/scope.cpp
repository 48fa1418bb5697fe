#include <tenrill/graph/scope.h>

#include <algorithm>

#include "base/fail.h"
#include "core/thread_state.h"
#include "graph/builder.h"

namespace tenrill {
namespace {

template <class Change>
std::unique_ptr<GraphBuilder> changed_builder(const char* call, const Change& change) {
  const GraphBuilder* current = GraphBuilder::current();
  if (current == nullptr) return nullptr;
  auto builder = std::make_unique<GraphBuilder>(*current);
  with_context(call, [&] { change(*builder); });
  return builder;
}

std::unique_ptr<GraphBuilder> builder_for(const SharedGraph& graph) {
  const GraphBuilder* current = GraphBuilder::current();
  if (current != nullptr && current->graph == graph)
    return std::make_unique<GraphBuilder>(*current);
  return std::make_unique<GraphBuilder>(graph);
}

void add_once(std::vector<capi::Operation>& nodes, capi::Operation node) {
  if (std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
}

}  // namespace

detail::BuilderScope::BuilderScope(std::unique_ptr<GraphBuilder> builder)
    : builder_(std::move(builder)), outer_(GraphBuilder::current()) {
  if (builder_) thread_state().tracer = builder_.get();
}

detail::BuilderScope::~BuilderScope() {
  if (!builder_) return;
  if (outer_ != nullptr && outer_->graph == builder_->graph) outer_->last = builder_->last;
  thread_state().tracer = outer_;
}

GraphScope::GraphScope(const Graph& graph) : BuilderScope(builder_for(GraphAccess::state(graph))) {}

NameScope::NameScope(std::string_view name)
    : BuilderScope(changed_builder("NameScope", [&](GraphBuilder& builder) {
        if (name.empty()) fail("the name is empty");
        builder.prefix = name.ends_with('/')
                             ? std::string(name)
                             : builder.graph->claim_name(builder.prefix + std::string(name)) + '/';
      })) {}

ControlDependencies::ControlDependencies(const std::vector<Operation>& operations)
    : BuilderScope(changed_builder("ControlDependencies", [&](GraphBuilder& builder) {
        for (const Operation& operation : operations) {
          add_once(builder.control_inputs, GraphAccess::node_in(*builder.graph, operation));
        }
      })) {}

ColocationScope::ColocationScope(const Operation& operation)
    : BuilderScope(changed_builder("ColocationScope", [&](GraphBuilder& builder) {
        add_once(builder.colocate_with, GraphAccess::node_in(*builder.graph, operation));
      })) {}

Tensor named(const Tensor& tensor, std::string_view name) {
  const GraphBuilder* builder = GraphBuilder::current();
  if (builder != nullptr) {
    return GraphAccess::graph(builder->graph).add("Identity", {tensor}, {}, name).output();
  }
  TensorAccess::state(tensor).handle();  // a symbolic tensor says that its graph is not open
  return tensor;
}

std::optional<Operation> last_operation() {
  const GraphBuilder* builder = GraphBuilder::current();
  if (builder == nullptr || builder->last == nullptr) return std::nullopt;
  return GraphAccess::operation(builder->graph, builder->last);
}

}  // namespace tenrill
