#include <tenrill/nn/loss.h>
#include <tenrill/ops/logic.h>

#include <cmath>

#include "distribute/collectives.h"
#include "nn/blueprint.h"
#include "nn/objectives/loss_definition.h"
#include "nn/objectives/matching.h"

namespace tenrill::nn {
namespace {

// The replicas' losses are averaged by their shares of the rows. So what a loss is divided by
// becomes the replica's share of the whole batch's divisor.
Tensor share_of_total(const Tensor& divisor) {
  const distribute::Group* replicas = distribute::current_replicas();
  if (replicas == nullptr) return divisor;
  return replicas->share(divisor.dtype()) *
         distribute::differentiable_sum(*replicas, distribute::unless_stand_in(*replicas, divisor));
}

Tensor reduced_loss(const Tensor& values, const Tensor& sample_weight, const Tensor& output_mask,
                    const std::string& reduction) {
  const bool is_mean = reduction == "sum_over_batch_size" || reduction == "mean";
  Tensor mask;
  for (const Tensor& each : {output_mask, mask_of(values)}) {
    if (!each.defined()) continue;
    mask = mask.defined() ? mask * leading_weights(each, values) : leading_weights(each, values);
  }
  // A mean is over the steps that count.
  Tensor weights = mask.defined() && is_mean
                       ? mask * divide_no_nan(element_count(mask), share_of_total(sum(mask)))
                       : mask;
  if (sample_weight.defined()) {
    const Tensor given = leading_weights(sample_weight, values);
    weights = weights.defined() ? weights * given : given;
  }
  Tensor weighted = weights.defined() ? values * weights : with_mask(values, {});
  if (reduction == "none" || values.rank() == 0) return weighted;
  const Tensor total = sum(weighted);
  if (reduction == "sum") {
    const distribute::Group* replicas = distribute::current_replicas();
    return replicas != nullptr ? divide_no_nan(total, replicas->share(total.dtype())) : total;
  }
  return divide_no_nan(
      total, is_mean || !weights.defined() ? element_count(values) : share_of_total(sum(weights)));
}

// By blocks, so that labels as large as the inputs are not copied whole.
void for_each_label(const Tensor& labels, const auto& visit) {
  constexpr std::size_t block = 1 << 16;
  const View<const std::byte> bytes = labels.bytes();
  const std::size_t width = bytes.size() / std::max<std::size_t>(labels.size(), 1);
  for (std::size_t first = 0; first < labels.size(); first += block) {
    const std::size_t count = std::min(block, labels.size() - first);
    const Tensor part =
        Tensor::copy(labels.dtype(), {bytes.data() + (first * width), count * width}, {count});
    for (const double label : ops::convert(part, DType::float64).view<double>()) visit(label);
  }
}

}  // namespace

Loss::Loss(LossDefinition definition)
    : definition_(std::make_shared<const LossDefinition>(std::move(definition))) {
  Arguments(name()).one_of(
      "reduction", definition_->reduction,
      {"sum_over_batch_size", "mean", "mean_with_sample_weight", "sum", "none"});
}

Loss Loss::custom(SampleFunction function, const LossOptions& options) {
  const auto per_sample = [function = std::move(function)](const Tensor& y_true,
                                                           const Tensor& y_pred) {
    const auto [labels, predictions] = at_same_rank(y_true, y_pred);
    return function(labels, predictions);
  };
  return Loss(LossDefinition{"custom_loss", per_sample, options.reduction});
}

std::string Loss::name() const { return definition_->name; }

struct detail::LossAccess {
  static const LossDefinition& definition(const Loss& loss) { return *loss.definition_; }
};

const LossDefinition& definition_of(const Loss& loss) {
  return detail::LossAccess::definition(loss);
}

Tensor Loss::operator()(const Tensor& y_true, const Tensor& y_pred,
                        const Tensor& sample_weight) const {
  return with_context(definition_->name, [&] {
    const Tensor values = as_float(definition_->per_sample(y_true, y_pred));
    return reduced_loss(values, sample_weight, mask_of(y_pred), definition_->reduction);
  });
}

void check_label_range(const Loss& loss, const Tensor& labels, const Shape& predictions) {
  const LossDefinition& definition = definition_of(loss);
  if (definition.range == LabelRange::any) return;
  const std::int64_t classes = predictions.rank() > 0 ? predictions[-1] : Shape::unknown;
  if (definition.range == LabelRange::classes && classes == Shape::unknown) return;
  constexpr double slack = 1e-4;  // resizing or mixing labels can overshoot
  for_each_label(labels, [&](double label) {
    if (definition.range == LabelRange::probabilities) {
      if (label >= -slack && label <= 1 + slack) return;
      fail("{}: a label is {}; expected 0 to 1", definition.name, label);
    }
    if (label >= 0 && label < static_cast<double>(classes) && label == std::floor(label)) return;
    if (definition.ignore_class && label == static_cast<double>(*definition.ignore_class)) return;
    fail("{}: a label is {}; expected a whole number from 0 to {}, since the predictions are {}",
         definition.name, label, classes - 1, to_string(predictions));
  });
}

}  // namespace tenrill::nn
