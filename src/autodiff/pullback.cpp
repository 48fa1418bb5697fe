#include "autodiff/pullback.h"

#include <algorithm>
#include <unordered_set>

#include "base/fail.h"
#include "function/call.h"

namespace tenrill {

Pullback::Pullback(FunctionBody& forward, const Work& work) {
  try {
    forward.trace([&] {
      FunctionBody backward;
      backward.measure_in(forward);
      Tensors arguments;
      Tensors results = backward.trace([&] { return work(backward, arguments); });
      for (Tensor& result : results) result = backward.inside(result);
      for (const Tensor& each : backward.captures())
        (forward.owns(each) ? residuals_ : from_outside_).push_back(each);
      if (std::ranges::count(residuals_, DType::resource, &Tensor::dtype) > 0) {
        fail(ErrorCode::unimplemented,
             "a branch or loop that chooses which variable to use has no gradient");
      }
      function_ =
          backward.finish("backward", arguments, results, joined(residuals_, from_outside_));
    });
  } catch (const Error& error) {
    error_ = error;
    residuals_.clear();
  }
}

void Pullback::require_valid() const {
  if (error_) throw Error(error_->code(), error_->what());
}

Pullback::Tensors Pullback::operator()(Tensors arguments,
                                       std::span<const Tensor> residual_values) const {
  require_valid();
  return replay(state_of(*function_),
                joined(joined(std::move(arguments), residual_values), from_outside_));
}

std::vector<Tensor> tracked_among(const Tape& tape, std::span<const Tensor> tensors) {
  std::vector<Tensor> tracked;
  std::unordered_set<TensorKey, TensorKey::Hash> seen;
  for (const Tensor& tensor : tensors) {
    if (tape.tracks(tensor) && seen.emplace(tensor).second) tracked.push_back(tensor);
  }
  return tracked;
}

}  // namespace tenrill
