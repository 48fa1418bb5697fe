#include <tenrill/nn/losses.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/reshape.h>

#include "nn/blueprint.h"
#include "nn/objectives/loss_definition.h"
#include "nn/objectives/matching.h"
#include "nn/recipe.h"
#include "nn/remarks.h"
#include "ops/along.h"

namespace tenrill::nn {
namespace {

// The logits of the predictions, if they are known: probabilities lose precision near 0 and 1.
Tensor logits_of(const Tensor& predictions, bool from_logits, bool of_softmax) {
  const Remarks remarks = remarks_of(predictions);
  if (from_logits && remarks.logits.defined()) {
    fail("from_logits is set, but the predictions come from a {}. Leave out one of the two.",
         remarks.is_softmax ? "softmax" : "sigmoid");
  }
  if (from_logits) return predictions;
  return remarks.is_softmax == of_softmax ? remarks.logits : Tensor();
}

Tensor clipped_probabilities(const Tensor& p) { return clip(p, epsilon, 1 - epsilon); }

Tensor smoothed(const Tensor& labels, double smoothing, const Value& classes) {
  if (smoothing == 0) return labels;
  return (labels * (1 - smoothing)) + divide(ops::scalar(smoothing, DType::float32), classes);
}

Tensor smoothed_along(const Tensor& labels, double smoothing, std::int64_t axis) {
  if (labels.shape()[axis] == 1) {
    fail("the predictions have one class, so the loss would always be 0. Use BinaryCrossentropy.");
  }
  return smoothing == 0 ? labels
                        : smoothed(labels, smoothing, as_float(ops::dim(labels, axis).tensor()));
}

Tensor binary_entropies(const Tensor& t, const Tensor& p, const Tensor& logits) {
  if (logits.defined()) return softplus(logits) - (logits * t);
  const Tensor clipped = clipped_probabilities(p);
  return -((t * log(clipped)) + ((1 - t) * log(1 - clipped)));
}

// The kernels take one row for each sample.
Tensor by_rows(std::string_view op, const Tensor& logits, const Tensor& labels) {
  if (logits.rank() == 2) return ops::run(op, {logits, labels});
  ops::Dims sizes = ops::dims(logits);
  const ops::Dim classes = sizes.back();
  sizes.pop_back();
  const ops::Dims matrix{ops::product(sizes), classes};
  const std::span<const ops::Dim> label_sizes(matrix.data(),
                                              labels.rank() == logits.rank() ? 2 : 1);
  return ops::with_dims(
      ops::run(op, {ops::with_dims(logits, matrix), ops::with_dims(labels, label_sizes)}), sizes);
}

bool is_last_axis(const Tensor& x, std::int64_t axis) {
  return ops::normalize_axis(axis, ops::rank_of(x)) == ops::rank_of(x) - 1;
}

Tensor normalized_probabilities(const Tensor& p, std::int64_t axis) {
  return clipped_probabilities(p / sum(p, {.axis = axis, .keepdims = true}));
}

Tensor categorical_entropies(const Tensor& y_true, const Tensor& y_pred,
                             const CrossentropyOptions& options) {
  const auto [labels, p] = paired(y_true, y_pred);
  const Tensor t = smoothed_along(labels, options.label_smoothing, options.axis);
  const Tensor logits = logits_of(p, options.from_logits, true);
  if (logits.defined() && is_last_axis(p, options.axis)) {
    return by_rows("SoftmaxCrossEntropyWithLogits", logits, t);
  }
  const Tensor logs = options.from_logits ? log_softmax(p, {.axis = options.axis})
                                          : log(normalized_probabilities(p, options.axis));
  return -sum(t * logs, {.axis = options.axis});
}

Tensor sparse_entropies(const Tensor& y_true, const Tensor& y_pred,
                        const SparseCrossentropyOptions& options) {
  const Tensor labels = class_numbers(y_true, y_pred);
  Tensor logits = logits_of(as_float(y_pred), options.from_logits, true);
  if (!logits.defined()) logits = log(clipped_probabilities(as_float(y_pred)));
  constexpr std::string_view op = "SparseSoftmaxCrossEntropyWithLogits";
  if (!options.ignore_class) return by_rows(op, logits, labels);
  const Tensor counts = labels != *options.ignore_class;
  return with_mask(where(counts, by_rows(op, logits, where(counts, labels, 0)), 0), counts);
}

LossDefinition of_probabilities(const char* name, const auto& options, SampleFunction per_sample) {
  Arguments(name).fraction("label_smoothing", options.label_smoothing);
  return {name, std::move(per_sample), options.reduction, LabelRange::probabilities};
}

}  // namespace

BinaryCrossentropy::BinaryCrossentropy(const CrossentropyOptions& options)
    : Loss(of_probabilities(
          "binary_crossentropy", options, [options](const Tensor& y_true, const Tensor& y_pred) {
            const auto [t, p] = paired(y_true, y_pred);
            const Tensor logits = logits_of(p, options.from_logits, false);
            return mean(binary_entropies(smoothed(t, options.label_smoothing, 2), p, logits),
                        {.axis = options.axis});
          })) {
  remember(*this, options);
}

CategoricalCrossentropy::CategoricalCrossentropy(const CrossentropyOptions& options)
    : Loss(of_probabilities("categorical_crossentropy", options,
                            [options](const Tensor& y_true, const Tensor& y_pred) {
                              return categorical_entropies(y_true, y_pred, options);
                            })) {
  remember(*this, options);
}

SparseCategoricalCrossentropy::SparseCategoricalCrossentropy(
    const SparseCrossentropyOptions& options)
    : Loss(LossDefinition{"sparse_categorical_crossentropy",
                          [options](const Tensor& y_true, const Tensor& y_pred) {
                            return sparse_entropies(y_true, y_pred, options);
                          },
                          options.reduction, LabelRange::classes, options.ignore_class}) {
  remember(*this, options);
}

BinaryFocalCrossentropy::BinaryFocalCrossentropy(const BinaryFocalOptions& options)
    : Loss(of_probabilities(
          "binary_focal_crossentropy", options,
          [options](const Tensor& y_true, const Tensor& y_pred) {
            const auto [labels, given] = paired(y_true, y_pred);
            const Tensor t = smoothed(labels, options.label_smoothing, 2);
            const Tensor logits = logits_of(given, options.from_logits, false);
            const Tensor p = options.from_logits ? sigmoid(given) : given;
            const Tensor right = (t * p) + ((1 - t) * (1 - p));
            Tensor losses = pow(1 - right, options.gamma) * binary_entropies(t, p, logits);
            if (options.apply_class_balancing)
              losses = losses * ((t * options.alpha) + ((1 - t) * (1 - options.alpha)));
            return mean(losses, {.axis = options.axis});
          })) {
  remember(*this, options);
}

CategoricalFocalCrossentropy::CategoricalFocalCrossentropy(const CategoricalFocalOptions& options)
    : Loss(of_probabilities(
          "categorical_focal_crossentropy", options,
          [options](const Tensor& y_true, const Tensor& y_pred) {
            const auto [labels, given] = paired(y_true, y_pred);
            const Tensor t = smoothed_along(labels, options.label_smoothing, options.axis);
            const Tensor p = normalized_probabilities(
                options.from_logits ? softmax(logits_of(given, true, true), {.axis = options.axis})
                                    : given,
                options.axis);
            return -sum(
                pow(1 - p, options.gamma) * as_float(options.alpha.to_tensor()) * t * log(p),
                {.axis = options.axis});
          })) {
  remember(*this, options);
}

}  // namespace tenrill::nn
