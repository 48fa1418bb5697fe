#include <tenrill/nn/schedules.h>
#include <tenrill/ops/logic.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nn/blueprint.h"
#include "nn/numerics.h"
#include "nn/recipe.h"

namespace tenrill::nn {

Tensor LearningRate::operator()(const Value& step) const {
  if (!schedule_) return ops::scalar(rate_, DType::float32);
  const Tensor rate = schedule_(as_float(step.to_tensor()));
  ops::require(rate.shape().is_compatible_with({}), rate,
               "a scalar from the learning rate's schedule");
  return as_float(rate);
}

namespace schedules {
namespace {

Tensor periods_done(const Tensor& step, std::int64_t decay_steps, const DecayOptions& options) {
  return options.staircase ? floor(step / decay_steps) : step / decay_steps;
}

// From 1 to 0 as `part` goes from 0 to 1.
Tensor half_cosine(const Tensor& part) { return 0.5 * (1 + cos(std::numbers::pi * part)); }

}  // namespace

ExponentialDecay::ExponentialDecay(double initial_learning_rate, std::int64_t decay_steps,
                                   double decay_rate, const DecayOptions& options)
    : LearningRate([=](const Tensor& step) {
        return initial_learning_rate * pow(decay_rate, periods_done(step, decay_steps, options));
      }) {
  Arguments("ExponentialDecay").positive("decay_steps", decay_steps);
  remember(*this, initial_learning_rate, decay_steps, decay_rate, options);
}

InverseTimeDecay::InverseTimeDecay(double initial_learning_rate, std::int64_t decay_steps,
                                   double decay_rate, const DecayOptions& options)
    : LearningRate([=](const Tensor& step) {
        return initial_learning_rate /
               (1 + (decay_rate * periods_done(step, decay_steps, options)));
      }) {
  Arguments("InverseTimeDecay").positive("decay_steps", decay_steps);
  remember(*this, initial_learning_rate, decay_steps, decay_rate, options);
}

PiecewiseConstantDecay::PiecewiseConstantDecay(const std::vector<std::int64_t>& boundaries,
                                               const std::vector<double>& values)
    : LearningRate([=](const Tensor& step) {
        Tensor rate = ops::scalar(values.front(), DType::float32);
        for (std::size_t i = 0; i < boundaries.size(); ++i)
          rate = where(step > boundaries[i], values[i + 1], rate);
        return rate;
      }) {
  if (values.size() != boundaries.size() + 1 || !std::ranges::is_sorted(boundaries)) {
    fail(
        "PiecewiseConstantDecay: got {} boundaries and {} values; expected rising boundaries, and "
        "one more value",
        boundaries.size(), values.size());
  }
  remember(*this, boundaries, values);
}

PolynomialDecay::PolynomialDecay(double initial_learning_rate, std::int64_t decay_steps,
                                 const PolynomialDecayOptions& options)
    : LearningRate([=](const Tensor& step) {
        const Tensor part = options.cycle
                                ? step / (maximum(ceil(step / decay_steps), 1) * decay_steps)
                                : minimum(step, decay_steps) / decay_steps;
        return ((initial_learning_rate - options.end_learning_rate) *
                pow(1 - part, options.power)) +
               options.end_learning_rate;
      }) {
  Arguments("PolynomialDecay").positive("decay_steps", decay_steps);
  remember(*this, initial_learning_rate, decay_steps, options);
}

CosineDecay::CosineDecay(double initial_learning_rate, std::int64_t decay_steps,
                         const CosineDecayOptions& options)
    : LearningRate([=](const Tensor& step) {
        const double peak = options.warmup_target.value_or(initial_learning_rate);
        const Tensor part = minimum(step - options.warmup_steps, decay_steps) / decay_steps;
        Tensor falling = peak * (((1 - options.alpha) * half_cosine(part)) + options.alpha);
        if (options.warmup_steps == 0) return falling;
        const Tensor rising =
            initial_learning_rate + ((peak - initial_learning_rate) * step / options.warmup_steps);
        return where(step < options.warmup_steps, rising, falling);
      }) {
  const Arguments check("CosineDecay");
  check.positive("decay_steps", decay_steps);
  check.not_negative("warmup_steps", options.warmup_steps);
  if (options.warmup_steps > 0 && !options.warmup_target)
    fail("CosineDecay: warmup_steps needs a warmup_target");
  remember(*this, initial_learning_rate, decay_steps, options);
}

CosineDecayRestarts::CosineDecayRestarts(double initial_learning_rate,
                                         std::int64_t first_decay_steps,
                                         const CosineDecayRestartsOptions& options)
    : LearningRate([=](const Tensor& step) {
        const Tensor done = step / first_decay_steps;
        Tensor restarts = floor(done);
        Tensor part = done - restarts;
        if (options.t_mul != 1) {
          const Tensor growth = ops::scalar(options.t_mul, DType::float32);
          restarts = floor(log(1 - (done * (1 - growth))) / log(growth));
          const Tensor length = pow(growth, restarts);
          part = (done - ((1 - length) / (1 - growth))) / length;
        }
        return initial_learning_rate *
               (((1 - options.alpha) * pow(options.m_mul, restarts) * half_cosine(part)) +
                options.alpha);
      }) {
  const Arguments check("CosineDecayRestarts");
  check.positive("first_decay_steps", first_decay_steps);
  check.positive("t_mul", options.t_mul);
  remember(*this, initial_learning_rate, first_decay_steps, options);
}

}  // namespace schedules
}  // namespace tenrill::nn
