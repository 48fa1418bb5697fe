#pragma once

#include <tenrill/nn/detail.h>
#include <tenrill/nn/loss.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill::nn {

/// Which way a metric improves.
enum class Direction : std::uint8_t {
  unknown,  ///< A callback that watches it has to be told.
  up,       ///< Greater is better.
  down,     ///< Less is better.
};

/// A metric, as numbers that add up over batches and a formula of their totals.
struct MetricDefinition {
  std::string name = {};  ///< Its name in the logs.
  /// A batch's numbers, of which there are always as many. The weights can be undefined.
  std::function<Tensor(const Tensor& y_true, const Tensor& y_pred, const Tensor& sample_weight)>
      statistics = {};
  /// Its value, or several, from the totals.
  std::function<std::vector<double>(std::span<const double> totals)> result = {};
  Direction direction = Direction::unknown;  ///< Which way it improves.
};

/// Options of the metrics that take only a name.
struct MetricOptions {
  std::string name = {};  ///< Its name in the logs, if not Keras's.
};

/// A measure of predictions over many batches. Its copies share their totals. `fit` and `evaluate`
/// keep totals of their own.
class TENRILL_API Metric : public detail::Remembering {
 public:
  /// One of Keras's by its name, such as "accuracy", "mae" or "auc".
  template <tenrill::detail::Text T>
  Metric(const T& name) : Metric(named(tenrill::detail::as_text(name))) {}
  /// Your own.
  explicit Metric(MetricDefinition definition);

  /// Counts a batch. It works in `jit` too. A strategy's replicas add up their parts.
  void update_state(const Tensor& y_true, const Tensor& y_pred = {},
                    const Tensor& sample_weight = {}) const;
  /// Its float32 value for the batches so far: a scalar, or a vector if it has several; 0 before
  /// the first. It is computed at once, so it has no place in a trace.
  [[nodiscard]] Tensor result() const;
  /// Forgets those batches.
  void reset_state() const;

  /// Its name and formulas.
  [[nodiscard]] const MetricDefinition& definition() const;

 private:
  struct State;

  static Metric named(std::string_view name);

  std::shared_ptr<State> state_;
};

namespace metrics {

/// The mean over the samples of a function of yours. Masked steps do not count.
struct TENRILL_API MeanMetricWrapper : Metric {
  /// The function gets float32 tensors, whose shapes are yours to check.
  MeanMetricWrapper(SampleFunction function, std::string name,
                    Direction direction = Direction::unknown);
};

}  // namespace metrics
}  // namespace tenrill::nn
