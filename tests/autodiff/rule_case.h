#pragma once

#include <tenrill/autodiff/gradient.h>
#include <tenrill/graph/graph.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ops/case_file.h"

namespace cases {

using Tensors = std::vector<tr::Tensor>;

/// The words of a text.
std::vector<std::string> words(const std::string& text);

/// A list that make_gradients.py took from Python's registries.
std::set<std::string> python_ops(const std::string& list);

/// A gradient for each source, and then perhaps the gradient of their weighted sum for each source
/// and each seed.
struct Derivatives {
  Tensors first;
  Tensors second;
};

/// A case that gradient_cases.py declared.
class RuleCase {
 public:
  explicit RuleCase(const Case& given);

  /// Throws if a rule on the way is missing.
  [[nodiscard]] Derivatives eagerly(bool second) const { return by_tape(values_, second); }
  [[nodiscard]] Derivatives jitted(bool second, bool knows_sizes) const;
  /// By `gradients`, on the graph as Python wrote it. Nothing, for a case with variables.
  [[nodiscard]] std::optional<Derivatives> in_graph() const;

  /// Checks them against Python's, as far as it has any.
  void expect_pythons(const Derivatives& ours) const;
  /// Checks them against the function's own slope along some random directions.
  void expect_slopes(const Derivatives& ours) const;
  void expect_same(const Derivatives& ours, const Derivatives& expected) const;

  /// Up to which order Python has derivatives.
  [[nodiscard]] std::int64_t python_orders() const { return call_.integer("orders"); }

 private:
  /// The function's arguments, with a new variable in place of each value that stands for one.
  [[nodiscard]] Tensors arguments(Tensors values) const;
  [[nodiscard]] Derivatives by_tape(const Tensors& values, bool second) const;
  [[nodiscard]] Derivatives from_arguments(const Tensors& given, const Tensors& seeds,
                                           bool second) const;
  [[nodiscard]] Tensors sources_among(const Tensors& all) const;
  void expect_close(const Tensors& ours, const Tensors& expected, const char* what) const;

  const Call& call_;
  Tensors values_;
  std::vector<std::int64_t> variables_;
  tr::Graph graph_;
  Tensors inputs_;
  Tensors outputs_;
  tr::Function function_;
  Tensors seeds_;
  Tensors weights_;
  Derivatives python_;
  double tolerance_;
  bool is_double_ = true;
};

}  // namespace cases
