// Running a Program.

#include <tenrill/graph/scope.h>

#include <algorithm>

#include "base/fail.h"
#include "core/context.h"
#include "core/thread_state.h"
#include "graph/builder.h"
#include "graph/effect_order.h"
#include "graph/function_state.h"
#include "graph/program.h"

namespace tenrill {
namespace {

// A step's device, for as long as it is dispatched.
class Placement {
 public:
  explicit Placement(const std::string& device) : outer_(thread_state().device) {
    if (!device.empty() && has_several_devices()) thread_state().device = &device;
  }
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement() { thread_state().device = outer_; }

 private:
  const std::string* outer_;
};

// Whether it is an Identity that neither moves its input nor tells more of its shape.
bool does_nothing(const Program::Step& step, std::span<const Operand> inputs) {
  if (step.op->def.name != "Identity") return false;
  const Tensor& input = inputs[0].tensors()[0];
  if (input.dtype() == DType::resource) return true;
  return (step.device.empty() || !has_several_devices()) &&
         (input.shape().is_fully_defined() || !step.attributes.contains(shape_hints));
}

std::vector<Tensor> run_steps(const Program& program, std::span<const Tensor> inputs,
                              const StepRunner& run) {
  std::vector<Tensor> values = program.constants;
  std::ranges::copy(inputs, values.begin());
  const auto take = [&](const std::vector<std::size_t>& numbers) {
    std::vector<Tensor> tensors(numbers.size());
    std::ranges::transform(numbers, tensors.begin(), [&](std::size_t n) { return values[n]; });
    return tensors;
  };
  std::vector<Operand> operands;
  for (const Program::Step& step : program.steps) {
    operands.clear();
    for (const Program::Input& input : step.inputs) {
      operands.push_back(input.is_list ? Operand(take(input.values))
                                       : Operand(values[input.values[0]]));
    }
    for (const std::size_t value : step.last_uses) values[value] = {};
    if (does_nothing(step, operands)) {
      values[step.first_output] = operands[0].tensors()[0];
      continue;
    }
    const Placement placement(step.device);
    std::ranges::move(run ? run(step, operands) : dispatch(*step.op, operands, step.attributes),
                      values.begin() + static_cast<std::ptrdiff_t>(step.first_output));
  }
  return take(program.outputs);
}

// A Graph keeps no order among stateful ops, and runs only what is fetched.
class OrderedScope : detail::BuilderScope {
 public:
  OrderedScope(const GraphBuilder& builder, EffectOrder& order)
      : BuilderScope(with(builder, order)) {}

 private:
  static std::unique_ptr<GraphBuilder> with(const GraphBuilder& builder, EffectOrder& order) {
    auto ordered = std::make_unique<GraphBuilder>(builder);
    ordered->order = &order;
    return ordered;
  }
};

}  // namespace

std::vector<Tensor> replay(const FunctionState& function, std::span<const Tensor> inputs,
                           const StepRunner& run) {
  const Program& program = function.program();
  if (inputs.size() != function.op().def.input_arg.size()) {
    fail("function \"{}\" got {} inputs; expected {}", function.name(), inputs.size(),
         function.op().def.input_arg.size());
  }
  const GraphBuilder* builder = GraphBuilder::current();
  if (builder == nullptr || builder->order != nullptr) return run_steps(program, inputs, run);
  EffectOrder order;
  const OrderedScope scope(*builder, order);
  return after_effects(run_steps(program, inputs, run));
}

}  // namespace tenrill
