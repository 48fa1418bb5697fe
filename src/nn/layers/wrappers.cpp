#include "nn/layers/cells.h"
#include "nn/recipe.h"
#include "nn/remarks.h"

namespace tenrill::nn {
namespace {

// One of a Bidirectional's two layers.
struct Direction : BuiltInLayer {
  Direction(Recurrence recurrence, const std::string& name, bool go_backwards)
      : BuiltInLayer([&] {
          recurrence.options.name = name;
          recurrence.options.go_backwards = go_backwards;
          recurrence.options.zero_output_for_mask = recurrence.options.return_sequences;
          return recurrent_blueprint(recurrence);
        }()) {}
};

Tensors merged_directions(const std::string& mode, const Tensor& a, const Tensor& b) {
  if (mode == "concat") return {concat({a, b}, -1)};
  if (mode == "none") return {a, b};
  ops::require(a.shape().is_compatible_with(b.shape()), b,
               "a backward output like the forward one");
  if (mode == "mul") return {a * b};
  return {mode == "sum" ? a + b : (a + b) / 2};
}

Blueprint bidirectional(const Recurrence& first, const Recurrence& second, const std::string& name,
                        const BidirectionalOptions& options) {
  Arguments("Bidirectional")
      .one_of("merge_mode", options.merge_mode, {"concat", "sum", "mul", "ave", "none"});
  const auto outline = [](const RecurrentOptions& of) {
    return std::array{of.return_sequences, of.return_state, of.stateful};
  };
  if (outline(first.options) != outline(second.options)) {
    fail("Bidirectional: both layers need the same return_sequences, return_state and stateful");
  }
  if (first.options.go_backwards || (options.backward_layer && !second.options.go_backwards)) {
    fail("Bidirectional: go_backwards belongs on backward_layer, and on it alone");
  }
  const Layer forward = Direction(first, "forward_" + name, false);
  const Layer backward = Direction(
      second, options.backward_layer ? options.backward_layer->name() : "backward_" + name, true);
  const auto run = [=, mode = options.merge_mode](const Call& call) {
    const Tensors& states = call.options.initial_state;
    const auto middle =
        states.begin() + static_cast<std::ptrdiff_t>(std::min(states.size(), first.states()));
    if (!states.empty() && middle == states.end()) fail("initial_state lacks the backward layer's");
    const Tensors a = forward.apply(
        call.inputs, {.mask = call.options.mask, .initial_state = {states.begin(), middle}});
    const Tensors b = backward.apply(
        call.inputs, {.mask = call.options.mask, .initial_state = {middle, states.end()}});
    const bool sequences = first.options.return_sequences;
    Tensors outputs =
        merged_directions(mode, a.front(), sequences ? flip(b.front(), 1) : b.front());
    for (Tensor& output : outputs)
      output = with_mask(output, sequences ? mask_of(call.x()) : Tensor());
    outputs.insert(outputs.end(), a.begin() + 1, a.end());
    outputs.insert(outputs.end(), b.begin() + 1, b.end());
    return outputs;
  };
  return {
      .kind = "Bidirectional",
      .name = options.name,
      .masks = Masks::chosen,
      .extras = Extras::initial_state,
      .parts = {{"forward_layer", forward}, {"backward_layer", backward}},
      .build = [=](Site& /*site*/) -> Forward { return run; },
  };
}

// The steps become samples.
Tensor merged_steps(const Tensor& x) {
  Dims sizes = ops::dims(x);
  sizes[1] = sizes[0] * sizes[1];
  return ops::with_dims(x, std::span(sizes).subspan(1));
}

Tensor distributed(const Layer& layer, const Tensor& x) {
  const Tensor mask = mask_of(x);
  const Tensor y = layer(with_mask(
      merged_steps(x), mask.defined() && mask.rank() > 2 ? merged_steps(mask) : Tensor()));
  Dims sizes = ops::dims(y);
  sizes.front() = ops::dim(x, 1);
  sizes.insert(sizes.begin(), ops::dim(x, 0));
  Remarks remarks = remarks_of(y);
  remarks.mask = mask;
  if (remarks.logits.defined()) remarks.logits = ops::with_dims(remarks.logits, sizes);
  return with_remarks(ops::with_dims(y, sizes), remarks);
}

}  // namespace

Bidirectional::Bidirectional(const RecurrentLayer& layer, const BidirectionalOptions& options)
    : BuiltInLayer(bidirectional(*layer.recurrence_,
                                 *options.backward_layer.value_or(layer).recurrence_, layer.name(),
                                 options)) {
  if (!layer.trainable()) layers()[0].set_trainable(false);
  if (!options.backward_layer.value_or(layer).trainable()) layers()[1].set_trainable(false);
  remember(*this, layer, options);
}

TimeDistributed::TimeDistributed(const Layer& layer, const LayerOptions& options)
    : BuiltInLayer({
          .kind = "TimeDistributed",
          .name = options.name,
          .masks = Masks::chosen,
          .casting = Casting::none,
          .parts = {{"layer", layer}},
          .build = [=](Site& site) -> Forward {
            site.require_min_rank(3);
            return [=](const Call& call) { return Tensors{distributed(layer, call.x())}; };
          },
      }) {
  remember(*this, layer, options);
}

}  // namespace tenrill::nn
