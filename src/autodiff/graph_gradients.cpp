#include <tenrill/autodiff/graph_gradients.h>
#include <tenrill/graph/graph.h>

#include <algorithm>
#include <unordered_set>

#include "autodiff/backward.h"
#include "autodiff/registry.h"
#include "base/fail.h"
#include "core/recorder.h"
#include "function/call.h"
#include "graph/builder.h"

namespace tenrill {
namespace {

// The nodes that a gradient of the targets can reach, each after those that it takes inputs from.
// The back edge of a TF1 loop is left out, and its other nodes have no rule.
std::vector<capi::Operation> ancestors(const GraphState& graph, std::span<const Tensor> targets) {
  std::vector<capi::Operation> order;
  std::unordered_set<capi::Operation> seen;
  std::vector<std::pair<capi::Operation, std::vector<capi::Output>>> path;
  const auto enter = [&](capi::Output output) {
    if (is_differentiable(capi::dtype_of(output)) && seen.insert(output.oper).second) {
      path.emplace_back(output.oper, capi::inputs_of(output.oper));
    }
  };
  for (const Tensor& target : targets) {
    enter(GraphAccess::output_in(graph, target));
    while (!path.empty()) {
      auto& [node, inputs] = path.back();
      if (inputs.empty()) {
        order.push_back(node);
        path.pop_back();
      } else {
        const capi::Output input = inputs.back();
        inputs.pop_back();
        enter(input);
      }
    }
  }
  return order;
}

// A handle that was looked up by name says nothing of its variable.
Tensor with_variable_info(const Tensor& source) {
  const Operation node = producer(source);
  if (TensorAccess::state(source).variable || node.type() != "VarHandleOp") return source;
  const auto info = std::make_shared<detail::VariableInfo>();
  info->dtype = node.attribute("dtype").as<DType>();
  info->shape = node.attribute("shape").as<Shape>();
  Tensor handle = node.output();
  TensorAccess::state(handle).variable = info;
  return handle;
}

void record(Tape& tape, const Operation& node, GraphState& graph, bool is_ordered) {
  const std::vector<Tensor> inputs = node.inputs();
  if (std::ranges::none_of(inputs, [&](const Tensor& input) { return tape.tracks(input); })) return;
  const Op* op = find_op(node.type());
  if (op == nullptr) op = &graph.find_function(node.type())->op();
  const Attributes attributes = node.attributes();
  if (is_ordered && op->control != Control::none && effect_of(*op, attributes) == Effect::reads) {
    tape.record(opaque_call(
        "a call, branch or loop on the way reads a variable, which may have changed by the time "
        "that it runs again. Inside jit, use a GradientTape.",
        inputs, node.outputs()));
  } else if (!stops_gradients(*op, attributes)) {
    tape.record(std::make_shared<const Call>(Call{op, attributes, inputs, node.outputs()}));
  }
}

}  // namespace

std::vector<Tensor> gradients(const GradientTargets& targets, const GradientSources& sources,
                              const GradientOptions& options) {
  return with_context("gradients", [&] {
    if (targets.tensors().empty()) fail("there is no target");
    const SharedGraph graph = GraphAccess::symbol(targets.tensors()[0]).graph;
    const GraphBuilder* builder = GraphBuilder::current();
    const bool is_ordered = builder != nullptr && builder->order != nullptr;
    Tape tape(false);
    std::vector<Tensor> wanted;
    for (const Tensor& source : sources.tensors()) {
      GraphAccess::output_in(*graph, source);
      require_differentiable(wanted.emplace_back(with_variable_info(source)), "a source");
    }
    std::unordered_multimap<capi::Operation, Tensor> by_node;
    for (const Tensor& source : wanted)
      by_node.emplace(GraphAccess::symbol(source).output.oper, source);
    for (const capi::Operation node : ancestors(*graph, targets.tensors())) {
      record(tape, GraphAccess::operation(graph, node), *graph, is_ordered);
      // After the node, since a source can itself depend on another.
      const auto [first, last] = by_node.equal_range(node);
      std::for_each(first, last, [&](const auto& source) { tape.watch(source.second); });
    }
    const GraphScope scope(GraphAccess::graph(graph));
    const NameScope named("gradients");
    std::vector<Tensor> results = densified(
        backward(tape, targets.tensors(), wanted, options, Tape::Afterwards::discard), wanted);
    for (Tensor& result : results) {
      if (result.defined() && !result.is_symbolic()) result = dispatch("Identity", {result})[0];
    }
    return results;
  });
}

}  // namespace tenrill
