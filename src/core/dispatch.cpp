#include <tenrill/core/dispatch.h>

#include <algorithm>

#include "base/fail.h"
#include "core/context.h"
#include "core/detour.h"
#include "core/eager_call.h"
#include "core/op.h"
#include "core/recorder.h"
#include "core/thread_state.h"
#include "core/tracer.h"

namespace tenrill {
namespace {

std::optional<Detour> detour_for(const Op& op, std::span<const Operand> inputs,
                                 const Attributes& attributes) {
  std::vector<Tensor> factors;
  for (const Operand& input : inputs)
    std::ranges::copy(input.tensors(), std::back_inserter(factors));
  if (factors.size() != 2 || factors[0].dtype() != factors[1].dtype()) return std::nullopt;
  return detour_of(op.def.name, attributes, factors[0].dtype(), factors[0].shape(),
                   factors[1].shape());
}

}  // namespace

bool is_differentiable(DType dtype) {
  using enum DType;
  return dtype == float32 || dtype == float64 || dtype == float16 || dtype == DType::bfloat16 ||
         dtype == complex64 || dtype == complex128 || dtype == resource || dtype == variant;
}

std::vector<Tensor> perform(const Op& op, std::span<const Operand> inputs,
                            const Attributes& attributes) {
  if (const auto detour = op.has_detours ? detour_for(op, inputs, attributes) : std::nullopt) {
    return perform(require_op(detour->op), inputs, detour->attributes);
  }
  Tracer* tracer = thread_state().tracer;
  try {
    if (tracer != nullptr) return tracer->trace(op, inputs, attributes);
    return execute(op, inputs, attributes);
  } catch (const Error& error) {
    explain_dtypes(op, inputs);
    explain_by_cluster(error);
    throw;
  }
}

std::vector<Tensor> dispatch(const Op& op, std::span<const Operand> inputs,
                             const Attributes& attributes) {
  return with_context(op.def.name, [&] {
    check_call(op, inputs, attributes);
    Recorder* recorder = thread_state().recorder;
    return recorder != nullptr ? recorder->run(op, inputs, attributes)
                               : perform(op, inputs, attributes);
  });
}

std::vector<Tensor> dispatch(std::string_view op, std::span<const Operand> inputs,
                             const Attributes& attributes) {
  return dispatch(require_op(op), inputs, attributes);
}

}  // namespace tenrill
