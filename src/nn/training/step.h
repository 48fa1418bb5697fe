#pragma once

#include "nn/training/batch.h"

namespace tenrill::nn {

/// What a step gives towards one name in the logs.
struct Report {
  std::string name;
  Tensor values;  ///< The statistics of a metric in the plan, or else a mean over the batch.
};

using detail::StepState;

/// The inside of a Step.
struct detail::StepState {
  const Model& model;
  const Plan& plan;
  const Batch& batch;
  std::vector<Report> reports = {};

  Step handle() { return Step(*this); }
};

/// The step of `fit`, unless there is a custom one.
void usual_train_step(Step& step);
/// Likewise for `evaluate`.
void usual_test_step(Step& step);

}  // namespace tenrill::nn
