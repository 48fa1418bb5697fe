#include "nn/training/tally.h"

#include <algorithm>

#include "distribute/agreement.h"
#include "nn/objectives/totals.h"

namespace tenrill::nn {
namespace {

std::vector<double> doubles_of(const Tensor& values) {
  if (values.dtype() != DType::float32)
    return ops::convert(values, DType::float64).to_vector<double>();
  const View<const float> floats = values.view<float>();
  return {floats.begin(), floats.end()};
}

}  // namespace

void Tally::add(const std::vector<Report>& reports, std::int64_t samples, const Plan& plan) {
  for (const Report& report : reports) {
    std::vector<double> values = doubles_of(report.values);
    if (plan.find_metric(report.name) == nullptr) {
      values = {values.front() * static_cast<double>(samples), static_cast<double>(samples)};
    }
    std::vector<double>& totals = totals_[report.name];
    if (totals.empty()) totals.resize(values.size());
    if (totals.size() != values.size())
      fail("{}: the number of classes differs between batches", report.name);
    for (std::size_t i = 0; i < values.size() && samples > 0; ++i) totals[i] += values[i];
  }
}

void Tally::settle(const distribute::StrategyState* team) {
  if (team == nullptr) return;
  std::vector<double> news;
  for (const auto& [name, totals] : totals_) {
    std::vector<double>& settled = settled_[name];
    settled.resize(totals.size());
    std::ranges::transform(totals, settled, std::back_inserter(news), std::minus());
  }
  const std::vector<double> sums = distribute::sum_numbers(*team, news);
  for (auto next = sums.begin(); auto& [name, settled] : settled_) {
    for (double& total : settled) total += *next++;
  }
  totals_ = settled_;
}

Logs Tally::logs(const Plan& plan) const {
  Logs logs;
  for (const auto& [name, totals] : totals_) {
    const MetricDefinition* metric = plan.find_metric(name);
    const Results results = metric != nullptr ? metric->result(totals) : mean_result(totals);
    for (std::size_t i = 0; i < results.size(); ++i) {
      logs[results.size() == 1 ? name : fmt::format("{}_{}", name, i)] = results[i];
    }
  }
  return logs;
}

TensorMap Tally::state() const {
  TensorMap state;
  for (const auto& [name, totals] : totals_) state[name] = Tensor::copy(totals, {totals.size()});
  return state;
}

void Tally::restore(const TensorMap& state) {
  totals_.clear();
  for (const auto& [name, totals] : state) {
    totals_[name] = totals.to_vector<double>();
  }
  settled_ = totals_;
}

}  // namespace tenrill::nn
