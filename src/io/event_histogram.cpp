#include "io/event_histogram.h"

#include <tenrill/core/dispatch.h>
#include <tenrill/core/eager_scope.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/fail.h"
#include "ops/common.h"

namespace tenrill::io {
namespace {

template <class Real>
Histogram count_in_buckets(const View<const Real>& values) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  Histogram buckets{};
  if (least > most) return buckets;

  // Halved where the range itself would overflow.
  const double scale = std::isfinite(most - least) ? 1 : 0.5;
  const auto count = static_cast<double>(buckets.size());
  const double width = (most * scale - least * scale) / count;
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    buckets[i].left = (least * scale + width * static_cast<double>(i)) / scale;
    if (i > 0) buckets[i - 1].right = buckets[i].left;
  }
  buckets.back().right = most;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    const double place = width > 0 ? (value * scale - least * scale) / width : count;
    ++buckets[static_cast<std::size_t>(std::min(place, count - 1))].count;
  }
  return buckets;
}

}  // namespace

Histogram histogram_of(const Tensor& values) {
  if (values.is_symbolic()) fail("the tensor is symbolic and has no values; log outside the trace");
  const DType dtype = values.dtype();
  if (!ops::is_floating(dtype) && !ops::is_integer(dtype) && dtype != DType::boolean) {
    fail("the tensor is {}; expected floats, integers or bools", describe(dtype, values.shape()));
  }
  // Weights are mostly float32, and can be too large to copy lightly.
  if (dtype == DType::float32) return count_in_buckets(values.view<float>());
  const EagerScope eager;
  return count_in_buckets(dispatch("Cast", {values}, {{"DstT", DType::float64}})[0].view<double>());
}

}  // namespace tenrill::io
