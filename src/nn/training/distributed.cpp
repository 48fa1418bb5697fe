#include "nn/training/distributed.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/ops/math.h>

#include <limits>

#include "core/thread_state.h"
#include "distribute/agreement.h"
#include "io/crc32c.h"
#include "nn/layer_state.h"
#include "nn/numerics.h"
#include "nn/objectives/loss_definition.h"
#include "nn/stored.h"
#include "ops/along.h"

namespace tenrill::nn {
namespace {

std::vector<std::string> lines_of_model(const Model& model, const Training& training,
                                        const Plan& plan) {
  std::vector<std::string> lines;
  for (const auto& [key, variable] : variables_of(model)) {
    lines.push_back(fmt::format("{}\"{}\" of {}", variable.trainable() ? "the trainable " : "", key,
                                describe(variable.dtype(), variable.shape())));
  }
  lines.push_back("the optimiser " + training.optimizer().kind());
  for (const Target& target : plan.targets) {
    if (target.loss) {
      lines.push_back(fmt::format("the loss {} ({}, times {})", target.loss->name(),
                                  definition_of(*target.loss).reduction, target.loss_weight));
    }
    for (const PlannedMetric& metric : target.metrics)
      lines.push_back("the metric " + metric.definition.name.substr(
                                          plan.output_count > 1 ? target.name.size() + 1 : 0));
  }
  return lines;
}

// NaN where the labels do not fit, which the step explains if it uses them so.
double loss_of(const Plan& plan, const Tensors& labels, const Tensors& outputs) try {
  double total = 0;
  for (std::size_t i = 0; i < std::min(labels.size(), plan.targets.size()); ++i) {
    const Target& target = plan.targets[i];
    if (target.loss)
      total += sum((*target.loss)(labels[i], outputs[target.position])).item<float>();
  }
  return total;
} catch (const Error&) {
  return std::numeric_limits<double>::quiet_NaN();
}

// What has no weights, such as an activation, shows only in what the model computes.
void compare_outputs(const distribute::StrategyState& strategy, const Model& model,
                     const Plan& plan, const Batch& first) {
  Tensors tensors = first.flat();
  TensorMap sent;
  for (const Tensor& x : tensors)
    sent.emplace(std::to_string(sent.size()), ops::fit_along(x, 0, 1));
  sent = distribute::from_chief(strategy, sent);
  for (std::size_t i = 0; i < std::min(tensors.size(), sent.size()); ++i)
    tensors[i] = sent.at(std::to_string(i));
  const Batch sample = first.with(tensors);
  const Tensors outputs = model.apply(sample.inputs, {.training = false});
  double squares = 0;
  for (const Tensor& y : outputs) {
    if (ops::is_floating(y.dtype())) squares += sum(square(as_float(y))).item<float>();
  }
  distribute::require_close(strategy, "models' outputs for the same weights and input", {squares},
                            "Their layers or options differ.");
  double penalties = 0;
  for (const Tensor& penalty : model.losses()) penalties += penalty.item<float>();
  distribute::require_close(strategy, "losses for the same weights and sample",
                            {loss_of(plan, sample.labels, outputs), penalties},
                            "The options of their losses or regularisers differ.");
}

// Rounded, since two kinds of processor can differ in a float's last bit.
std::uint32_t checksum_of(const Tensor& x) {
  if (x.dtype() == DType::string)
    return io::masked_crc32c(fmt::to_string(fmt::join(x.strings(), "\n")));
  const View<const std::byte> bytes =
      (ops::is_floating(x.dtype()) ? ops::convert(x, DType::bfloat16) : x).bytes();
  return io::masked_crc32c({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

void check_distributable(const Model& model, const Training& training) {
  const distribute::StrategyState* strategy = training.strategy();
  if (strategy == nullptr || strategy->replica_count() == 1) return;
  for_each_layer(model, [](const LayerState& state, const std::string& /*path*/) {
    if (std::ranges::count(state.weights, Weight::Role::recurrent, &Weight::role) == 0) return;
    fail(ErrorCode::unimplemented, "a stateful recurrent layer cannot be run by several replicas");
  });
}

void take_chiefs_weights(const Model& model, const distribute::StrategyState& team) {
  const TensorMap weights = distribute::from_chief(team, values_of(variables_of(model)));
  if (team.worker_index() > 0) restore_variables(model, weights);
}

void take_chiefs_optimizer(const Model& model, const distribute::StrategyState& team) {
  const Optimizer optimizer = model.optimizer();
  const TensorMap state = distribute::from_chief(team, optimizer.state(model.weights()));
  if (team.worker_index() > 0) optimizer.restore(model.weights(), state);
}

void agree_on_model(const Model& model, const Training& training, const Plan& plan,
                    const Batch& first) {
  const distribute::StrategyState* strategy = training.team();
  if (strategy == nullptr) return;
  const Unrecorded unrecorded;
  distribute::require_same(*strategy, "models", lines_of_model(model, training, plan));
  take_chiefs_weights(model, *strategy);
  distribute::share_random_stream(*strategy);
  if (plan.output_count > 0) compare_outputs(*strategy, model, plan, first);
}

void agree_on_data(const Training& training, const Batch& first,
                   std::optional<std::int64_t> count) {
  const distribute::StrategyState* strategy = training.team();
  if (strategy == nullptr || strategy->data_is_sharded()) return;
  std::vector<std::string> lines{count ? fmt::format("{} batches", *count)
                                       : "an unknown number of batches"};
  for (const Tensor& x : first.flat()) lines.push_back("a first batch of " + ops::describe(x));
  const auto note = [&](const char* what, const Tensors& tensors) {
    for (const Tensor& x : tensors) {
      if (x.defined())
        lines.push_back(fmt::format("first {} with the checksum {:08x}", what, checksum_of(x)));
    }
  };
  // Each worker can augment its inputs in its own way, so labels tell more.
  first.labels.empty() ? note("inputs", first.inputs) : note("labels", first.labels);
  note("sample weights", first.weights);
  try {
    distribute::require_same(*strategy, "data", lines);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::failed_precondition) throw;
    fail(error.code(), "{}. If each has a part of its own, set data_is_sharded.", error.what());
  }
}

bool writes_files_of(const Model& model) {
  const std::shared_ptr<const Training> training = LayerAccess::state(model).training;
  return training == nullptr || training->is_chief();
}

}  // namespace tenrill::nn
