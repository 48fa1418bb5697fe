#include "graph/body.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <unordered_set>

#include "base/fail.h"
#include "core/context.h"
#include "core/recorder.h"

namespace tenrill {
namespace {

// Shapes and axes have to be constants for shape inference and XLA; tables of numbers need not be.
constexpr std::size_t largest_constant = 256;

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> count{0};
  return ++count;
}

bool needs_own_thread(const Op& op) {
  const std::string& name = op.def.name;
  if (!op.def.is_stateful) return name == "Switch" || name == "Merge" || name == "Enter";
  return op.effect > Effect::checks && !op.has_seed && !name.starts_with("Assign") &&
         !name.starts_with("Resource") && !name.starts_with("LookupTable") &&
         name != "RngReadAndSkip";
}

}  // namespace

FunctionBody::FunctionBody() : builder_(std::make_shared<GraphState>()) {
  builder_.body = this;
  builder_.order = &order_;
  builder_.serial = next_serial();
  if (const GraphBuilder* outer = GraphBuilder::current()) {
    if (outer->body != nullptr) enclosing_ = outer->body->enclosing_;
    enclosing_.push_back(outer->graph.get());
  }
}

void FunctionBody::prefer_onednn() {
  if (can_use_onednn() && !has_several_devices()) builder_.onednn = &onednn_;
}

Tensor FunctionBody::argument(DType dtype, const Shape& shape) {
  // Not through the builder: an input has no control inputs, device or scope.
  const Attributes attributes{{"dtype", dtype}, {"shape", shape}};
  capi::NodeSpec node{.type = "Placeholder", .name = "input"};
  for (const auto& [name, value] : attributes)
    node.attributes.emplace_back(&name, value.serialized());
  return GraphAccess::tensor(builder_.graph, {builder_.graph->add(std::move(node)), 0});
}

Tensor FunctionBody::argument(const Tensor& like) {
  Tensor input = argument(like.dtype(), like.shape());
  if (const auto& variable = TensorAccess::state(like).variable) {
    TensorAccess::state(input).variable = variable;
    builder_.graph->set_variable_type(GraphAccess::symbol(input).output, variable->dtype,
                                      variable->shape);
  }
  return input;
}

std::vector<Tensor> FunctionBody::arguments(std::span<const Tensor> like) {
  std::vector<Tensor> inputs;
  inputs.reserve(like.size());
  for (const Tensor& each : like) inputs.push_back(argument(each));
  return inputs;
}

bool FunctionBody::owns(const Tensor& tensor) const {
  const detail::Symbol* symbol = TensorAccess::state(tensor).symbol();
  return symbol != nullptr && symbol->graph == builder_.graph;
}

// A tensor of floats that is older than the trace may be watched by a tape outside it.
bool FunctionBody::is_constant(const Tensor& tensor) const {
  if (tensor.is_symbolic() || tensor.dtype() == DType::resource ||
      tensor.dtype() == DType::variant || TensorAccess::state(tensor).is_asset) {
    return false;
  }
  return TensorAccess::state(tensor).is_constant_in(builder_.serial) ||
         (!is_differentiable(tensor.dtype()) && tensor.size() <= largest_constant);
}

Tensor FunctionBody::capture(const Tensor& outside) {
  const detail::Symbol* symbol = TensorAccess::state(outside).symbol();
  if (symbol != nullptr && std::ranges::count(enclosing_, symbol->graph.get()) == 0) {
    fail(ErrorCode::failed_precondition,
         "tensor \"{}\" belongs to another graph, or to a trace that has ended. A traced function "
         "must return the tensors that are used after it.",
         capi::name_of(symbol->output));
  }
  Tensor& hidden = hidden_inputs_[TensorKey(outside)];
  if (!hidden.defined()) {
    captures_.push_back(outside);
    hidden = argument(outside);
  }
  return hidden;
}

GraphBuilder* FunctionBody::measurer(const Op& op, std::span<const Operand> inputs) const {
  static constexpr auto measures = std::to_array<std::string_view>(
      {"Shape", "Size", "Rank", "TensorListLength", "TensorListElementShape"});
  const bool moves = measured_ != nullptr && std::ranges::count(measures, op.def.name) > 0 &&
                     measured_->owns(inputs[0].tensors()[0]);
  return moves ? &measured_->builder_ : nullptr;
}

Tensor FunctionBody::inside(const Tensor& tensor) {
  if (owns(tensor)) return tensor;
  return is_constant(tensor) ? GraphAccess::tensor(builder_.graph, builder_.capture(tensor))
                             : capture(tensor);
}

bool FunctionBody::is_light() const {
  constexpr std::size_t most_elements = 1 << 15;
  return std::ranges::all_of(builder_.graph->handle().operations(), [&](capi::Operation node) {
    // The executor for these has no control flow, and would hang on an op that waits for another.
    const Op* op = find_op(capi::type_of(node));
    if (op == nullptr || op->control != Control::none || needs_own_thread(*op)) return false;
    for (int index = 0; index < capi::output_count(node); ++index) {
      const Shape shape = builder_.graph->shape({node, index});
      if (!shape.is_fully_defined() || shape.num_elements() > most_elements) return false;
    }
    return true;
  });
}

Function FunctionBody::finish(std::string_view kind, std::vector<Tensor> arguments,
                              const std::vector<Tensor>& outputs,
                              std::span<const Tensor> captured) {
  std::vector<Tensor> results;
  results.reserve(outputs.size());
  for (const Tensor& output : outputs) results.push_back(inside(output));
  for (const Tensor& outside : captured) arguments.push_back(capture(outside));
  FunctionOptions options;
  if (order_.last() != nullptr) {
    options.targets.push_back(GraphAccess::operation(builder_.graph, order_.last()));
  }
  // Once the call is inlined, what comes after it waits only for its targets.
  for (const capi::Operation read : order_.last_reads())
    options.targets.push_back(GraphAccess::operation(builder_.graph, read));
  return Function::from_graph(fmt::format("{}_{}", kind, builder_.serial), arguments, results,
                              options);
}

Function FunctionBody::finish(std::string_view kind, std::vector<Tensor> arguments,
                              const std::vector<Tensor>& outputs) {
  std::vector<Tensor> results(outputs.size());
  std::ranges::transform(outputs, results.begin(),
                         [&](const Tensor& each) { return inside(each); });
  return finish(kind, std::move(arguments), results, std::vector(captures_));
}

std::vector<Tensor> all_captures(std::span<FunctionBody* const> bodies) {
  std::vector<Tensor> all;
  std::unordered_set<TensorKey, TensorKey::Hash> seen;
  for (const FunctionBody* body : bodies) {
    for (const Tensor& tensor : body->captures()) {
      if (seen.emplace(tensor).second) all.push_back(tensor);
    }
  }
  return all;
}

}  // namespace tenrill
