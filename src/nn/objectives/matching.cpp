#include "nn/objectives/matching.h"

#include <tenrill/ops/logic.h>
#include <tenrill/ops/reshape.h>

#include "nn/remarks.h"
#include "ops/along.h"

namespace tenrill::nn {
namespace {

Tensor real_numbers(const Tensor& x, const char* what) {
  if (!x.defined()) fail("there are no {}", what);
  if (!ops::is_floating(x.dtype()) && !ops::is_integer(x.dtype()) && x.dtype() != DType::boolean) {
    fail("the {} are {}; expected real numbers", what, ops::describe(x));
  }
  return x;
}

// `labels`, once it has these sizes. A trace checks those that it does not know when it runs.
Tensor with_sizes(const Tensor& labels, const ops::Dims& sizes, const std::string& message) {
  if (labels.rank() != sizes.size()) fail("{}", message);
  ops::Dims agreed = ops::dims(labels);
  for (std::size_t i = 0; i < sizes.size(); ++i)
    agreed[i] = ops::agreed(agreed[i], sizes[i], message);
  const bool is_settled = labels.shape().is_fully_defined() && ops::product(sizes).known();
  return is_settled ? labels : ops::with_dims(labels, agreed);
}

Tensor reshaped_with_logits(const Tensor& x, Tensor (*reshaping)(const Tensor&, std::int64_t)) {
  Remarks remarks = remarks_of(x);
  if (!remarks.logits.defined() || remarks.is_softmax) return reshaping(x, -1);
  remarks.logits = reshaping(remarks.logits, -1);
  return with_remarks(reshaping(x, -1), std::move(remarks));
}

void drop_lone_axis(Tensor& longer, Tensor& shorter) {
  if (longer.rank() != shorter.rank() + 1 || longer.shape()[-1] != 1) return;
  if (shorter.rank() == 1) {
    shorter = reshaped_with_logits(shorter, ops::with_axis);
  } else {
    longer = reshaped_with_logits(longer, ops::without_axis);
  }
}

}  // namespace

std::pair<Tensor, Tensor> at_same_rank(const Tensor& y_true, const Tensor& y_pred) {
  Tensor labels = as_float(real_numbers(y_true, "labels"));
  Tensor predictions = as_float(real_numbers(y_pred, "predictions"));
  drop_lone_axis(labels, predictions);
  drop_lone_axis(predictions, labels);
  return {labels, predictions};
}

std::pair<Tensor, Tensor> paired(const Tensor& y_true, const Tensor& y_pred) {
  const auto [labels, predictions] = at_same_rank(y_true, y_pred);
  const bool looks_sparse = y_true.rank() + 1 == y_pred.rank();
  const std::string message = fmt::format(
      "the labels are {} and the predictions {}; expected the same shape{}", ops::describe(y_true),
      ops::describe(y_pred),
      looks_sparse ? ". Numbers of classes take the sparse categorical losses and metrics." : "");
  return {with_sizes(labels, ops::dims(predictions), message), predictions};
}

Tensor class_numbers(const Tensor& y_true, const Tensor& y_pred) {
  Tensor labels = real_numbers(y_true, "labels");
  ops::Dims sizes = ops::dims(real_numbers(y_pred, "predictions"));
  if (sizes.empty()) fail("the predictions are a scalar; expected an axis of classes");
  if (labels.rank() == sizes.size() && labels.shape()[-1] == 1)
    labels = ops::without_axis(labels, -1);
  sizes.pop_back();
  const std::string message = fmt::format(
      "the labels are {} and the predictions {}; expected one class's number for each row of "
      "predictions{}",
      ops::describe(y_true), ops::describe(y_pred),
      y_true.shape() == y_pred.shape() ? ". One-hot labels take the categorical losses and metrics."
                                       : "");
  return with_sizes(ops::convert(labels, DType::int64), sizes, message);
}

Tensor leading_weights(const Tensor& weights, const Tensor& values) {
  Tensor fitted = as_float(real_numbers(weights, "sample weights"));
  while (fitted.rank() > values.rank() && fitted.shape()[-1] == 1)
    fitted = ops::without_axis(fitted, -1);
  const std::string message = fmt::format(
      "the sample weights or the mask are {}, which does not go with values of the shape {}",
      ops::describe(weights), to_string(values.shape()));
  if (fitted.rank() > values.rank()) fail("{}", message);
  if (fitted.rank() == 0) return fitted;
  ops::Dims sizes = ops::dims(fitted);
  for (std::int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    ops::Dim& size = sizes[static_cast<std::size_t>(axis)];
    if (axis == 0 || !size.is(1)) size = ops::agreed(size, ops::dim(values, axis), message);
  }
  if (fitted.shape().is_fully_defined() && fitted.shape() == values.shape()) return fitted;
  sizes.resize(values.rank(), 1);
  return ops::with_dims(fitted, sizes);
}

Tensor spread_weights(const Tensor& weights, const Tensor& values) {
  const Tensor ones = ones_like(values, DType::float32);
  return weights.defined() ? ones * leading_weights(weights, values) : ones;
}

}  // namespace tenrill::nn
