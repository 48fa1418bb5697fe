#pragma once

#include "nn/training/trainer.h"

// What makes the workers of a strategy start from the same place. In a lone process these do
// nothing.
namespace tenrill::nn {

/// Throws for a model or options that replicas cannot share the work of.
void check_distributable(const Model& model, const Training& training);

/// Throws unless every worker has the same model, compiled alike. Then gives all the chief's
/// weights. `plan` and `first` are those of the batches to come.
void agree_on_model(const Model& model, const Training& training, const Plan& plan,
                    const Batch& first);

/// Gives every worker the chief's weights.
void take_chiefs_weights(const Model& model, const distribute::StrategyState& team);

/// Likewise for its optimiser's state, the learning rate included.
void take_chiefs_optimizer(const Model& model, const distribute::StrategyState& team);

/// Throws unless every worker has the same batches, as far as the first and their number tell.
void agree_on_data(const Training& training, const Batch& first, std::optional<std::int64_t> count);

/// Whether this process writes the model's files: not if it is a worker other than the chief.
bool writes_files_of(const Model& model);

}  // namespace tenrill::nn
