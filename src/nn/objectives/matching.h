#pragma once

#include <utility>

#include "nn/numerics.h"

// Lining labels and weights up with predictions, with no broadcast that could hide a mistake.
namespace tenrill::nn {

/// Labels and predictions as float32 tensors of one shape. As in Keras, a last axis of size 1 that
/// only one of them has makes no difference.
std::pair<Tensor, Tensor> paired(const Tensor& y_true, const Tensor& y_pred);
/// As `paired`, but other differences of shape are left.
std::pair<Tensor, Tensor> at_same_rank(const Tensor& y_true, const Tensor& y_pred);

/// Numbers of classes as int64, in the shape of the predictions without their last axis.
Tensor class_numbers(const Tensor& y_true, const Tensor& y_pred);

/// Weights or a mask as float32, with axes added so that theirs go with the leading ones of
/// `values`.
Tensor leading_weights(const Tensor& weights, const Tensor& values);
/// Such weights in the shape of `values`; ones if they are undefined.
Tensor spread_weights(const Tensor& weights, const Tensor& values);

/// How many elements, as a float32 scalar.
inline Tensor element_count(const Tensor& x) {
  const ops::Dim count = ops::product(ops::dims(x));
  return count.known() ? ops::scalar(count.value(), DType::float32) : as_float(count.tensor());
}

}  // namespace tenrill::nn
