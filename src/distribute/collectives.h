#pragma once

#include <tenrill/distribute/strategy.h>

#include "distribute/group.h"

// What is built on a group's plain collectives.
namespace tenrill::distribute {

/// The replicas that this thread is one of; null if it is none, or the only one.
const Group* current_replicas();

/// The sum of floats, with a gradient. Each member's gradient is that of its own mean loss, so
/// that `average_gradients` gives that of the whole batch's.
Tensor differentiable_sum(const Group& group, const Tensor& x);

/// Each tensor's `weighted_mean`, by one collective for each pack of about so many bytes. Undefined
/// ones stay so.
std::vector<Tensor> weighted_means(const Group& group, const std::vector<Tensor>& tensors,
                                   std::size_t pack_bytes);

/// Likewise for gradients. The rows of sparse ones are gathered.
std::vector<Gradient> mean_gradients(const Group& group, const std::vector<Gradient>& gradients,
                                     std::size_t pack_bytes);

/// `x`, or zeros on a replica whose rows are only a stand-in.
Tensor unless_stand_in(const Group& group, const Tensor& x);

}  // namespace tenrill::distribute
