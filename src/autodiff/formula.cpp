#include "autodiff/formula.h"

#include <tenrill/core/dispatch.h>

#include "autodiff/recording.h"
#include "base/fail.h"

namespace tenrill {

std::vector<Gradient> by_formula(const RecordedOp& op, const Formula& formula) {
  const SharedTape tape = start_tape();
  std::vector<Tensor> inputs = op.inputs();
  std::vector<Tensor> sources;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (op.needs(i))
      tape->watch(inputs[i] = sources.emplace_back(dispatch("Identity", {inputs[i]})[0]));
  }
  const std::vector<Tensor> outputs = formula(inputs);
  std::vector<Gradient> seeds;
  for (std::size_t i = 0; i < op.outputs().size(); ++i) {
    if (i < outputs.size()) {
      seeds.push_back(op.sparse_grad(i));
    } else if (op.sparse_grad(i).defined()) {
      fail(ErrorCode::unimplemented, "there is no rule for its output {}", i);
    }
  }
  const std::vector<Gradient> found =
      tape->gradients(outputs, seeds, sources, Tape::Afterwards::discard);
  std::vector<Gradient> results(inputs.size());
  for (std::size_t i = 0, next = 0; i < inputs.size(); ++i) {
    if (op.needs(i)) results[i] = found[next++];
  }
  return results;
}

}  // namespace tenrill
