#pragma once

#include <tenrill/serve/model.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"

namespace tenrill::cli {

/// Loads the model that the arguments name.
Model load_model(const ModelArguments& arguments);

/// Whether a model came from a frozen graph.
inline bool is_frozen_graph(const Model& model) { return model.tags().empty(); }

/// What the arguments ask of a model: a signature, or a graph's targets and then its fetches.
class Call {
 public:
  /// `model` is what `load_model` gave for the same arguments, and must outlive this.
  Call(const Model& model, const ModelArguments& arguments);

  /// The inputs that it is known to take. Targets may need others, which the graph does not tell.
  [[nodiscard]] const std::vector<TensorInfo>& inputs() const { return inputs_; }
  /// Throws if it runs targets instead.
  [[nodiscard]] const Signature& signature() const;
  /// Its results, in the order in which to show them.
  [[nodiscard]] const std::vector<std::string>& output_names() const { return output_names_; }

  /// The input of that name. Where the names are a graph's, any of its tensors can be one.
  [[nodiscard]] std::optional<TensorInfo> find_input(std::string_view name) const;
  /// Whether a tensor is an input beyond doubt, rather than a result that someone kept with them.
  [[nodiscard]] bool expects(const TensorInfo& input) const;

  /// Runs the targets, one after another.
  void run_targets(const TensorMap& inputs) const;
  /// Computes the results.
  [[nodiscard]] TensorMap fetch(const TensorMap& inputs) const;

 private:
  [[nodiscard]] bool lists_input(std::string_view name) const;

  const Model* model_;
  std::vector<std::string> targets_;
  bool uses_graph_names_;
  std::optional<Signature> signature_;  // none when there are targets
  std::vector<TensorInfo> inputs_;
  std::vector<std::string> output_names_;
};

}  // namespace tenrill::cli
