#include "nn/layers/cells.h"

#include <tenrill/ops/products.h>

#include "base/sizes.h"

namespace tenrill::nn {
namespace {

// A product with a kernel, or some of its gates, after dropout. There is no mask, one for all
// gates, or one for each.
class GateProduct {
 public:
  GateProduct(const Tensor& kernel, Tensors masks)
      : blocks_(masks.size() > 1 ? split(kernel, std::ssize(masks), 1) : Tensors{kernel}),
        masks_(std::move(masks)) {}

  Tensor operator()(const Tensor& x) const {
    Tensors parts;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      parts.push_back(projected(masks_.empty() ? x : x * masks_[i], blocks_[i]));
    }
    return parts.size() == 1 ? parts.front() : concat(parts, -1);
  }

 private:
  Tensors blocks_;
  Tensors masks_;
};

struct Squashing {
  ActivationFunction state;
  ActivationFunction gate;
};

Cell::Step lstm_step(const GateProduct& recurrent, const Squashing& squash) {
  return [=](const Tensors& states, const Tensor& input) {
    const Tensors z = split(input + recurrent(states[0]), 4, 1);
    const Tensor cell = squash.gate(z[1]) * states[1] + squash.gate(z[0]) * squash.state(z[2]);
    return Tensors{squash.gate(z[3]) * squash.state(cell), cell};
  };
}

Tensors blended(const Tensor& update, const Tensor& state, const Tensor& candidate) {
  return {update * state + (1 - update) * candidate};
}

Cell::Step gru_step(const GateProduct& recurrent, const Tensor& bias, const Squashing& squash) {
  return [=](const Tensors& states, const Tensor& input) {
    const Tensor product = recurrent(states[0]);
    const Tensors x = split(input, 3, 1);
    const Tensors h = split(bias.defined() ? product + bias : product, 3, 1);
    return blended(squash.gate(x[0] + h[0]), states[0],
                   squash.state(x[2] + squash.gate(x[1] + h[1]) * h[2]));
  };
}

Cell::Step gru_step_resetting_first(const Tensor& kernel, const Tensors& masks,
                                    const Squashing& squash) {
  const Tensors blocks = split_at(kernel, {kernel.shape()[0] * 2}, 1);
  const GateProduct gates(blocks[0], masks.empty() ? masks : Tensors{masks[0], masks[1]});
  const GateProduct candidate(blocks[1], masks.empty() ? masks : Tensors{masks[2]});
  return [=](const Tensors& states, const Tensor& input) {
    const Tensors x = split(input, 3, 1);
    const Tensors h = split(gates(states[0]), 2, 1);
    return blended(squash.gate(x[0] + h[0]), states[0],
                   squash.state(x[2] + candidate(squash.gate(x[1] + h[1]) * states[0])));
  };
}

}  // namespace

const char* Recurrence::class_name() const {
  return std::array{"SimpleRNN", "LSTM", "GRU"}.at(static_cast<std::size_t>(kind));
}

std::int64_t Recurrence::gates() const {
  return std::array{1, 4, 3}.at(static_cast<std::size_t>(kind));
}

Cell::Cell(Site& site, Recurrence recurrence) : recurrence_(std::move(recurrence)) {
  auto [kind, units, options] = recurrence_;
  const auto width = static_cast<std::int64_t>(checked_byte_size(1, {recurrence_.gates(), units}));
  kernel_ = make_kernel(site, {site.fixed_size(-1), width}, options);
  recurrent_kernel_ = site.weight("recurrent_kernel", {units, width},
                                  {options.recurrent_initializer, true,
                                   options.recurrent_regularizer, options.recurrent_constraint});
  if (kind == Recurrence::Kind::lstm && options.unit_forget_bias.value_or(true)) {
    options.bias_initializer = [given = options.bias_initializer](const Shape& shape) {
      const std::int64_t size = shape[0] / 4;
      return concat({given({size}), ones({size}), given({size * 2})});
    };
  }
  const bool has_two_biases = kind == Recurrence::Kind::gru && options.reset_after.value_or(true);
  bias_ = make_bias(site, has_two_biases ? Shape{2, width} : Shape{width}, options);
  if (options.dropout > 0 || options.recurrent_dropout > 0) seeds_ = site.seeds(options.seed);
}

Tensors Cell::dropout_masks(double rate, const Dims& shape) const {
  Tensors masks;
  if (rate == 0 || !seeds_) return masks;
  // With recurrent dropout, Keras gives each gate masks of its own.
  const std::int64_t count = recurrence_.options.recurrent_dropout > 0 ? recurrence_.gates() : 1;
  const Tensor whole = ops::with_dims(ones(sizes_of(shape)), shape);
  while (std::ssize(masks) < count) masks.push_back(dropped(whole, rate, shape, seeds_->next()));
  return masks;
}

Cell::Pass Cell::start(const Tensor& sequences, bool training) const {
  const auto& [kind, units, options] = recurrence_;
  const Dim batch = ops::dim(sequences, 1);
  const Tensors input_masks =
      dropout_masks(training ? options.dropout : 0, {batch, ops::dim(sequences, 2)});
  const Tensors masks = dropout_masks(training ? options.recurrent_dropout : 0, {batch, units});
  Tensors biases(2);
  if (bias_.defined()) biases = bias_.shape().rank() == 2 ? unstack(bias_) : Tensors{bias_, {}};
  Tensor inputs = GateProduct(kernel_, input_masks)(sequences);
  if (bias_.defined()) inputs = ops::run("BiasAdd", {inputs, biases[0]});

  const Squashing squash{options.activation, options.recurrent_activation.value_or("sigmoid")};
  if (!options.reset_after.value_or(true))
    return {inputs, gru_step_resetting_first(recurrent_kernel_, masks, squash)};
  const GateProduct recurrent(recurrent_kernel_, masks);
  if (kind == Recurrence::Kind::lstm) return {inputs, lstm_step(recurrent, squash)};
  if (kind == Recurrence::Kind::gru) return {inputs, gru_step(recurrent, biases[1], squash)};
  return {inputs, [=](const Tensors& states, const Tensor& input) {
            return Tensors{squash.state(input + recurrent(states[0]))};
          }};
}

}  // namespace tenrill::nn
