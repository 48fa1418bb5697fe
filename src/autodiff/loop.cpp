// The gradient of a traced While is another, which runs the pullback of its body as many times and
// takes each round's residuals off the lists that the first one filled.

#include "function/loop.h"

#include <algorithm>

#include "autodiff/control.h"
#include "autodiff/pullback.h"
#include "autodiff/sum.h"
#include "core/recorder.h"
#include "function/call.h"
#include "ops/along.h"

namespace tenrill {
namespace {

using Tensors = std::vector<Tensor>;
using ops::with_number;

// A While's inputs, split into its state and those that the body only passes on.
class Layout {
 public:
  Layout(std::span<const Tensor> inputs, const Attributes& attributes)
      : inputs_(inputs.begin(), inputs.end()) {
    const Program& body = functions_in(attributes, "body")[0]->program();
    if (body.outputs.size() != inputs.size()) {
      fail("the body has {} outputs for {} inputs", body.outputs.size(), inputs.size());
    }
    const auto given = attributes.find("output_shapes");
    const std::vector<Shape> declared =
        given != attributes.end() ? given->second.as_list<Shape>() : std::vector<Shape>();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (body.passes_on(i)) {
        invariants.push_back(inputs[i]);
      } else {
        changing_.push_back(i);
        shapes.push_back(declared.size() == inputs.size() ? declared[i] : Shape::unknown_rank());
      }
    }
  }

  // The changing ones among all of the loop's values.
  [[nodiscard]] Tensors state_among(const Tensors& all) const {
    Tensors state;
    state.reserve(changing_.size());
    for (const std::size_t i : changing_) state.push_back(all[i]);
    return state;
  }

  // All of the loop's values, given its state. What follows the state is ignored.
  [[nodiscard]] Tensors with_state(const Tensors& state) const {
    Tensors all = inputs_;
    for (std::size_t i = 0; i < changing_.size(); ++i) all[changing_[i]] = state[i];
    return all;
  }

  Tensors invariants;
  std::vector<Shape> shapes;  // of the state

 private:
  Tensors inputs_;
  std::vector<std::size_t> changing_;
};

// What the backward loop needs of the forward one.
struct Rounds {
  std::vector<std::size_t> active;     // the state that depends on a source
  std::vector<std::size_t> connected;  // the invariant sources that it depends on
  Tensors sums;                        // a gradient of each of those, for its dtype and shape
  std::optional<Pullback> pullback;    // from the active state's gradients and the sums to the same
  Tensors lists;                       // for each residual
  Tensor count;
  Tensor bound;
};

void differentiate_body(Loop& loop, Tape& tape, const Tensors& sources, Rounds& rounds) {
  rounds.pullback.emplace(loop.body(), [&](FunctionBody& backward, Tensors& arguments) {
    Tensors targets;
    Tensors wanted;
    for (const std::size_t i : rounds.active) {
      if (loop.before()[i].dtype() == DType::resource) {
        fail(ErrorCode::unimplemented,
             "a loop that changes which variable it uses has no gradient");
      }
      targets.push_back(loop.after()[i]);
      wanted.push_back(loop.before()[i]);
      arguments.push_back(backward.argument(targets.back()));
    }
    const std::vector<Gradient> found =
        tape.gradients(targets, std::vector<Gradient>(arguments.begin(), arguments.end()),
                       joined(wanted, sources), Tape::Afterwards::discard);
    Tensors results;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      results.push_back(found[i].defined() ? dense_for(found[i], wanted[i]) : zeros_for(wanted[i]));
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Gradient& part = found[wanted.size() + i];
      if (!part.defined()) continue;
      GradientSum sum;
      sum.add(arguments.emplace_back(
          backward.argument(part.values().dtype(), gradient_type(sources[i]).second)));
      sum.add(part);
      rounds.connected.push_back(i);
      rounds.sums.push_back(arguments.back());
      results.push_back(sum.take().values());
    }
    return results;
  });
}

// The op's inputs are the state and then the invariant sources, and its outputs the state.
std::vector<Gradient> run_loop_backward(const RecordedOp& op, const Rounds& rounds,
                                        const std::vector<Shape>& state_shapes) {
  rounds.pullback->require_valid();
  Tensors state;
  std::vector<Shape> shapes;
  std::vector<std::size_t> places = rounds.active;
  for (const std::size_t i : rounds.active) {
    state.push_back(op.grad(i));
    shapes.push_back(state_shapes[i]);
  }
  for (std::size_t k = 0; k < rounds.connected.size(); ++k) {
    places.push_back(op.outputs().size() + rounds.connected[k]);
    shapes.push_back(rounds.sums[k].shape());
    state.push_back(zeros_for(op.input(places.back()), rounds.sums[k].dtype(), shapes.back()));
  }
  const auto gradient_count = std::ssize(state);
  state = joined(joined(std::move(state), rounds.lists), Tensors{rounds.count});
  shapes.resize(state.size());
  Loop loop(state, shapes, [&](Tensors now) {
    Tensors values;
    auto list = now.begin() + gradient_count;
    for (const Tensor& like : rounds.pullback->residuals())
      values.push_back(pop(*list++, like.dtype(), like.shape()));
    std::ranges::move((*rounds.pullback)({now.begin(), now.begin() + gradient_count}, values),
                      now.begin());
    now.back() = with_number("Sub", now.back(), 1);
    return now;
  });
  const Tensors last = loop.run(
      [](const Tensors& now) { return with_number("Greater", now.back(), 0); }, rounds.bound);
  std::vector<Gradient> results(op.inputs().size());
  for (std::size_t k = 0; k < places.size(); ++k) results[places[k]] = last[k];
  return results;
}

}  // namespace

Tensors trace_loop(Tape& tape, std::span<const Tensor> inputs, const Attributes& attributes) {
  const Layout layout(inputs, attributes);
  const Tensors sources = tracked_among(tape, layout.invariants);
  const Tensors initial = layout.state_among({inputs.begin(), inputs.end()});
  Rounds rounds;
  for (std::size_t i = 0; i < initial.size(); ++i) {
    if (tape.tracks(initial[i])) rounds.active.push_back(i);
  }
  SharedTape inner;
  const auto step = [&](const Tensors& state) {
    inner = start_tape();
    for (const Tensor& source : sources) inner->watch(source);
    for (const std::size_t i : rounds.active) inner->watch(state[i]);
    Tensors next =
        layout.state_among(replay(*functions_in(attributes, "body")[0], layout.with_state(state)));
    next.push_back(with_number("AddV2", state.back(), 1));
    return next;
  };
  std::vector<Shape> shapes = layout.shapes;
  shapes.emplace_back();
  // State that one round makes depend on a source does so in the next from the start.
  std::optional<Loop> loop;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    loop.emplace(joined(initial, Tensors{ops::index_scalar(0)}), shapes, step);
    for (std::size_t i = 0; i < initial.size(); ++i) {
      if (!inner->tracks(loop->after()[i]) || std::ranges::count(rounds.active, i) > 0) continue;
      rounds.active.push_back(i);
      has_grown = true;
    }
  }
  differentiate_body(*loop, *inner, sources, rounds);
  for (const Tensor& residual : rounds.pullback->residuals()) loop->collect(residual);
  if (const auto bound = attributes.find(loop_bound); bound != attributes.end()) {
    const auto position = static_cast<std::size_t>(bound->second.as<std::int64_t>());
    if (position < inputs.size()) rounds.bound = inputs[position];
  }
  Tensors outputs;
  {
    const TapePause pause(tape, true);
    outputs = loop->run(
        [&](const Tensors& state) {
          return replay(*functions_in(attributes, "cond")[0], layout.with_state(state)).at(0);
        },
        rounds.bound);
  }
  rounds.count = outputs[initial.size()];
  rounds.lists.assign(outputs.begin() + std::ssize(initial) + 1, outputs.end());
  hide_from_later_tapes(inputs, rounds.lists);
  outputs.resize(initial.size());
  tape.record(std::make_shared<const Call>(
      Call{.inputs = joined(initial, sources),
           .outputs = outputs,
           .rule = [rounds = std::move(rounds),
                    shapes](const RecordedOp& op) { return run_loop_backward(op, rounds, shapes); },
           .name = "a loop"}));
  return layout.with_state(outputs);
}

}  // namespace tenrill
