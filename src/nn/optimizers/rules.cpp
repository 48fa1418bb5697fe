#include <tenrill/nn/optimizers.h>

#include <map>

#include "nn/numerics.h"
#include "nn/optimizers/definition.h"
#include "nn/recipe.h"

// Keras's formulas. Where one of TensorFlow's fused ops has the same, it makes the step.
namespace tenrill::nn {
namespace {

using Slots = std::vector<Variable>;

// These ops take the weight, its slots, and then numbers with the gradient somewhere among them.
Update fused(const std::string& op, std::size_t slot_count, const Tensors& before,
             const Tensors& after = {}, const Attributes& attributes = {}) {
  return [=](const Variable& weight, const Gradient& gradient, const Slots& slots) {
    std::vector<Operand> inputs{weight.handle()};
    for (std::size_t i = 0; i < slot_count; ++i) inputs.emplace_back(slots[i].handle());
    inputs.insert(inputs.end(), before.begin(), before.end());
    inputs.emplace_back(gradient.values());
    inputs.insert(inputs.end(), after.begin(), after.end());
    dispatch("ResourceApply" + op, inputs, attributes);
  };
}

void check_decays(const char* kind, const auto& options) {
  for (const double beta : {options.beta_1, options.beta_2}) {
    if (beta >= 0 && beta < 1) continue;
    fail("{}: beta_1 and beta_2 are {} and {}; expected 0 or more, and less than 1", kind,
         options.beta_1, options.beta_2);
  }
}

UpdateRule descent_rule(const SGDOptions& options) {
  Arguments("SGD").fraction("momentum", options.momentum);
  if (options.momentum > 0) {
    return {.slots = {{"momentum"}}, .begin = [=](const Moment& now) {
              return fused("KerasMomentum", 1, {now.rate}, {now.number(options.momentum)},
                           {{"use_nesterov", options.nesterov}});
            }};
  }
  return {.skips_rows = true, .begin = [](const Moment& now) -> Update {
            return [&now, dense = fused("GradientDescent", 0, {now.rate})](
                       const Variable& weight, const Gradient& g, const Slots& slots) {
              g.is_sparse() ? weight.scatter_sub(g.indices(), g.values() * now.rate)
                            : dense(weight, g, slots);
            };
          }};
}

UpdateRule adam_rule(const char* kind, const auto& options) {
  check_decays(kind, options);
  std::vector<SlotKind> slots{{"momentum"}, {"velocity"}};
  if (options.amsgrad) slots.push_back({"velocity_hat"});
  return {.slots = slots, .begin = [=](const Moment& now) {
            const Tensor beta_1 = now.number(options.beta_1);
            const Tensor beta_2 = now.number(options.beta_2);
            const Tensor step = now.step();
            return fused(options.amsgrad ? "AdamWithAmsgrad" : "Adam", slots.size(),
                         {pow(beta_1, step), pow(beta_2, step), now.rate, beta_1, beta_2,
                          now.number(options.epsilon)});
          }};
}

UpdateRule adamax_rule(const AdamaxOptions& options) {
  check_decays("Adamax", options);
  return {.slots = {{"momentum"}, {"norm"}}, .begin = [=](const Moment& now) {
            const Tensor beta_1 = now.number(options.beta_1);
            return fused("AdaMax", 2,
                         {pow(beta_1, now.step()), now.rate, beta_1, now.number(options.beta_2),
                          now.number(options.epsilon)});
          }};
}

UpdateRule nadam_rule(const NadamOptions& options) {
  check_decays("Nadam", options);
  return {.slots = {{"momentum"}, {"velocity"}},
          .scalars = {{"u_product", 1}},
          .begin = [=](const Moment& now) -> Update {
            const Tensor step = now.step();
            const auto momentum_at = [&](const Tensor& at) {
              return options.beta_1 * (1 - (0.5 * pow(now.number(0.96), at)));
            };
            const Tensor u = momentum_at(step);
            const Tensor next_u = momentum_at(step + 1);
            const Tensor product = ops::convert(now.scalars[0], u.dtype()) * u;
            now.scalars[0].assign(as_float(product));
            const Tensor of_average = now.rate * next_u / (1 - (product * next_u));
            const Tensor of_gradient = now.rate * (1 - u) / (1 - product);
            const Tensor correction = 1 - pow(now.number(options.beta_2), step);
            return [=](const Variable& weight, const Gradient& gradient, const Slots& slots) {
              const Tensor& g = gradient.values();
              slots[0].assign_add((g - slots[0]) * (1 - options.beta_1));
              slots[1].assign_add((square(g) - slots[1]) * (1 - options.beta_2));
              weight.assign_sub(((of_average * slots[0]) + (of_gradient * g)) /
                                (sqrt(slots[1] / correction) + options.epsilon));
            };
          }};
}

// The fused ops need a momentum even where it is 0.
UpdateRule rmsprop_rule(const RMSpropOptions& options) {
  Arguments("RMSprop").fraction("rho", options.rho);
  Arguments("RMSprop").fraction("momentum", options.momentum);
  std::vector<SlotKind> slots{{"velocity"}, {"momentum"}};
  if (options.centered) slots.insert(slots.begin(), {"average_gradient"});
  return {.slots = slots, .begin = [=](const Moment& now) {
            return fused(options.centered ? "CenteredRMSProp" : "RMSProp", slots.size(),
                         {now.rate, now.number(options.rho), now.number(options.momentum),
                          now.number(options.epsilon)});
          }};
}

// The fused op adds epsilon outside the root.
UpdateRule adagrad_rule(const AdagradOptions& options) {
  Arguments("Adagrad").not_negative("initial_accumulator_value", options.initial_accumulator_value);
  return {.slots = {{"accumulator", options.initial_accumulator_value}},
          .skips_rows = true,
          .begin = [=](const Moment& now) -> Update {
            return [&now, options](const Variable& weight, const Gradient& g, const Slots& slots) {
              const auto change = [&](const Tensor& squares) {
                return now.rate * g.values() * rsqrt(squares + options.epsilon);
              };
              if (g.is_sparse()) {
                slots[0].scatter_add(g.indices(), square(g.values()));
                weight.scatter_sub(g.indices(), change(slots[0].gather(g.indices())));
              } else {
                slots[0].assign_add(square(g.values()));
                weight.assign_sub(change(slots[0]));
              }
            };
          }};
}

UpdateRule adadelta_rule(const AdadeltaOptions& options) {
  Arguments("Adadelta").fraction("rho", options.rho);
  return {.slots = {{"accumulated_grad"}, {"accumulated_delta_var"}},
          .begin = [=](const Moment& now) {
            return fused("Adadelta", 2,
                         {now.rate, now.number(options.rho), now.number(options.epsilon)});
          }};
}

UpdateRule ftrl_rule(const FtrlOptions& options) {
  const Arguments check("Ftrl");
  check.not_negative("minus learning_rate_power", -options.learning_rate_power);
  check.not_negative("initial_accumulator_value", options.initial_accumulator_value);
  check.not_negative("l1_regularization_strength", options.l1_regularization_strength);
  check.not_negative("l2_regularization_strength", options.l2_regularization_strength);
  check.not_negative("l2_shrinkage_regularization_strength",
                     options.l2_shrinkage_regularization_strength);
  return {.slots = {{"accumulator", options.initial_accumulator_value}, {"linear"}},
          .begin = [=](const Moment& now) {
            return fused("FtrlV2", 2, {},
                         {now.rate, now.number(options.l1_regularization_strength),
                          options.l2_regularization_strength + (options.beta / (2 * now.rate)),
                          now.number(options.l2_shrinkage_regularization_strength),
                          now.number(options.learning_rate_power)});
          }};
}

UpdateRule lion_rule(const LionOptions& options) {
  Arguments("Lion").fraction("beta_1", options.beta_1);
  Arguments("Lion").fraction("beta_2", options.beta_2);
  return {.slots = {{"momentum"}}, .begin = [=](const Moment& now) -> Update {
            return [&now, options](const Variable& weight, const Gradient& g, const Slots& slots) {
              const auto blend = [&](double beta) {
                return (slots[0] * beta) + (g.values() * (1 - beta));
              };
              weight.assign_sub(now.rate * sign(blend(options.beta_1)));
              slots[0].assign(blend(options.beta_2));
            };
          }};
}

}  // namespace

SGD::SGD(const SGDOptions& options) : Optimizer({"SGD", options, descent_rule(options)}) {
  remember(*this, options);
}
Adam::Adam(const AdamOptions& options) : Optimizer({"Adam", options, adam_rule("Adam", options)}) {
  remember(*this, options);
}
AdamW::AdamW(const AdamWOptions& options)
    : Optimizer({"AdamW", options, adam_rule("AdamW", options)}) {
  remember(*this, options);
}
Adamax::Adamax(const AdamaxOptions& options)
    : Optimizer({"Adamax", options, adamax_rule(options)}) {
  remember(*this, options);
}
Nadam::Nadam(const NadamOptions& options) : Optimizer({"Nadam", options, nadam_rule(options)}) {
  remember(*this, options);
}
RMSprop::RMSprop(const RMSpropOptions& options)
    : Optimizer({"RMSprop", options, rmsprop_rule(options)}) {
  remember(*this, options);
}
Adagrad::Adagrad(const AdagradOptions& options)
    : Optimizer({"Adagrad", options, adagrad_rule(options)}) {
  remember(*this, options);
}
Adadelta::Adadelta(const AdadeltaOptions& options)
    : Optimizer({"Adadelta", options, adadelta_rule(options)}) {
  remember(*this, options);
}
Ftrl::Ftrl(const FtrlOptions& options) : Optimizer({"Ftrl", options, ftrl_rule(options)}) {
  remember(*this, options);
}
Lion::Lion(const LionOptions& options) : Optimizer({"Lion", options, lion_rule(options)}) {
  remember(*this, options);
}

Optimizer Optimizer::named(std::string_view name) {
  using Maker = Optimizer (*)();
  const std::map<std::string_view, Maker> known{
      {"adadelta", []() -> Optimizer { return Adadelta(); }},
      {"adagrad", []() -> Optimizer { return Adagrad(); }},
      {"adam", []() -> Optimizer { return Adam(); }},
      {"adamax", []() -> Optimizer { return Adamax(); }},
      {"adamw", []() -> Optimizer { return AdamW(); }},
      {"ftrl", []() -> Optimizer { return Ftrl(); }},
      {"lion", []() -> Optimizer { return Lion(); }},
      {"nadam", []() -> Optimizer { return Nadam(); }},
      {"rmsprop", []() -> Optimizer { return RMSprop(); }},
      {"sgd", []() -> Optimizer { return SGD(); }},
  };
  const auto found = known.find(name);
  if (found == known.end())
    fail("there is no optimiser \"{}\". There are: {}.", name, quoted_list(known));
  return found->second();
}

}  // namespace tenrill::nn
