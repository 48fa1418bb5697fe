#include "nn/training/distributed.h"

#include <tenrill/ops/math.h>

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

// What has no weights, such as an activation, shows only in what the model computes.
void compare_outputs(const distribute::StrategyState& strategy, const Model& model,
                     const Batch& first) {
  TensorMap sample;
  for (const Tensor& x : first.inputs)
    sample.emplace(std::to_string(sample.size()), ops::fit_along(x, 0, 1));
  sample = distribute::from_chief(strategy, sample);
  Tensors inputs(first.inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = sample.at(std::to_string(i));
  double squares = 0;
  for (const Tensor& y : model.apply(inputs, {.training = false})) {
    if (ops::is_floating(y.dtype())) squares += sum(square(as_float(y))).item<float>();
  }
  distribute::require_close(strategy, "models' outputs for the same weights and input", {squares},
                            "Their layers or options differ.");
}

// Rounded, since two kinds of processor can differ in a float's last bit.
std::uint32_t checksum_of(const Tensor& labels) {
  if (size_of(labels.dtype()) == 0) return 0;
  const View<const std::byte> bytes =
      (ops::is_floating(labels.dtype()) ? ops::convert(labels, DType::bfloat16) : labels).bytes();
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

void agree_on_model(const Model& model, const Training& training, const Plan& plan,
                    const Batch& first) {
  const distribute::StrategyState* strategy = training.team();
  if (strategy == nullptr) return;
  const Unrecorded unrecorded;
  distribute::require_same(*strategy, "models", lines_of_model(model, training, plan));
  const TensorMap weights = distribute::from_chief(*strategy, values_of(variables_of(model)));
  if (strategy->worker_index() > 0) restore_variables(model, weights);
  distribute::share_random_stream(*strategy);
  if (plan.output_count > 0) compare_outputs(*strategy, model, first);
}

void agree_on_data(const Training& training, const Batch& first,
                   std::optional<std::int64_t> count) {
  const distribute::StrategyState* strategy = training.team();
  if (strategy == nullptr || strategy->data_is_sharded()) return;
  std::vector<std::string> lines{count ? fmt::format("{} batches", *count)
                                       : "an unknown number of batches"};
  for (const Tensor& x : first.flat()) lines.push_back("a first batch of " + ops::describe(x));
  for (const Tensor& labels : first.labels)
    lines.push_back(fmt::format("first labels with the checksum {:08x}", checksum_of(labels)));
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
