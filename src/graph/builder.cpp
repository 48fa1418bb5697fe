#include "graph/builder.h"

#include <algorithm>

#include "base/fail.h"
#include "core/thread_state.h"
#include "graph/function_state.h"

namespace tenrill::detail {
namespace {

// The graph layer makes every Callee.
const FunctionState& function_of(const Callee& callee) {
  return static_cast<const FunctionState&>(callee);
}

}  // namespace

// It is the only kind of Tracer, outside tests.
GraphBuilder* GraphBuilder::current() { return dynamic_cast<GraphBuilder*>(thread_state().tracer); }

std::string GraphBuilder::device() const {
  if (!colocate_with.empty()) return capi::device_of(colocate_with.back());
  return thread_state().device != nullptr ? *thread_state().device : "";
}

capi::Output GraphBuilder::capture(const Tensor& tensor) {
  if (tensor.is_symbolic()) return GraphAccess::output_in(*graph, tensor);
  if (tensor.dtype() == DType::resource || tensor.dtype() == DType::variant) {
    fail("an eager {} cannot be a constant in a graph. Pass it as the input of a Function.",
         to_string(tensor.dtype()));
  }
  const Attributes attributes{{"dtype", tensor.dtype()}, {"value", tensor}};
  capi::NodeSpec node{.type = "Const", .name = prefix + "Const", .device = device()};
  for (const auto& [name, value] : attributes)
    node.attributes.emplace_back(&name, value.serialized());
  return {graph->add(std::move(node)), 0};
}

std::vector<Tensor> GraphBuilder::trace(const Op& op, std::span<const Operand> inputs,
                                        const Attributes& attributes) {
  std::string name = std::exchange(next_name, "");
  if (name.empty()) name = op.def.name.substr(op.def.name.find_first_not_of('_'));
  capi::NodeSpec node{op.def.name, prefix + name, device(), {}, control_inputs, colocate_with, {}};
  // TensorFlow makes room for any number of outputs, and aborts if it cannot.
  for (const proto::ArgDef& output : op.def.output_arg)
    output_length(op, output, inputs, attributes);
  for (const Operand& input : inputs) {
    node.inputs.push_back({{}, input.is_list()});
    for (const Tensor& tensor : input.tensors())
      node.inputs.back().tensors.push_back(capture(tensor));
  }
  // Kernels that abort on the wrong rank are also guarded where only a run will tell the rank.
  for (std::size_t i = 0; i < std::min(inputs.size(), op.ranks.size()); ++i) {
    if (inputs[i].tensors()[0].shape().has_rank()) continue;
    const Shape shape(std::vector(static_cast<std::size_t>(op.ranks[i]), Shape::unknown));
    node.inputs[i].tensors[0] =
        capture(dispatch("EnsureShape", {inputs[i].tensors()[0]}, {{"shape", shape}})[0]);
  }
  // Without it, TensorFlow inlines a call with no regard for the function's targets, and drops
  // them.
  const Attributes::value_type keeps_targets{"_lower_as_multi_device_function", true};
  if (op.function != nullptr) {
    graph->add_function(function_of(*op.function).shared_from_this());
    node.attributes.emplace_back(&keeps_targets.first, keeps_targets.second.serialized());
  }
  for (const auto& [key, value] : attributes) {
    node.attributes.emplace_back(&key, value.serialized());
    for (const auto& callee : AttributeAccess::functions(value)) {
      graph->add_function(function_of(*callee).shared_from_this());
    }
  }
  last = graph->add(std::move(node));

  std::vector<Tensor> outputs(static_cast<std::size_t>(capi::output_count(last)));
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const capi::Output output{last, static_cast<int>(i)};
    // Shape inference sees only so far into a function.
    if (op.function != nullptr) graph->set_shape(output, function_of(*op.function).output_shape(i));
    outputs[i] = GraphAccess::tensor(graph, output);
  }
  return outputs;
}

}  // namespace tenrill::detail
