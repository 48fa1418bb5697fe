#pragma once

#include <tenrill/nn/training.h>

// What `compile` was given, matched with the outputs that the model turns out to have.
namespace tenrill::nn {

/// A metric of one output. The definition has its name in the logs.
struct PlannedMetric {
  MetricDefinition definition;
  bool is_weighted = false;
};

/// An output that takes labels.
struct Target {
  std::size_t position = 0;  ///< Among the outputs.
  std::string name;
  Shape shape;
  std::optional<Loss> loss = {};
  double loss_weight = 1;
  std::vector<PlannedMetric> metrics = {};
};

struct Plan {
  std::size_t output_count = 0;
  std::vector<Target> targets;

  /// The metric with that name in the logs, or null.
  [[nodiscard]] const MetricDefinition* find_metric(std::string_view name) const;
};

/// The names of a model's outputs: its last layers', or "output_1"... if it is hand-written.
std::vector<std::string> output_names(const Model& model, std::size_t count);

/// Throws if the losses and the metrics do not go with outputs of these names.
Plan make_plan(const Losses& losses, const CompileOptions& options,
               const std::vector<std::string>& names, const std::vector<Shape>& shapes);

}  // namespace tenrill::nn
