#pragma once

#include <tenrill/nn/metric.h>

// What the metrics' definitions share.
namespace tenrill::nn {

using Totals = std::span<const double>;
using Results = std::vector<double>;

/// `a / b`, or 0 if `b` is.
inline double ratio_or_zero(double a, double b) { return b == 0 ? 0 : a / b; }

/// The name in the options, or else `usual`.
std::string name_or(const auto& options, const char* usual) {
  return options.name.empty() ? usual : options.name;
}

/// The total and the weight of the samples' means. The weights can be undefined.
Tensor mean_statistics(const Tensor& values, const Tensor& weights);
/// The mean that such statistics add up to.
inline Results mean_result(Totals totals) { return {ratio_or_zero(totals[0], totals[1])}; }

/// The metric that is the mean of a function of the tensors as they were given.
MetricDefinition mean_metric(std::string name, Direction direction, SampleFunction per_sample);

}  // namespace tenrill::nn
