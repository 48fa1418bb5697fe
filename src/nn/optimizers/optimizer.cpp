#include <tenrill/core/eager_scope.h>
#include <tenrill/function/control_flow.h>
#include <tenrill/ops/logic.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "core/tensor_state.h"
#include "core/thread_state.h"
#include "distribute/agreement.h"
#include "distribute/collectives.h"
#include "nn/numerics.h"
#include "nn/optimizers/definition.h"
#include "nn/stored.h"
#include "state/access.h"

namespace tenrill::nn {
namespace {

Variable kept_variable(const Tensor& value, std::string name) {
  return Variable(value, {.trainable = false, .name = std::move(name)});
}

void check_rate(const std::string& kind, double rate) {
  if (!std::isfinite(rate) || rate < 0)
    fail("{}: the learning rate is {}; expected 0 or more", kind, rate);
}

void check_definition(const OptimizerDefinition& definition) {
  const Arguments check(definition.kind);
  check.not_negative("weight_decay", definition.weight_decay);
  check.fraction("ema_momentum", definition.ema_momentum);
  check.positive("ema_overwrite_frequency", definition.ema_overwrite_frequency.value_or(1));
  check.positive("gradient_accumulation_steps", definition.accumulation_steps);
  int clips = 0;
  for (const auto& clip : {definition.clipnorm, definition.clipvalue, definition.global_clipnorm}) {
    check.positive("the bound of the clipping", clip.value_or(1));
    clips += clip ? 1 : 0;
  }
  if (clips > 1)
    fail("{}: set only one of clipnorm, clipvalue and global_clipnorm", definition.kind);
}

void check_gradient(const Gradient& gradient, const Variable& weight) {
  if (weight.dtype() != DType::float32 && weight.dtype() != DType::float64) {
    fail("\"{}\" is {}; expected float32 or float64", weight.name(), to_string(weight.dtype()));
  }
  ops::Ints sizes(gradient.values().shape().begin(), gradient.values().shape().end());
  if (gradient.is_sparse() && !sizes.empty()) sizes.front() = Shape::unknown;
  const bool fits =
      !gradient.values().shape().has_rank() || weight.shape().is_compatible_with(sizes);
  if (!fits || gradient.values().dtype() != weight.dtype()) {
    fail("the gradient for \"{}\" is {}; expected {}", weight.name(),
         ops::describe(gradient.values()), describe(weight.dtype(), weight.shape()));
  }
}

}  // namespace

class Optimizer::State {
 public:
  // What it keeps for one weight: the rule's slots, and then those for averaging and accumulating.
  struct Kept {
    Variable weight;
    std::vector<Variable> slots;
  };

  explicit State(OptimizerDefinition given)
      : definition(std::move(given)), kinds(definition.rule.slots) {
    check_definition(definition);
    const EagerScope eagerly;
    counters["iterations"] = calls = kept_variable(ops::index_scalar(0), "iterations");
    if (!definition.learning_rate.is_schedule()) {
      const Tensor first = definition.learning_rate(0);
      check_rate(definition.kind, first.item<float>());
      counters["learning_rate"] = rate = kept_variable(first, "learning_rate");
    }
    for (const SlotKind& kind : definition.rule.scalars) {
      scalars.push_back(counters[kind.name] =
                            kept_variable(full({}, kind.initial, DType::float32), kind.name));
    }
    if (definition.use_ema) kinds.push_back({"average"});
    if (definition.accumulation_steps > 1) kinds.push_back({"gradient_accumulator"});
  }

  [[nodiscard]] Kept fresh(const Variable& weight) const {
    const EagerScope eagerly;
    Kept made{weight, {}};
    for (const SlotKind& kind : kinds) {
      // A weight that joins later must not be averaged with zeros.
      const Tensor first = kind.name == "average"
                               ? weight.read()
                               : full(weight.shape(), kind.initial, weight.dtype());
      made.slots.push_back(kept_variable(first, weight.name() + "/" + kind.name));
    }
    return made;
  }

  const Kept* kept_for(const Variable& weight) {
    auto found = kept.find(identity_of(weight));
    if (found == kept.end()) found = kept.emplace(identity_of(weight), fresh(weight)).first;
    return &found->second;
  }

  [[nodiscard]] Tensor current_rate(const Tensor& calls_done) const {
    return rate.defined() ? rate.read() : definition.learning_rate(calls_done);
  }

  [[nodiscard]] Tensor updates_in(const Tensor& calls_done) const {
    return definition.accumulation_steps > 1
               ? floor_divide(calls_done, definition.accumulation_steps)
               : calls_done;
  }

  void step(const std::vector<Gradient>& gradients, const std::vector<const Kept*>& targets) const {
    const Tensor done = calls.read();
    if (definition.accumulation_steps > 1) {
      accumulate(gradients, targets, done);
    } else {
      update(gradients, targets, done);
    }
    if (definition.use_ema) average(targets, updates_in(done));
    for (const Kept* target : targets) {
      const auto& constraint = identity_of(target->weight)->constraint;
      if (constraint) target->weight.assign(constraint(target->weight));
    }
    calls.assign_add(1);
  }

  [[nodiscard]] const Variable& average_of(const Kept& target) const {
    return target.slots[definition.rule.slots.size()];
  }

  [[nodiscard]] VariableMap named_slots(std::size_t position, const Kept& target) const {
    VariableMap slots;
    for (std::size_t i = 0; i < kinds.size(); ++i)
      slots[fmt::format("{}/{}", position, kinds[i].name)] = target.slots[i];
    return slots;
  }

  // The strategy compares them again from time to time.
  void compare_new(const distribute::StrategyState& strategy,
                   const std::vector<const Kept*>& targets) {
    std::vector<Variable> weights;
    for (const Kept* target : targets) {
      if (strategy.worker_count() == 1 || !compared_.insert(target).second) continue;
      weights.push_back(target->weight);
      TensorAccess::state(target->weight.handle()).variable->shared_updates = 0;
    }
    if (!weights.empty()) distribute::require_in_step(strategy, weights);
  }

  void spare(std::function<bool(const Variable&)> is_spared) {
    const std::scoped_lock lock(mutex);
    if (!kept.empty())
      fail(ErrorCode::failed_precondition,
           "{}: exclude_from_weight_decay comes before the first step", definition.kind);
    spared.push_back(std::move(is_spared));
  }

  OptimizerDefinition definition;
  std::vector<SlotKind> kinds;
  Variable calls;
  Variable rate;  // undefined with a schedule
  std::vector<Variable> scalars;
  VariableMap counters;  // those three, by name
  std::recursive_mutex mutex;
  std::map<const tenrill::detail::VariableInfo*, Kept> kept;
  std::vector<std::function<bool(const Variable&)>> spared;

 private:
  void update(std::vector<Gradient> gradients, const std::vector<const Kept*>& targets,
              const Tensor& done) const {
    for (Gradient& each : gradients) {
      if (each.is_sparse()) each = definition.rule.skips_rows ? each.coalesced() : each.dense();
    }
    gradients = clipped_gradients(std::move(gradients), definition);
    const DType dtype = targets.front()->weight.dtype();
    const Moment moment{ops::convert(current_rate(done), dtype),
                        [&] { return ops::convert(updates_in(done), dtype) + 1; }, scalars};
    const Update change = definition.rule.begin(moment);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Variable& weight = targets[i]->weight;
      if (definition.weight_decay > 0 &&
          std::ranges::none_of(spared, [&](const auto& is) { return is(weight); })) {
        weight.assign_sub(weight * (moment.rate * definition.weight_decay));
      }
      change(weight, gradients[i], targets[i]->slots);
    }
  }

  void accumulate(const std::vector<Gradient>& gradients, const std::vector<const Kept*>& targets,
                  const Tensor& done) const {
    for (std::size_t i = 0; i < targets.size(); ++i)
      targets[i]->slots.back().assign_add(gradients[i].dense());
    const auto with_means = [&] {
      std::vector<Gradient> means;
      for (const Kept* target : targets) {
        means.emplace_back(target->slots.back() / definition.accumulation_steps);
        target->slots.back().assign(0);
      }
      update(means, targets, done);
    };
    cond(mod(done + 1, definition.accumulation_steps) == 0, with_means, [] {});
  }

  void average(const std::vector<const Kept*>& targets, const Tensor& updates) const {
    const Tensor momentum =
        ops::convert(updates != 0, targets.front()->weight.dtype()) * definition.ema_momentum;
    for (const Kept* target : targets) {
      const Variable& mean = average_of(*target);
      mean.assign((momentum * mean) + ((1 - momentum) * target->weight));
      if (const auto period = definition.ema_overwrite_frequency) {
        target->weight.assign(where(mod(updates + 1, *period) == 0, mean, target->weight));
      }
    }
  }

  std::set<const Kept*> compared_;
};

Optimizer::Optimizer(OptimizerDefinition definition)
    : state_(std::make_shared<State>(std::move(definition))) {}

void Optimizer::apply(const std::vector<Gradient>& gradients,
                      const std::vector<Variable>& weights) const {
  with_context(state_->definition.kind, [&] {
    if (gradients.size() != weights.size())
      fail("got {} gradients for {} weights", gradients.size(), weights.size());
    std::unique_lock lock(state_->mutex);
    std::vector<Gradient> given;
    std::vector<const State::Kept*> targets;
    std::set<const tenrill::detail::VariableInfo*> seen;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (!gradients[i].defined()) continue;
      check_gradient(gradients[i], weights[i]);
      if (!seen.insert(identity_of(weights[i])).second)
        fail("\"{}\" is given twice", weights[i].name());
      if (!targets.empty() && weights[i].dtype() != targets.front()->weight.dtype())
        fail("the weights' dtypes differ");
      given.push_back(gradients[i]);
      targets.push_back(state_->kept_for(weights[i]));
    }
    if (targets.empty())
      fail("no weight has a gradient: none is trainable, or the loss depends on none");
    const ModeScope unrecorded(thread_state().tracer, nullptr);
    if (const distribute::StrategyState* strategy = distribute::StrategyState::current()) {
      state_->compare_new(*strategy, targets);
      lock.unlock();  // the other replicas need it to come to the collective
      given = distribute::mean_gradients(strategy->group(), given, strategy->pack_bytes());
      lock.lock();
    }
    state_->step(given, targets);
  });
}

void Optimizer::apply(const Tensors& gradients, const std::vector<Variable>& weights) const {
  apply(std::vector<Gradient>(gradients.begin(), gradients.end()), weights);
}

void Optimizer::minimize(GradientTape& tape, const Tensor& loss,
                         const std::vector<Variable>& weights) const {
  apply(tape.sparse_gradient(loss, weights), weights);
}

std::string Optimizer::kind() const { return state_->definition.kind; }

std::int64_t Optimizer::iterations() const {
  return state_->updates_in(state_->calls).item<std::int64_t>();
}

double Optimizer::learning_rate() const {
  return state_->current_rate(state_->calls).item<float>();
}

void Optimizer::set_learning_rate(double rate) const {
  if (!state_->rate.defined())
    fail(ErrorCode::failed_precondition, "{}: its learning rate is a schedule, which cannot be set",
         kind());
  check_rate(kind(), rate);
  state_->rate.assign(rate);
}

void Optimizer::exclude_from_weight_decay(const std::vector<Variable>& weights) const {
  state_->spare([weights](const Variable& weight) {
    return std::ranges::any_of(weights, [&](const Variable& each) { return each.is(weight); });
  });
}

void Optimizer::exclude_from_weight_decay(std::string_view name_part) const {
  state_->spare([part = std::string(name_part)](const Variable& weight) {
    return weight.name().find(part) != std::string::npos;
  });
}

void Optimizer::finalize_variable_values() const {
  if (!state_->definition.use_ema) return;
  const std::scoped_lock lock(state_->mutex);
  for (const auto& [identity, kept] : state_->kept) {
    if (kept.weight.trainable()) kept.weight.assign(state_->average_of(kept));
  }
}

TensorMap Optimizer::state(const std::vector<Variable>& weights) const {
  const std::scoped_lock lock(state_->mutex);
  TensorMap values = values_of(state_->counters);
  values["kind"] = Value(kind()).to_tensor();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const auto found = state_->kept.find(identity_of(weights[i]));
    if (found != state_->kept.end()) values.merge(values_of(state_->named_slots(i, found->second)));
  }
  return values;
}

void Optimizer::restore(const std::vector<Variable>& weights, const TensorMap& state) const {
  with_context(kind() + ": restore", [&] {
    const std::scoped_lock lock(state_->mutex);
    TensorMap values = state;
    const auto saved_kind = values.at("kind").item<std::string>();
    if (saved_kind != kind()) fail("the state is that of {}", saved_kind);
    values.erase("kind");
    VariableMap variables = state_->counters;
    for (std::size_t i = 0; i < weights.size() && !state_->kinds.empty(); ++i) {
      const bool is_saved = values.contains(fmt::format("{}/{}", i, state_->kinds.front().name));
      if (!is_saved && !state_->kept.contains(identity_of(weights[i]))) continue;
      // Traces hold the slots, so those that the state lacks start over in place.
      if (!is_saved) values.merge(values_of(state_->named_slots(i, state_->fresh(weights[i]))));
      variables.merge(state_->named_slots(i, *state_->kept_for(weights[i])));
    }
    assign_all(variables, values);
  });
}

}  // namespace tenrill::nn
