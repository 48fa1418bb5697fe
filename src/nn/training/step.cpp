#include "nn/training/step.h"

#include <algorithm>
#include <unordered_set>

#include "core/thread_state.h"
#include "nn/numerics.h"
#include "state/access.h"

namespace tenrill::nn {
namespace {

void require_all_outputs(const Plan& plan, const char* method, const Tensors& outputs) {
  if (plan.targets.empty() || outputs.size() == plan.output_count) return;
  fail("{}: got {} outputs; expected the model's {}", method, outputs.size(), plan.output_count);
}

void add_report(StepState& state, std::string_view name, Tensor values) {
  if (std::ranges::count(state.reports, name, &Report::name) > 0)
    fail("the step logs \"{}\" twice", name);
  state.reports.push_back({std::string(name), std::move(values)});
}

Tensor weights_at(const Batch& batch, std::size_t position) {
  return batch.weights.empty() ? Tensor() : batch.weights[position];
}

Tensor total_of(const Tensor& loss) { return loss.rank() == 0 ? loss : sum(loss); }

// C++ cannot list a class's members, so a layer that was not registered shows only by its use.
void require_own(const std::vector<Variable>& used, const std::vector<Variable>& weights) {
  std::unordered_set<const tenrill::detail::VariableInfo*> own;
  for (const Variable& weight : weights) own.insert(identity_of(weight));
  for (const Variable& variable : used) {
    if (own.contains(identity_of(variable))) continue;
    fail(ErrorCode::failed_precondition,
         "the model uses \"{}\", which is not among its weights, and would be neither trained nor "
         "saved. Register it with add or add_weight before the call, or freeze it.",
         variable.name());
  }
}

}  // namespace

const Model& Step::model() const { return state_->model; }
const Tensors& Step::inputs() const { return state_->batch.inputs; }
const Tensors& Step::labels() const { return state_->batch.labels; }
const Tensors& Step::sample_weights() const { return state_->batch.weights; }

Tensor Step::compute_loss(const Tensors& outputs) {
  const Plan& plan = state_->plan;
  require_all_outputs(plan, "compute_loss", outputs);
  Tensors terms;
  for (std::size_t i = 0; i < plan.targets.size(); ++i) {
    const Target& target = plan.targets[i];
    if (!target.loss) continue;
    const auto compute = [&] {
      return (*target.loss)(labels()[i], outputs[target.position], weights_at(state_->batch, i));
    };
    const Tensor value = plan.output_count > 1
                             ? with_context(fmt::format("the output \"{}\"", target.name), compute)
                             : compute();
    if (value.rank() > 0 && thread_state().replica != nullptr)
      fail(ErrorCode::unimplemented,
           "with several replicas, a loss needs a reduction other than \"none\"");
    if (plan.output_count > 1) log(target.name + "_loss", value);
    terms.push_back(target.loss_weight == 1 ? value : value * target.loss_weight);
  }
  std::ranges::copy(model().losses(), std::back_inserter(terms));
  if (terms.empty()) fail("there is no loss: compile the model with one, or have it call add_loss");
  Tensor total = terms.front();
  for (std::size_t i = 1; i < terms.size(); ++i) total = total_of(total) + total_of(terms[i]);
  log("loss", total);
  return total;
}

void Step::update_metrics(const Tensors& outputs) {
  const Plan& plan = state_->plan;
  require_all_outputs(plan, "update_metrics", outputs);
  const Unrecorded unrecorded;
  for (std::size_t i = 0; i < plan.targets.size(); ++i) {
    for (const PlannedMetric& metric : plan.targets[i].metrics) {
      const Tensor weights = metric.is_weighted ? weights_at(state_->batch, i) : Tensor();
      add_report(*state_, metric.definition.name, with_context(metric.definition.name, [&] {
        return metric.definition.statistics(labels()[i], outputs[plan.targets[i].position],
                                            weights);
      }));
    }
  }
}

void Step::log(std::string_view name, const Tensor& value) {
  if (state_->plan.find_metric(name) != nullptr)
    fail("log: \"{}\" is the name of a compiled metric", name);
  const Unrecorded unrecorded;
  add_report(*state_, name, value.rank() == 0 ? as_float(value) : mean(as_float(value)));
}

void usual_train_step(Step& step) {
  const Model& model = step.model();
  GradientTape tape;
  const Tensors outputs = model.apply(step.inputs(), {.training = true});
  require_own(tape.watched_variables(), model.weights());
  model.optimizer().minimize(tape, step.compute_loss(outputs), model.trainable_weights());
  step.update_metrics(outputs);
}

void usual_test_step(Step& step) {
  const Tensors outputs = step.model().apply(step.inputs(), {.training = false});
  step.compute_loss(outputs);
  step.update_metrics(outputs);
}

}  // namespace tenrill::nn
