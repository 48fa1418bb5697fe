// A call with a custom gradient is an identity on its results that also takes its arguments. The
// results' gradients go on to what the forward function captured, and the arguments get the user's.

#include "autodiff/custom_gradient.h"

#include <tenrill/autodiff/custom.h>

#include <algorithm>

#include "autodiff/control.h"
#include "autodiff/recording.h"
#include "autodiff/sum.h"
#include "base/fail.h"
#include "core/recorder.h"
#include "function/call.h"
#include "graph/body.h"

namespace tenrill {
namespace {

using Tensors = std::vector<Tensor>;
using detail::FlatBackward;

// The attributes of an IdentityN whose inputs are the results, the arguments and the captures.
constexpr std::string_view backward_function = "_tenrill_backward";
constexpr std::string_view result_count = "_tenrill_results";
constexpr std::string_view argument_count_attribute = "_tenrill_arguments";
constexpr std::string_view connected_arguments = "_tenrill_connected";

Tensors run_backward(const FlatBackward& backward, const Tensors& arguments, const Tensors& results,
                     const Tensors& grads) {
  Tensors found = backward(arguments, results, grads);
  if (found.size() != arguments.size()) {
    fail("the custom gradient returned {} tensors for {} arguments", found.size(),
         arguments.size());
  }
  std::ranges::transform(found, arguments, found.begin(), with_checked_shape);
  return found;
}

Tensors first_grads(const RecordedOp& op, std::size_t count) {
  Tensors grads;
  grads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) grads.push_back(op.grad(i));
  return grads;
}

std::vector<Gradient> passed_on(const RecordedOp& op) {
  std::vector<Gradient> results;
  results.reserve(op.inputs().size());
  for (std::size_t i = 0; i < op.outputs().size(); ++i) results.push_back(op.sparse_grad(i));
  return results;
}

// As a function, the gradient outlives the trace, and goes wherever its graph does.
Tensors trace_custom(const Tensors& arguments, const Tensors& results,
                     const FlatBackward& backward) {
  FunctionBody body;
  const Tensors given = body.arguments(arguments);
  const Tensors gave = body.arguments(results);
  const Tensors grads = body.arguments(results);
  Tensors found = body.trace([&] { return run_backward(backward, given, gave, grads); });
  std::vector<std::int64_t> connected;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i].defined()) connected.push_back(static_cast<std::int64_t>(i));
  }
  std::erase_if(found, [](const Tensor& each) { return !each.defined(); });
  Attributes attributes;
  attributes.emplace(backward_function,
                     body.finish("custom_gradient", joined(joined(given, gave), grads), found));
  attributes.emplace(result_count, results.size());
  attributes.emplace(argument_count_attribute, arguments.size());
  attributes.emplace(connected_arguments, connected);
  Tensors outputs =
      dispatch("IdentityN", {joined(joined(results, arguments), body.captures())}, attributes);
  outputs.resize(results.size());
  return outputs;
}

}  // namespace

std::vector<Gradient> identity_n_gradient(const RecordedOp& op) {
  std::vector<Gradient> results = passed_on(op);
  const Attributes& attributes = RecordedOpAccess::call(op).attributes;
  if (!attributes.contains(backward_function)) return results;
  const auto first = static_cast<std::size_t>(op.attribute(result_count).as<std::int64_t>());
  const auto count =
      static_cast<std::size_t>(op.attribute(argument_count_attribute).as<std::int64_t>());
  const auto connected = op.attribute(connected_arguments).as_list<std::int64_t>();
  const std::span<const Tensor> inputs = op.inputs();
  if (first > inputs.size() || count > inputs.size() - first)
    fail("its custom gradient is malformed");
  Tensors given =
      joined(joined({}, inputs.subspan(first, count)), std::span(op.outputs()).first(first));
  given = joined(joined(std::move(given), first_grads(op, first)), inputs.subspan(first + count));
  const Tensors found = replay(*functions_in(attributes, backward_function)[0], given);
  for (std::size_t i = 0; i < found.size(); ++i) {
    results.at(first + static_cast<std::size_t>(connected.at(i))) = found[i];
  }
  return results;
}

Tensors detail::call_with_gradient(const Tensors& inputs, const FlatFunction& forward,
                                   FlatBackward backward) {
  const bool is_tracing = thread_state().tracer != nullptr;
  if (!is_tracing && !is_recording()) return forward(inputs);
  Tensors stopped = inputs;
  for (Tensor& each : stopped) {
    if (is_differentiable(each.dtype())) each = dispatch("StopGradient", {each})[0];
  }
  const Tensors results = forward(stopped);
  if (is_tracing) return trace_custom(inputs, results, backward);
  Tensors outputs = unconnected_copies(results);
  const auto rule = [backward = std::move(backward)](const RecordedOp& op) {
    std::vector<Gradient> all = passed_on(op);
    const Tensors arguments(op.inputs().begin() + std::ssize(all), op.inputs().end());
    const Tensors found =
        run_backward(backward, arguments, op.outputs(), first_grads(op, all.size()));
    all.insert(all.end(), found.begin(), found.end());
    return all;
  };
  record({.inputs = joined(results, inputs),
          .outputs = outputs,
          .rule = rule,
          .name = "custom_gradient"});
  return outputs;
}

}  // namespace tenrill
