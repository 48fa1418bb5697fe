#include "nn/training/trainer.h"

#include <tenrill/core/eager_scope.h>

#include <algorithm>
#include <cmath>

#include "distribute/strategy_state.h"
#include "function/call.h"
#include "function/inline_call.h"
#include "graph/body.h"
#include "nn/layer_state.h"
#include "nn/stored.h"

namespace tenrill::nn {
namespace {

std::vector<TensorSpec> specs_of(const Tensors& tensors, const Assumed& assumed) {
  std::vector<TensorSpec> specs;
  specs.reserve(tensors.size());
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    specs.push_back({tensors[i].dtype(), i < assumed.size() ? assumed[i] : tensors[i].shape()});
  }
  return specs;
}

// Differs whenever a trace would: by its arguments, by the model's layers, or by what is frozen.
std::string trace_key(Task task, const Model& model, const std::vector<TensorSpec>& specs,
                      std::size_t labels = 0) {
  std::string key;
  const auto note = [&](auto number) {
    key.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  note(task);
  note(replica_serial());
  note(labels);
  note(specs.size());
  for (const auto& [dtype, shape] : specs) {
    note(dtype);
    note(shape.rank());
    for (const std::int64_t size : shape) note(size);
  }
  for_each_layer(model, [&](const LayerState& state, const std::string& /*path*/) {
    note(state.revision);
    note(state.trainable);
    for (const Weight& weight : state.weights) note(weight.variable.trainable());
  });
  return key;
}

// The key is taken again afterwards, since making the value can build layers.
auto remembered(auto& recent, const auto& key_now, const auto& make) {
  constexpr std::size_t most = 64;
  const std::string key = key_now();
  const auto found =
      std::ranges::find_if(recent, [&](const auto& entry) { return entry.first == key; });
  if (found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
  } else {
    auto made = make();
    recent.emplace_front(key_now(), std::move(made));
    if (recent.size() > most) recent.pop_back();
  }
  return recent.front().second;
}

// For a model that cannot be traced. The call leaves no mark on its states.
std::vector<TensorSpec> outputs_by_calling(const Model& model, const Tensors& inputs) {
  const TensorMap before = values_of(variables_of(model));
  std::vector<TensorSpec> specs = specs_of(model.apply(inputs, {.training = false}), {});
  model.reset_state();
  for (const auto& [key, variable] : variables_of(model)) {
    if (before.contains(key)) variable.assign(before.at(key));
  }
  return specs;
}

}  // namespace

class Training::Traced {
 public:
  Traced(const std::vector<TensorSpec>& specs, bool uses_xla,
         const std::function<std::vector<Report>(const Tensors&)>& work) {
    FunctionBody body;
    if (!uses_xla) body.prefer_onednn();
    Tensors arguments;
    for (const auto& [dtype, shape] : specs) arguments.push_back(body.argument(dtype, shape));
    const Tensors outputs = body.trace([&] {
      Tensors values;
      for (const Report& report : work(arguments)) {
        names_.push_back(report.name);
        values.push_back(report.values);
      }
      return after_effects(values);
    });
    function_ = for_executor(body.finish("step", arguments, outputs), body, uses_xla);
    for (const Tensor& each : body.captures())
      captures_.push_back(each.is_borrowed() ? deep_copy(each) : each);
    if (InlineCall::suits(*function_, specs, captures_))
      inline_.emplace(*function_, specs, captures_);
  }

  [[nodiscard]] std::vector<Report> run(Tensors arguments) const {
    Tensors outputs =
        inline_ ? (*inline_)(arguments) : call(*function_, joined(std::move(arguments), captures_));
    std::vector<Report> reports;
    reports.reserve(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i)
      reports.push_back({names_[i], std::move(outputs[i])});
    return reports;
  }

 private:
  std::optional<Function> function_;
  std::optional<InlineCall> inline_;
  Tensors captures_;
  std::vector<std::string> names_;
};

std::shared_ptr<Training> Training::of(const Model& model) {
  if (thread_state().tracer != nullptr) {
    fail(ErrorCode::failed_precondition,
         "it runs batch by batch, so it has no place in a trace. Call the model instead.");
  }
  LayerState& state = LayerAccess::state(model);
  const std::scoped_lock lock(state.building);
  if (state.training == nullptr) state.training = std::make_shared<Training>();
  return state.training;
}

Training::Training(const Optimizer& optimizer, Losses losses, CompileOptions options)
    : optimizer_(optimizer), losses_(std::move(losses)), options_(std::move(options)) {
  if (options_.run_eagerly && options_.jit_compile)
    fail("set only one of run_eagerly and jit_compile");
  if (options_.jit_compile && options_.strategy && options_.strategy->replica_count() > 1)
    fail(ErrorCode::unimplemented, "jit_compile does not go with a strategy of several replicas");
  for (const double weight : options_.loss_weights) {
    if (!std::isfinite(weight)) fail("a loss weight is {}", weight);
  }
}

const Optimizer& Training::optimizer() const {
  if (!optimizer_) fail(ErrorCode::failed_precondition, "the model is not compiled");
  return *optimizer_;
}

distribute::StrategyState* Training::strategy() const {
  return options_.strategy ? &distribute::StrategyState::of(*options_.strategy) : nullptr;
}

distribute::StrategyState* Training::team() const {
  return options_.strategy && options_.strategy->worker_count() > 1 ? strategy() : nullptr;
}

std::shared_ptr<const Plan> Training::plan(Task task, const Model& model, const Tensors& inputs,
                                           const Assumed& assumed) {
  if (task == Task::predict) return std::make_shared<const Plan>();
  static_cast<void>(optimizer());
  const bool is_custom =
      static_cast<bool>(task == Task::train ? options_.train_step : options_.test_step);
  if (is_custom && losses_.in_order().empty() && losses_.by_name().empty() &&
      options_.metrics.empty() && options_.weighted_metrics.empty() &&
      options_.output_metrics.empty()) {
    return std::make_shared<const Plan>();
  }
  const std::vector<TensorSpec> specs = specs_of(inputs, assumed);
  const std::scoped_lock lock(mutex_);
  return remembered(
      plans_, [&] { return trace_key(Task::test, model, specs); },
      [&] {
        std::vector<Shape> shapes;
        for (const TensorSpec& output :
             options_.run_eagerly ? outputs_by_calling(model, inputs) : model.build_for(specs)) {
          shapes.push_back(output.shape);
        }
        return std::make_shared<const Plan>(
            make_plan(losses_, options_, output_names(model, shapes.size()), shapes));
      });
}

std::vector<Report> Training::perform(Task task, StepState step) const {
  Step handle = step.handle();
  if (task == Task::predict) {
    for (const Tensor& output : step.model.apply(step.batch.inputs, {.training = false}))
      step.reports.push_back({"", output});
  } else if (task == Task::train) {
    options_.train_step ? options_.train_step(handle) : usual_train_step(handle);
  } else {
    options_.test_step ? options_.test_step(handle) : usual_test_step(handle);
  }
  return std::move(step.reports);
}

std::shared_ptr<const Training::Traced> Training::traced(Task task, const StepState& step,
                                                         const Assumed& assumed) {
  const std::vector<TensorSpec> specs = specs_of(step.batch.flat(), assumed);
  const std::scoped_lock lock(mutex_);
  return remembered(
      traces_, [&] { return trace_key(task, step.model, specs, step.batch.labels.size()); },
      [&] {
        return std::make_shared<const Traced>(
            specs, options_.jit_compile, [&](const Tensors& arguments) {
              return perform(task, {step.model, step.plan, step.batch.with(arguments)});
            });
      });
}

void Training::prepare(Task task, const StepState& step, const Assumed& assumed) {
  if (!options_.run_eagerly) traced(task, step, assumed);
}

std::vector<Report> Training::run(Task task, const StepState& step, const Assumed& assumed) {
  const Unrecorded unrecorded;
  return options_.run_eagerly ? perform(task, step)
                              : traced(task, step, assumed)->run(step.batch.flat());
}

void Model::compile(const Optimizer& optimizer, const Losses& loss,
                    const CompileOptions& options) const {
  LayerState& state = LayerAccess::state(*this);
  with_context("compile", [&] {
    if (!state.outputs.empty()) {
      make_plan(loss, options, output_names(*this, state.outputs.size()),
                std::vector<Shape>(state.outputs.size()));
    }
    state.training = std::make_shared<Training>(optimizer, loss, options);
  });
}

Optimizer Model::optimizer() const {
  const std::shared_ptr<const Training> training = LayerAccess::state(*this).training;
  return (training != nullptr ? *training : static_cast<const Training&>(Training())).optimizer();
}

}  // namespace tenrill::nn
