#pragma once

#include <tenrill/autodiff/gradient.h>

#include <span>
#include <vector>

#include "autodiff/tape.h"

// A backward pass as users ask for it, with its checks and defaults.
namespace tenrill {

/// Throws unless the tensor, or the variable that it refers to, can have a gradient.
void require_differentiable(const Tensor& tensor, const char* what);

/// The gradients of the targets' weighted sum, which can be sparse.
std::vector<Gradient> backward(Tape& tape, std::span<const Tensor> targets,
                               std::span<const Tensor> sources, const GradientOptions& options,
                               Tape::Afterwards afterwards);

/// Each gradient as one tensor.
std::vector<Tensor> densified(std::span<const Gradient> gradients, std::span<const Tensor> sources);

/// The gradient of each element of the target. It keeps the tape.
Tensor jacobian_of(Tape& tape, const Tensor& target, const Tensor& source, Unconnected unconnected);

}  // namespace tenrill
