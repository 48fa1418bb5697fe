#include "graph/builder.h"

#include <algorithm>

#include "base/fail.h"
#include "core/thread_state.h"
#include "graph/body.h"
#include "graph/function_state.h"
#include "graph/onednn.h"

namespace tenrill {
namespace detail {
namespace {

// What shape inference cannot see: into functions and variables, or what the caller knows.
std::vector<Shape> known_shapes(const Op& op, std::span<const Operand> inputs,
                                const Attributes& attributes) {
  if (const auto hints = attributes.find(shape_hints); hints != attributes.end()) {
    return hints->second.as_list<Shape>();
  }
  if (op.function != nullptr) return function_of(*op.function).shapes().outputs;
  if (op.def.name != "ReadVariableOp") return {};
  const auto& variable = TensorAccess::state(inputs[0].tensors()[0]).variable;
  return variable ? std::vector{variable->shape} : std::vector<Shape>();
}

bool has_fixed_shapes(std::span<const Operand> inputs) {
  return std::ranges::all_of(
      inputs, [](const Operand& input) { return input.tensors()[0].shape().is_fully_defined(); });
}

}  // namespace

// It is the only kind of Tracer, outside tests.
GraphBuilder* GraphBuilder::current() { return dynamic_cast<GraphBuilder*>(thread_state().tracer); }

std::string GraphBuilder::device() const {
  if (!colocate_with.empty()) return capi::device_of(colocate_with.back());
  return thread_state().device != nullptr ? *thread_state().device : "";
}

capi::Output GraphBuilder::capture(const Tensor& tensor) {
  if (body != nullptr && !body->owns(tensor) && !body->is_constant(tensor)) {
    return GraphAccess::symbol(body->capture(tensor)).output;
  }
  if (tensor.is_symbolic()) return GraphAccess::output_in(*graph, tensor);
  if (tensor.dtype() == DType::resource || tensor.dtype() == DType::variant) {
    fail(ErrorCode::failed_precondition,
         "an eager {} cannot be a constant in a Graph. Make it inside the GraphScope, pass it as "
         "the input of a Function, or use jit.",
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
  if (GraphBuilder* other = body != nullptr ? body->measurer(op, inputs) : nullptr) {
    return other->trace(op, inputs, attributes);
  }
  if (onednn != nullptr) {
    if (const auto result = onednn->replace(*this, op.def.name, inputs, attributes))
      return {*result};
  }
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
        capture(trace(require_op("EnsureShape"), std::vector{inputs[i]}, {{"shape", shape}})[0]);
  }
  // Its kernel broadcasts, but the optimiser concludes that its inputs have one shape.
  if (op.def.name == "SoftmaxCrossEntropyWithLogits" && !has_fixed_shapes(inputs)) {
    const auto make = [&](const char* type, const std::vector<Operand>& operands) {
      return trace(require_op(type), operands, {})[0];
    };
    const Tensor both =
        make("BroadcastArgs", {make("Shape", {inputs[0]}), make("Shape", {inputs[1]})});
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      node.inputs[i].tensors[0] = capture(make("BroadcastTo", {inputs[i], both}));
    }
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
  const Effect effect = order != nullptr ? effect_of(op, attributes) : Effect::none;
  if (order != nullptr) order->add_waits(effect, node.control_inputs);
  last = graph->add(std::move(node));
  if (order != nullptr) order->note(effect, last);

  std::vector<Tensor> outputs(static_cast<std::size_t>(capi::output_count(last)));
  const std::vector<Shape> shapes = known_shapes(op, inputs, attributes);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const capi::Output output{last, static_cast<int>(i)};
    if (shapes.size() == outputs.size()) graph->set_shape(output, shapes[i]);
    outputs[i] = GraphAccess::tensor(graph, output);
  }
  return outputs;
}

}  // namespace detail

std::vector<Tensor> after_effects(std::vector<Tensor> tensors) {
  const GraphBuilder& builder = *GraphBuilder::current();
  if (builder.order->last() == nullptr) return tensors;
  const ControlDependencies after({GraphAccess::operation(builder.graph, builder.order->last())});
  for (Tensor& tensor : tensors) tensor = dispatch("Identity", {tensor})[0];
  return tensors;
}

Tensor with_static_shape(const Tensor& tensor, const Shape& shape) {
  const Shape& own = tensor.shape();
  const auto is_as_known = [](std::int64_t has, std::int64_t wanted) {
    return has != Shape::unknown || wanted == Shape::unknown;
  };
  if (!shape.has_rank() || (own.has_rank() && std::ranges::equal(own, shape, is_as_known))) {
    return tensor;
  }
  return dispatch("Identity", {tensor}, {{std::string(shape_hints), std::vector{shape}}})[0];
}

}  // namespace tenrill
