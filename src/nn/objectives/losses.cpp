#include <tenrill/nn/losses.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/logic.h>

#include <map>
#include <numbers>

#include "nn/blueprint.h"
#include "nn/objectives/loss_definition.h"
#include "nn/objectives/matching.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

// In a formula, `t` is the labels and `p` the predictions, of one shape.
LossDefinition of_pairs(std::string name, const std::string& reduction, SampleFunction formula) {
  const auto per_sample = [formula = std::move(formula)](const Tensor& y_true,
                                                         const Tensor& y_pred) {
    const auto [t, p] = paired(y_true, y_pred);
    return formula(t, p);
  };
  return {std::move(name), per_sample, reduction};
}

LossDefinition mean_of(std::string name, const std::string& reduction, SampleFunction formula) {
  return of_pairs(std::move(name), reduction,
                  [formula = std::move(formula)](const Tensor& t, const Tensor& p) {
                    return mean(formula(t, p), {.axis = -1});
                  });
}

Tensor hinge_of(const Tensor& t, const Tensor& p) {
  const Tensor signs = where(all(logical_or(t == 0, t == 1)), (2 * t) - 1, t);
  return maximum(1 - (signs * p), 0);
}

}  // namespace

MeanSquaredError::MeanSquaredError(const LossOptions& options)
    : Loss(mean_of("mean_squared_error", options.reduction,
                   [](const Tensor& t, const Tensor& p) { return square(t - p); })) {
  remember(*this, options);
}

MeanAbsoluteError::MeanAbsoluteError(const LossOptions& options)
    : Loss(mean_of("mean_absolute_error", options.reduction,
                   [](const Tensor& t, const Tensor& p) { return abs(t - p); })) {
  remember(*this, options);
}

MeanAbsolutePercentageError::MeanAbsolutePercentageError(const LossOptions& options)
    : Loss(mean_of("mean_absolute_percentage_error", options.reduction,
                   [](const Tensor& t, const Tensor& p) {
                     return 100 * abs((t - p) / maximum(abs(t), epsilon));
                   })) {
  remember(*this, options);
}

MeanSquaredLogarithmicError::MeanSquaredLogarithmicError(const LossOptions& options)
    : Loss(mean_of("mean_squared_logarithmic_error", options.reduction,
                   [](const Tensor& t, const Tensor& p) {
                     return square(log(maximum(p, epsilon) + 1) - log(maximum(t, epsilon) + 1));
                   })) {
  remember(*this, options);
}

LogCosh::LogCosh(const LossOptions& options)
    : Loss(mean_of("log_cosh", options.reduction, [](const Tensor& t, const Tensor& p) {
        const Tensor error = p - t;
        return error + softplus(error * -2) - std::numbers::ln2;
      })) {
  remember(*this, options);
}

Poisson::Poisson(const LossOptions& options)
    : Loss(mean_of("poisson", options.reduction,
                   [](const Tensor& t, const Tensor& p) { return p - (t * log(p + epsilon)); })) {
  remember(*this, options);
}

KLDivergence::KLDivergence(const LossOptions& options)
    : Loss(of_pairs("kl_divergence", options.reduction, [](const Tensor& t, const Tensor& p) {
        const Tensor truth = clip(t, epsilon, 1);
        return sum(truth * log(truth / clip(p, epsilon, 1)), {.axis = -1});
      })) {
  remember(*this, options);
}

Hinge::Hinge(const LossOptions& options) : Loss(mean_of("hinge", options.reduction, hinge_of)) {
  remember(*this, options);
}

SquaredHinge::SquaredHinge(const LossOptions& options)
    : Loss(mean_of("squared_hinge", options.reduction,
                   [](const Tensor& t, const Tensor& p) { return square(hinge_of(t, p)); })) {
  remember(*this, options);
}

CategoricalHinge::CategoricalHinge(const LossOptions& options)
    : Loss(of_pairs("categorical_hinge", options.reduction, [](const Tensor& t, const Tensor& p) {
        return maximum(max((1 - t) * p, {.axis = -1}) - sum(t * p, {.axis = -1}) + 1, 0);
      })) {
  remember(*this, options);
}

Huber::Huber(const HuberOptions& options)
    : Loss(mean_of("huber_loss", options.reduction,
                   [delta = options.delta](const Tensor& t, const Tensor& p) {
                     const Tensor error = abs(p - t);
                     return where(error <= delta, 0.5 * square(error),
                                  (delta * error) - (0.5 * delta * delta));
                   })) {
  Arguments("Huber").positive("delta", options.delta);
  remember(*this, options);
}

CosineSimilarity::CosineSimilarity(const CosineSimilarityOptions& options)
    : Loss(of_pairs("cosine_similarity", options.reduction,
                    [axis = options.axis](const Tensor& t, const Tensor& p) {
                      return -sum(unit_vectors(t, axis) * unit_vectors(p, axis), {.axis = axis});
                    })) {
  remember(*this, options);
}

Dice::Dice(const DiceOptions& options)
    : Loss(of_pairs("dice", options.reduction,
                    [over = ReduceOptions{options.axis}](const Tensor& t, const Tensor& p) {
                      return 1 - (2 * sum(t * p, over) / (sum(t, over) + sum(p, over) + epsilon));
                    })) {
  remember(*this, options);
}

Tversky::Tversky(const TverskyOptions& options)
    : Loss(of_pairs("tversky", options.reduction, [options](const Tensor& t, const Tensor& p) {
        const ReduceOptions over{options.axis};
        const Tensor both = sum(t * p, over);
        const Tensor wrong =
            (sum(t * (1 - p), over) * options.alpha) + (sum(p * (1 - t), over) * options.beta);
        return 1 - (both / (both + wrong + epsilon));
      })) {
  remember(*this, options);
}

Loss Loss::named(std::string_view name) {
  const Loss mse = MeanSquaredError();
  const Loss mae = MeanAbsoluteError();
  const Loss mape = MeanAbsolutePercentageError();
  const Loss msle = MeanSquaredLogarithmicError();
  const Loss kld = KLDivergence();
  const Loss bce = BinaryCrossentropy();
  std::map<std::string, Loss, std::less<>> known{{"mse", mse},      {"mae", mae}, {"mape", mape},
                                                 {"msle", msle},    {"kld", kld}, {"bce", bce},
                                                 {"huber", Huber()}};
  for (const Loss& loss : std::initializer_list<Loss>{
           mse, mae, mape, msle, kld, bce, LogCosh(), Poisson(), Hinge(), SquaredHinge(),
           CategoricalHinge(), CosineSimilarity(), Dice(), Tversky(), CategoricalCrossentropy(),
           SparseCategoricalCrossentropy(), BinaryFocalCrossentropy(),
           CategoricalFocalCrossentropy()}) {
    known.emplace(loss.name(), loss);
  }
  const auto found = known.find(name);
  if (found == known.end())
    fail("there is no loss \"{}\". There are: {}.", name, quoted_list(known));
  return found->second;
}

}  // namespace tenrill::nn
