#include "function/inline_call.h"

#include <tenrill/graph/scope.h>

#include <algorithm>
#include <array>

#include "core/context.h"
#include "core/tensor_state.h"
#include "function/call.h"

namespace tenrill {
namespace {

// The handle of an eager variable points at it, and these ops follow the pointer. Others, such as
// AssignVariableOp, go by its name, and would make the session a variable of its own.
bool works_in_any_session(const proto::NodeDef& node) {
  static constexpr auto followers = std::to_array<std::string_view>(
      {"ReadVariableOp", "AssignAddVariableOp", "AssignSubVariableOp", "ResourceApply",
       "ResourceGather", "ResourceScatter", "RngReadAndSkip"});
  const Op* op = find_op(node.op);
  if (op == nullptr) return false;
  return op->effect == Effect::none || op->effect == Effect::checks ||
         std::ranges::any_of(followers,
                             [&](std::string_view start) { return node.op.starts_with(start); });
}

bool is_small_and_portable(const FunctionState& function) {
  constexpr double worth_threads = 250;  // microseconds
  return function.shapes().dearest_op.value_or(worth_threads) < worth_threads &&
         !function.definition().attr.contains("_XlaMustCompile") &&
         std::ranges::all_of(function.definition().node_def, works_in_any_session) &&
         std::ranges::all_of(
             function.callees(), [](const auto& callee) { return is_small_and_portable(*callee); });
}

}  // namespace

bool InlineCall::suits(const Function& function, const std::vector<TensorSpec>& arguments,
                       std::span<const Tensor> captures) {
  const auto is_sized = [](const TensorSpec& spec) { return spec.shape.is_fully_defined(); };
  const auto can_be_packed = [](const Tensor& x) {
    return x.dtype() != DType::resource || TensorAccess::state(x).variable != nullptr;
  };
  return !has_several_devices() && !is_in_cluster() && std::ranges::all_of(arguments, is_sized) &&
         !captures.empty() && std::ranges::all_of(captures, can_be_packed) &&
         is_small_and_portable(state_of(function));
}

InlineCall::InlineCall(const Function& function, const std::vector<TensorSpec>& arguments,
                       const std::vector<Tensor>& captures)
    // A session takes no handle as an input, but it takes a variant with handles in it.
    : captures_(dispatch("OptionalFromValue", {captures})[0]) {
  const Graph graph;
  const SharedGraph& state = GraphAccess::state(graph);
  const GraphScope scope(graph);
  std::vector<Tensor> inputs;
  inputs.reserve(arguments.size());
  for (const auto& [dtype, shape] : arguments) inputs.push_back(graph.placeholder(dtype, shape));
  const Tensor packed = graph.placeholder(DType::variant, {});
  for (const Tensor& input : joined(inputs, {&packed, 1}))
    inputs_.push_back(state->feed_point(GraphAccess::symbol(input).output));
  std::vector<DType> dtypes(captures.size());
  std::ranges::transform(captures, dtypes.begin(), &Tensor::dtype);
  const std::vector<Tensor> unpacked =
      dispatch("OptionalGetValue", {packed},
               {{"output_types", dtypes}, {"output_shapes", shapes_of(captures)}});
  for (const Tensor& output : call(function, joined(inputs, unpacked)))
    outputs_.push_back(GraphAccess::symbol(output).output);
  call_ = state->handle().operations().back();
  // The other executor is the faster one for loops and branches.
  const bool is_straight = state_of(function).callees().empty();
  session_ = std::make_unique<const SessionState>(
      state, SessionOptions{.intra_op_threads = 1},
      Execution{.calling_thread = true, .fixed_order = is_straight, .is_final = true});
}

std::vector<Tensor> InlineCall::operator()(std::span<const Tensor> arguments) const {
  std::vector<FedValue> feeds;
  feeds.reserve(inputs_.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    feeds.push_back({inputs_[i], i < arguments.size() ? &arguments[i] : &captures_});
  std::vector<Tensor> results(outputs_.size());
  session_->run(feeds, outputs_, results, {&call_, 1});
  return results;
}

}  // namespace tenrill
