#pragma once

#include "nn/training/feed.h"

namespace tenrill::nn {

/// The logs of a feed's steps over the rest of its pass, or over so many batches.
Logs logs_over(Feed& feed, std::optional<std::int64_t> steps, int verbose);

/// Throws if options for tensors are given with a dataset.
void refuse_with_dataset(const std::optional<std::int64_t>& batch_size,
                         const data::Item& sample_weight = {});

}  // namespace tenrill::nn
