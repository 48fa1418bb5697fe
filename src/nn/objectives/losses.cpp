#include <tenrill/nn/losses.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/logic.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "distribute/collectives.h"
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

// A sum that takes in the rows is over those of all replicas.
Tensor sum_over(const Tensor& x, const auto& options) {
  Tensor own = sum(x, {.axis = options.axis});
  const distribute::Group* replicas = distribute::current_replicas();
  const Axes axes = options.axis;
  const auto is_first = [&](std::int64_t axis) {
    return axis == 0 || std::cmp_equal(-axis, x.rank());
  };
  if (replicas == nullptr || !(axes.is_all() || std::ranges::any_of(axes.list(), is_first)))
    return own;
  if (own.rank() > 0 && options.reduction == "sum")
    fail(ErrorCode::unimplemented,
         "with several replicas and axis 0, its reduction must be a mean");
  return distribute::differentiable_sum(*replicas, distribute::unless_stand_in(*replicas, own));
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
    : Loss(of_pairs("dice", options.reduction, [options](const Tensor& t, const Tensor& p) {
        const Tensor both = sum_over(t * p, options);
        return 1 - (2 * both / (sum_over(t + p, options) + epsilon));
      })) {
  remember(*this, options);
}

Tversky::Tversky(const TverskyOptions& options)
    : Loss(of_pairs("tversky", options.reduction, [options](const Tensor& t, const Tensor& p) {
        const Tensor both = sum_over(t * p, options);
        const Tensor wrong =
            sum_over((t * (1 - p) * options.alpha) + (p * (1 - t) * options.beta), options);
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
