#pragma once

#include <tenrill/nn/model.h>

#include "nn/blueprint.h"
#include "nn/training/plan.h"

// Sorting what a user gives into inputs, labels and sample weights, and checking it.
namespace tenrill::nn {

struct Batch {
  Tensors inputs;
  Tensors labels = {};
  Tensors weights = {};  ///< None, or one for each of the labels; one alone if there are no labels.

  /// How many samples it has. Throws unless its tensors agree on that.
  [[nodiscard]] std::int64_t size() const;
  /// The three lists, end to end.
  [[nodiscard]] Tensors flat() const;
  /// One like it with those tensors in place of `flat()`.
  [[nodiscard]] Batch with(const Tensors& tensors) const;
};

/// The positions of a batch's parts in the items of a dataset.
struct BatchLayout {
  std::vector<std::size_t> inputs;
  std::vector<std::size_t> labels = {};
  std::vector<std::size_t> weights = {};

  [[nodiscard]] Batch batch_of(const data::Item& item) const;
};

/// The tensors of `x` in the order of the model's inputs.
Tensors inputs_in(const Model& model, const data::Item& x);
/// Those inputs with their labels and weights, in the order of the plan's targets.
Batch labelled(Tensors inputs, const Model& model, const Plan& plan, const data::Item& y,
               const data::Item& sample_weight);

/// Where the model's inputs are in items like this one.
BatchLayout input_layout(const Model& model, const data::Item& item);
/// Adds where the labels and the weights are.
void find_labels(BatchLayout& layout, const Model& model, const Plan& plan, const data::Item& item);

/// Throws if a label is out of its loss's range.
void check_labels(const Batch& batch, const Plan& plan);

/// Gives each sample the weight of its class, unless there are no class weights.
void weigh_classes(Batch& batch, const Plan& plan,
                   const std::map<std::int64_t, double>& class_weight);

}  // namespace tenrill::nn
