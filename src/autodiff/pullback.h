#pragma once

#include <tenrill/base/error.h>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "autodiff/recording.h"
#include "graph/body.h"

namespace tenrill {

/// The backward pass of a branch or a loop's body, as a function. What it needs of the forward
/// body's tensors are its residuals, which that body has to give as well.
class Pullback {
 public:
  using Tensors = std::vector<Tensor>;
  /// Makes the arguments and returns the results, while the backward body is being traced.
  using Work = std::function<Tensors(FunctionBody& backward, Tensors& arguments)>;

  /// An Error from `work` is kept for the first call, since nobody may ever want this gradient.
  Pullback(FunctionBody& forward, const Work& work);

  /// Throws that Error, if there was one.
  void require_valid() const;

  [[nodiscard]] const Tensors& residuals() const { return residuals_; }

  /// Replays it, with a value for each residual.
  [[nodiscard]] Tensors operator()(Tensors arguments,
                                   std::span<const Tensor> residual_values) const;

 private:
  std::optional<Function> function_;
  std::optional<Error> error_;
  Tensors residuals_;
  Tensors from_outside_;
};

/// Those of the tensors that the tape tracks, each once.
std::vector<Tensor> tracked_among(const Tape& tape, std::span<const Tensor> tensors);

}  // namespace tenrill
