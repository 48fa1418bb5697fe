#include "nn/training/batch.h"

#include <tenrill/ops/reduce.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "function/call.h"
#include "nn/layer_state.h"
#include "nn/node.h"
#include "nn/objectives/loss_definition.h"

namespace tenrill::nn {
namespace {

using Positions = std::vector<std::size_t>;
using Names = std::vector<std::string>;

// Hands out the tensors of an item, each once.
class Dealer {
 public:
  explicit Dealer(const data::Item& item, const Positions& taken = {})
      : names_(item.names()), left_(item.size()) {
    names_.resize(item.size());
    std::iota(left_.begin(), left_.end(), 0);
    for (const std::size_t position : taken) std::erase(left_, position);
  }

  // Nothing, unless all of the names are there.
  Positions by_name(const Names& wanted) {
    Positions found;
    for (const std::string& name : wanted) {
      const auto match =
          std::ranges::find_if(left_, [&](std::size_t at) { return names_[at] == name; });
      if (match == left_.end()) return {};
      found.push_back(*match);
    }
    for (const std::size_t position : found) std::erase(left_, position);
    return found;
  }

  // By their names if they have those, and else in order. `wanted` is empty if no names are known.
  Positions take(const char* what, std::size_t count, const Names& wanted) {
    if (Positions found = by_name(wanted); !found.empty()) return found;
    if (left_.size() < count) fail("got {} tensors of {}; expected {}", left_.size(), what, count);
    Positions first(left_.begin(), left_.begin() + static_cast<std::ptrdiff_t>(count));
    // The order of a TensorMap is that of the alphabet, and says nothing of what goes where.
    if (wanted.size() > 1 &&
        std::ranges::any_of(first, [&](std::size_t at) { return !names_[at].empty(); })) {
      fail("the {} should be named {}, but the names are {}", what, quoted_list(wanted),
           quoted_list(names_));
    }
    left_.erase(left_.begin(), left_.begin() + static_cast<std::ptrdiff_t>(count));
    return first;
  }

  [[nodiscard]] const Positions& left() const { return left_; }
  [[nodiscard]] const std::string& name(std::size_t position) const { return names_[position]; }

 private:
  Names names_;
  Positions left_;
};

Tensors tensors_at(const data::Item& item, const Positions& positions) {
  Tensors tensors;
  tensors.reserve(positions.size());
  for (const std::size_t position : positions) tensors.push_back(item[position]);
  return tensors;
}

Tensors in_order_of(const data::Item& item, const char* what, std::size_t count,
                    const Names& names) {
  if (item.size() != count) fail("got {} tensors of {}; expected {}", item.size(), what, count);
  return tensors_at(item, Dealer(item).take(what, count, names));
}

Names label_names(const Model& model, const Plan& plan) {
  Names names;
  const LayerState& state = LayerAccess::state(model);
  if (state.outputs.empty() && state.output_names.empty()) return names;
  for (const Target& target : plan.targets) names.push_back(target.name);
  return names;
}

std::size_t input_count(const Model& model, std::size_t item_size) {
  const LayerState& state = LayerAccess::state(model);
  if (state.blueprint.build) return state.blueprint.min_inputs;
  if (model.built()) return state.first_inputs.size();
  if (item_size > 2) {
    fail(
        "the batches have {} tensors, and it is not known how many are inputs. Call or build the "
        "model first.",
        item_size);
  }
  return 1;
}

std::vector<double> classes_of(const Tensor& labels, const Shape& output) {
  const bool is_one_hot =
      labels.rank() > 1 && labels.shape()[-1] > 1 && labels.rank() == output.rank();
  const Tensor numbers =
      is_one_hot ? argmax(ops::convert(labels, DType::float32), {.axis = -1}) : labels;
  return ops::convert(numbers, DType::float64).to_vector<double>();
}

}  // namespace

std::int64_t Batch::size() const {
  if (inputs.empty()) fail("there are no inputs");
  for (const auto& [what, tensors] :
       {std::pair{"inputs", &inputs}, {"labels", &labels}, {"sample weights", &weights}}) {
    for (const Tensor& tensor : *tensors) {
      if (tensor.rank() == 0) fail("the {} are a scalar; expected a row for each sample", what);
      if (tensor.shape()[0] == inputs.front().shape()[0]) continue;
      fail("there are {} samples, but the {} are {}", inputs.front().shape()[0], what,
           ops::describe(tensor));
    }
  }
  return inputs.front().shape()[0];
}

Tensors Batch::flat() const { return joined(joined(inputs, labels), weights); }

Batch Batch::with(const Tensors& tensors) const {
  const auto first_label = tensors.begin() + std::ssize(inputs);
  const auto first_weight = first_label + std::ssize(labels);
  return {
      {tensors.begin(), first_label}, {first_label, first_weight}, {first_weight, tensors.end()}};
}

Batch BatchLayout::batch_of(const data::Item& item) const {
  return {tensors_at(item, inputs), tensors_at(item, labels), tensors_at(item, weights)};
}

Tensors inputs_in(const Model& model, const data::Item& x) {
  const Names names = input_names(model);
  return names.empty() ? x.tensors() : in_order_of(x, "inputs", names.size(), names);
}

Batch labelled(Tensors inputs, const Model& model, const Plan& plan, const data::Item& y,
               const data::Item& sample_weight) {
  const Names names = label_names(model, plan);
  // With no targets, the labels are for a custom step.
  const std::size_t count = plan.output_count == 0 ? y.size() : plan.targets.size();
  Batch batch{std::move(inputs), in_order_of(y, "labels", count, names)};
  if (sample_weight.size() == 1 && (count < 2 || sample_weight.names().empty())) {
    batch.weights.assign(std::max<std::size_t>(count, 1), sample_weight[0]);
  } else if (sample_weight.size() > 0) {
    batch.weights = in_order_of(sample_weight, "sample weights", count, names);
  }
  return batch;
}

BatchLayout input_layout(const Model& model, const data::Item& item) {
  Dealer dealer(item);
  const Names inputs = input_names(model);
  if (Positions found = dealer.by_name(inputs); !found.empty()) return {found};
  dealer.by_name(output_names(model, LayerAccess::state(model).outputs.size()));
  return {dealer.take("inputs", input_count(model, item.size()), inputs)};
}

void find_labels(BatchLayout& layout, const Model& model, const Plan& plan,
                 const data::Item& item) {
  Dealer dealer(item, layout.inputs);
  const std::size_t count = plan.output_count == 0 ? dealer.left().size() : plan.targets.size();
  layout.labels = dealer.take("labels", count, label_names(model, plan));
  layout.weights = dealer.left();
  if (layout.weights.size() > count ||
      (layout.weights.size() > 1 && layout.weights.size() < count)) {
    fail("the batches have {} tensors; expected {} of inputs, {} of labels and any sample weights",
         item.size(), layout.inputs.size(), count);
  }
  for (const std::size_t position : layout.weights) {
    const std::string& name = dealer.name(position);
    if (name.empty() || (layout.weights.size() == 1 && name.find("weight") != std::string::npos))
      continue;
    fail(
        "\"{}\" is neither an input nor a label. Sample weights are one tensor with \"weight\" in "
        "its name, or have no names.",
        name);
  }
  if (layout.weights.size() == 1) layout.weights.resize(count, layout.weights.front());
}

void check_labels(const Batch& batch, const Plan& plan) {
  for (std::size_t i = 0; i < plan.targets.size(); ++i) {
    const Target& target = plan.targets[i];
    if (target.loss) check_label_range(*target.loss, batch.labels[i], target.shape);
  }
}

void weigh_classes(Batch& batch, const Plan& plan,
                   const std::map<std::int64_t, double>& class_weight) {
  if (class_weight.empty()) return;
  if (plan.targets.size() != 1)
    fail("class_weight needs one output with labels; there are {}", plan.targets.size());
  if (!batch.weights.empty()) fail("there are both class_weight and sample weights");
  const Shape& output = plan.targets.front().shape;
  const Tensor& labels = batch.labels.front();
  std::int64_t classes = output.rank() > 1 ? output[-1] : 1;
  const std::optional<Loss>& loss = plan.targets.front().loss;
  if (classes == 1 && loss && definition_of(*loss).range == LabelRange::probabilities) classes = 2;
  for (const auto& [number, weight] : class_weight) {
    if (classes > 1 && (number < 0 || number >= classes))
      fail("class_weight has the class {}; expected 0 to {}", number, classes - 1);
    if (!std::isfinite(weight) || weight < 0)
      fail("class_weight has the weight {}; expected 0 or more", weight);
  }
  std::vector<float> weights;
  for (const double label : classes_of(labels, output)) {
    const auto found = class_weight.find(std::llrint(label));
    weights.push_back(found == class_weight.end() ? 1 : static_cast<float>(found->second));
  }
  ops::Ints sizes(labels.shape().begin(), labels.shape().end());
  if (weights.size() != labels.size()) sizes.pop_back();
  batch.weights = {Tensor::copy(weights, sizes)};
}

}  // namespace tenrill::nn
