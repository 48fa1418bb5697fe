#pragma once

#include <tenrill/autodiff/gradient.h>

#include <vector>

// Arithmetic on gradients, whatever they are of: tensors, variables or lists.
namespace tenrill {

/// The gradients that have reached one tensor.
class GradientSum {
 public:
  void add(const Gradient& part);
  [[nodiscard]] bool empty() const { return !dense_.defined() && sparse_.empty(); }
  /// Sparse if every part was. It leaves the sum empty.
  Gradient take();

 private:
  Tensor dense_;
  std::vector<Gradient> sparse_;
};

/// The zero gradient of a tensor or a list, or of a variable that tenrill made.
Tensor zeros_for(const Tensor& primal);

/// As above, for any variable too, given what some gradient of it is like.
Tensor zeros_for(const Tensor& primal, DType dtype, const Shape& shape);

/// A gradient of `primal` as one tensor, with all that a graph knows of its shape.
Tensor dense_for(const Gradient& gradient, const Tensor& primal);

/// A gradient that a user gave. Where only a run knows its shape or that of `primal`, the run fails
/// if they differ, since the ops after it would broadcast the mistake.
Tensor with_checked_shape(const Tensor& gradient, const Tensor& primal);

/// The dtype and shape that a gradient of `primal` has. The dtype is none where it is not known.
std::pair<DType, Shape> gradient_type(const Tensor& primal);

}  // namespace tenrill
