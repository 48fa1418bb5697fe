#pragma once

#include <tenrill/core/tensor.h>

#include <array>

namespace tenrill::io {

/// A row of the tensor that `tf.summary.histogram` writes.
struct HistogramBucket {
  double left = 0;
  double right = 0;
  double count = 0;
};

using Histogram = std::array<HistogramBucket, 30>;

/// The buckets of `tf.summary.histogram`, for the finite elements.
Histogram histogram_of(const Tensor& values);

}  // namespace tenrill::io
