#include <tenrill/core/dispatch.h>

#include "base/fail.h"
#include "core/eager_call.h"
#include "core/op.h"
#include "core/thread_state.h"
#include "core/tracer.h"

namespace tenrill {

std::vector<Tensor> dispatch(const Op& op, std::span<const Operand> inputs,
                             const Attributes& attributes) {
  return with_context(op.def.name, [&] {
    check_call(op, inputs, attributes);
    Tracer* tracer = thread_state().tracer;
    try {
      if (tracer != nullptr) return tracer->trace(op, inputs, attributes);
      return execute(op, inputs, attributes);
    } catch (const Error&) {
      explain_dtypes(op, inputs);
      throw;
    }
  });
}

std::vector<Tensor> dispatch(std::string_view op, std::span<const Operand> inputs,
                             const Attributes& attributes) {
  return dispatch(require_op(op), inputs, attributes);
}

}  // namespace tenrill
