#include <tenrill/autodiff/transforms.h>

#include <algorithm>

#include "autodiff/backward.h"
#include "autodiff/recording.h"
#include "autodiff/sum.h"
#include "core/recorder.h"
#include "ops/common.h"

namespace tenrill::detail {

using namespace ops;
using Tensors = std::vector<Tensor>;

namespace {

bool has_gradient(const Tensor& tensor) {
  return tensor.defined() && is_differentiable(tensor.dtype());
}

// Those of `values` that stand beside a tensor of `primals` that has a gradient.
Tensors beside_differentiable(const Tensors& primals, const Tensors& values) {
  Tensors kept;
  for (std::size_t i = 0; i < primals.size(); ++i) {
    if (has_gradient(primals[i])) kept.push_back(values[i]);
  }
  return kept;
}

// The gradient of each source that has one.
Tensors dense_backward(Tape& tape, const Tensors& targets, const Tensors& seeds,
                       const Tensors& sources, Unconnected unconnected,
                       Tape::Afterwards afterwards) {
  const Tensors wanted = beside_differentiable(sources, sources);
  const Tensors found =
      densified(backward(tape, targets, wanted, {seeds, unconnected}, afterwards), wanted);
  Tensors results(sources.size());
  for (std::size_t i = 0, next = 0; i < sources.size(); ++i) {
    if (has_gradient(sources[i])) results[i] = found[next++];
  }
  return results;
}

void require_layout(const Leaves& given, const char* given_is, const Leaves& expected,
                    const char* expected_is) {
  if (given.layout != expected.layout)
    fail("{} has other keys or lengths than {}", given_is, expected_is);
}

}  // namespace

Linearized::Linearized(const Leaves& at, const std::function<Leaves(const Tensors&)>& function,
                       const DerivativeOptions& options)
    : tape_(start_tape()), inputs_(at), options_(options) {
  if (std::ranges::none_of(at.tensors, has_gradient)) {
    fail("the argument to differentiate by has no tensor of floats or complex numbers");
  }
  // New tensors, since the same one may be given twice, or be captured by the function as well.
  for (Tensor& input : inputs_.tensors) {
    if (has_gradient(input)) input = run("Identity", {input});
  }
  for (const Tensor& input : beside_differentiable(inputs_.tensors, inputs_.tensors))
    tape_->watch(input);
  outputs_ = function(inputs_.tensors);
  tape_->is_stopped = true;
}

Tensors Linearized::grad() const {
  return with_context("grad", [&] {
    const Tensor& value = outputs_.tensors[0];
    // As the derivative of a derivative, it has none where that had none.
    if (!value.defined()) return Tensors();
    require(value.shape().is_compatible_with({}), value,
            "the function to return a scalar. Sum it, or use jacobian or vjp.");
    return dense_backward(*tape_, {value}, {}, inputs_.tensors, options_.unconnected,
                          Tape::Afterwards::discard);
  });
}

Tensors Linearized::pull_back(const Leaves& cotangents) const {
  return with_context("vjp", [&] {
    require_layout(cotangents, "the cotangent", outputs_, "the function's result");
    const Tensors& all = outputs_.tensors;
    return dense_backward(*tape_, beside_differentiable(all, all),
                          beside_differentiable(all, cotangents.tensors), inputs_.tensors,
                          options_.unconnected, Tape::Afterwards::keep);
  });
}

// The backward pass is linear in its seeds, so its own gradient is the Jacobian untransposed.
Tensors Linearized::push_forward(const Leaves& tangents) const {
  return with_context("jvp", [&] {
    require_layout(tangents, "the tangent", inputs_, "the argument");
    const SharedTape second = start_tape();
    Leaves seeds = outputs_;
    for (Tensor& seed : seeds.tensors) {
      if (has_gradient(seed)) second->watch(seed = zeros_for(seed));
    }
    const Tensors pulled = pull_back(seeds);
    return dense_backward(*second, beside_differentiable(pulled, pulled),
                          beside_differentiable(pulled, tangents.tensors), seeds.tensors,
                          options_.unconnected, Tape::Afterwards::discard);
  });
}

Tensor Linearized::jacobian() const {
  return with_context("jacobian", [&] {
    const Tensor& value = outputs_.tensors[0];
    return value.defined() ? jacobian_of(*tape_, value, inputs_.tensors[0], options_.unconnected)
                           : value;
  });
}

}  // namespace tenrill::detail
