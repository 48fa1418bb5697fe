#include <tenrill/function/control_flow.h>

#include "nn/layers/cells.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

void check_recurrence(const Recurrence& recurrence) {
  const auto& [kind, units, options] = recurrence;
  const Arguments check(recurrence.class_name());
  check.positive("units", units);
  for (const double rate : {options.dropout, options.recurrent_dropout}) {
    check.fraction("a dropout rate", rate);
    check.positive("1 less a dropout rate", 1 - rate);
  }
  const auto refuse_if = [&](bool given, const char* option) {
    if (given) fail("{}: it has no use for {}", check.kind(), option);
  };
  refuse_if(options.recurrent_activation && kind == Recurrence::Kind::simple,
            "recurrent_activation");
  refuse_if(options.unit_forget_bias && kind != Recurrence::Kind::lstm, "unit_forget_bias");
  refuse_if(options.reset_after && kind != Recurrence::Kind::gru, "reset_after");
}

Tensors first_states(const Call& call, const Recurrence& recurrence,
                     const std::vector<Variable>& kept) {
  const Dims shape = {ops::dim(call.x(), 0), recurrence.units};
  const Tensors& given = call.options.initial_state;
  if (given.empty() && !kept.empty()) return {kept.begin(), kept.end()};
  if (given.empty())
    return Tensors(recurrence.states(), ops::with_dims(zeros(sizes_of(shape)), shape));
  if (given.size() != recurrence.states()) {
    fail("initial_state has {} tensors; expected {}", given.size(), recurrence.states());
  }
  Tensors states;
  for (const Tensor& state : given) {
    const Shape expected{call.x().shape()[0], recurrence.units};
    ops::require(expected.is_compatible_with(state.shape()), state,
                 "an initial state of " + to_string(expected));
    states.push_back(ops::with_dims(as_float(state), shape));
  }
  return states;
}

// A step of a scan over the inputs and any mask. With a mask, the output is carried after the
// states.
auto masked_step(const Cell::Step& step, const RecurrentOptions& options) {
  return [&](const Tensors& carried, const Tensors& slices) {
    Tensors next = step(carried, slices.front());
    if (slices.size() > 1) {
      const Tensor heeded = ops::with_axis(slices.back(), -1);
      const Tensor output = options.zero_output_for_mask
                                ? where(heeded, next.front(), 0)
                                : where(heeded, next.front(), carried.back());
      for (std::size_t i = 0; i < next.size(); ++i) next[i] = where(heeded, next[i], carried[i]);
      next.push_back(output);
    }
    const Tensor& output = slices.size() > 1 ? next.back() : next.front();
    return std::pair(next, options.return_sequences ? Tensors{output} : Tensors{});
  };
}

// As `scan`, with each step traced by itself.
template <class Step>
std::pair<Tensors, Tensors> unrolled(const Step& step, Tensors carried, const Tensors& sequences) {
  if (sequences.front().shape()[0] < 1) fail("unroll needs a known number of steps, 1 or more");
  std::vector<Tensors> slices;
  for (const Tensor& sequence : sequences) {
    slices.resize(static_cast<std::size_t>(sequences.front().shape()[0]));
    const Tensors steps = dispatch("Unpack", {sequence}, {{"num", std::ssize(slices)}});
    for (std::size_t i = 0; i < steps.size(); ++i) slices[i].push_back(steps[i]);
  }
  Tensors outputs;
  for (const Tensors& slice : slices) {
    auto [next, output] = step(carried, slice);
    carried = std::move(next);
    outputs.insert(outputs.end(), output.begin(), output.end());
  }
  return {carried, outputs.empty() ? outputs : Tensors{stack(outputs)}};
}

Tensors recur(const Call& call, const Recurrence& recurrence, const Cell& cell,
              const std::vector<Variable>& kept) {
  const RecurrentOptions& options = recurrence.options;
  const auto by_steps = [&](const Tensor& x) {
    return options.go_backwards ? flip(ops::swapped(x, 0, 1), 0) : ops::swapped(x, 0, 1);
  };
  const Cell::Pass pass = cell.start(by_steps(call.x()), call.training);
  Tensors carried = first_states(call, recurrence, kept);
  Tensors sequences = {pass.inputs};
  const Tensor& mask = call.options.mask;
  if (mask.defined()) {
    const Shape expected = Shape::from_dims(call.x().shape().dims().first(2));
    ops::require(expected.is_compatible_with(mask.shape()), mask,
                 "a mask of " + to_string(expected));
    sequences.push_back(by_steps(mask));
    carried.push_back(zeros_like(carried.front()));
  }
  const auto step = masked_step(pass.step, options);
  auto [last, stacked] =
      options.unroll ? unrolled(step, carried, sequences) : scan(step, carried, sequences);

  const Shape state_shape{call.x().shape()[0], recurrence.units};
  for (Tensor& state : last) state = ensure_shape(state, state_shape);
  Tensors outputs = {mask.defined() ? last.back() : last.front()};
  if (options.return_sequences)
    outputs = {with_mask(ops::swapped(stacked.front(), 0, 1), mask_of(call.x()))};
  last.resize(recurrence.states());
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i].assign(last[i]);
  if (options.return_state) outputs.insert(outputs.end(), last.begin(), last.end());
  return outputs;
}

}  // namespace

Blueprint recurrent_blueprint(const Recurrence& recurrence) {
  check_recurrence(recurrence);
  return {
      .kind = recurrence.class_name(),
      .name = recurrence.options.name,
      .masks = Masks::chosen,
      .extras = Extras::initial_state,
      .activity_regularizer = recurrence.options.activity_regularizer,
      .build = [=](Site& site) -> Forward {
        site.require_rank(3);
        const Cell cell(site, recurrence);
        std::vector<Variable> kept;
        while (recurrence.options.stateful && kept.size() < recurrence.states()) {
          const std::int64_t batch =
              with_context("it is stateful", [&] { return site.fixed_size(0); });
          kept.push_back(site.recurrent_state(fmt::format("state_{}", kept.size()),
                                              {batch, recurrence.units}));
        }
        return [=](const Call& call) { return recur(call, recurrence, cell, kept); };
      },
  };
}

RecurrentLayer::RecurrentLayer(const Recurrence& recurrence)
    : BuiltInLayer(recurrent_blueprint(recurrence)),
      recurrence_(std::make_shared<const Recurrence>(recurrence)) {}

SimpleRNN::SimpleRNN(std::int64_t units, const RecurrentOptions& options)
    : RecurrentLayer({Recurrence::Kind::simple, units, options}) {
  remember(*this, units, options);
}

LSTM::LSTM(std::int64_t units, const RecurrentOptions& options)
    : RecurrentLayer({Recurrence::Kind::lstm, units, options}) {
  remember(*this, units, options);
}

GRU::GRU(std::int64_t units, const RecurrentOptions& options)
    : RecurrentLayer({Recurrence::Kind::gru, units, options}) {
  remember(*this, units, options);
}

}  // namespace tenrill::nn
