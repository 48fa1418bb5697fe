// The gradient of a traced If or Case is another, whose branches are the pullbacks of its own.

#include "function/branches.h"

#include <algorithm>

#include "autodiff/control.h"
#include "autodiff/pullback.h"
#include "autodiff/sum.h"
#include "function/call.h"
#include "function/loop.h"
#include "ops/common.h"

namespace tenrill {
namespace {

using Tensors = std::vector<Tensor>;

// What the backward pass needs of one branch.
struct Side {
  std::vector<std::size_t> seeded;     // the outputs that depend on a source
  std::vector<std::size_t> connected;  // the sources that they depend on
  Tensors examples;                    // a gradient of each of those, for its dtype and shape
  std::optional<Pullback> pullback;
  Tensors residuals;  // as outputs of the forward op
};

Side differentiate_branch(Branches::Branch& branch, Tape& tape, const Tensors& sources) {
  Side side;
  side.pullback.emplace(branch.body, [&](FunctionBody& backward, Tensors& arguments) {
    std::vector<Gradient> seeds(branch.results.size());
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const Tensor& result = branch.results[i];
      if (!tape.tracks(result) || result.dtype() == DType::resource) continue;
      side.seeded.push_back(i);
      seeds[i] = arguments.emplace_back(backward.argument(result));
    }
    const std::vector<Gradient> found =
        tape.gradients(branch.results, seeds, sources, Tape::Afterwards::discard);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (!found[i].defined()) continue;
      side.connected.push_back(i);
      side.examples.push_back(dense_for(found[i], sources[i]));
    }
    return side.examples;
  });
  return side;
}

// What a branch gives in place of another's residual. XLA needs the shapes to agree.
Tensor stand_in(const Tensor& residual) {
  if (residual.dtype() == DType::variant)
    return empty_list(DType::float32, {}, ops::int32_scalar(0));
  ops::Ints sizes(residual.shape().begin(), residual.shape().end());
  std::ranges::replace(sizes, Shape::unknown, 0);
  const Tensor zero =
      residual.dtype() == DType::string ? Value("").to_tensor() : ops::scalar(0, residual.dtype());
  return ops::run("Fill", {ops::index_vector(sizes), zero});
}

std::vector<Gradient> run_branches_backward(const RecordedOp& op, const std::vector<Side>& sides,
                                            const Tensor& selector) {
  Tensors grads(op.outputs().size());
  Tensors examples(op.inputs().size());
  for (const Side& side : sides) {
    side.pullback->require_valid();
    for (const std::size_t i : side.seeded) {
      if (!grads[i].defined()) grads[i] = op.grad(i);
    }
    for (std::size_t k = 0; k < side.connected.size(); ++k) {
      if (op.needs(side.connected[k])) examples[side.connected[k]] = side.examples[k];
    }
  }
  Branches branches;
  for (const Side& side : sides) {
    branches.add([&] {
      Tensors seeds;
      for (const std::size_t i : side.seeded) seeds.push_back(grads[i]);
      const Tensors found = (*side.pullback)(seeds, side.residuals);
      Tensors results;
      for (std::size_t i = 0; i < examples.size(); ++i) {
        if (!examples[i].defined()) continue;
        const auto place = std::ranges::find(side.connected, i);
        results.push_back(place != side.connected.end()
                              ? found[static_cast<std::size_t>(place - side.connected.begin())]
                              : zeros_for(op.input(i), examples[i].dtype(), examples[i].shape()));
      }
      return results;
    });
  }
  const Tensors found = branches.run(selector);
  std::vector<Gradient> results(examples.size());
  for (std::size_t i = 0, next = 0; i < examples.size(); ++i) {
    if (examples[i].defined()) results[i] = found[next++];
  }
  return results;
}

}  // namespace

Tensors trace_branches(Tape& tape, std::span<const FunctionState* const> functions,
                       const Tensor& selector, std::span<const Tensor> inputs) {
  const Tensors sources = tracked_among(tape, inputs);
  Branches branches;
  std::vector<Branches::Branch*> traced;
  std::vector<Side> sides;
  for (const FunctionState* function : functions) {
    SharedTape inner;
    traced.push_back(&branches.add([&] {
      inner = start_tape();
      for (const Tensor& source : sources) inner->watch(source);
      return replay(*function, inputs);
    }));
    sides.push_back(differentiate_branch(*traced.back(), *inner, sources));
  }
  const std::size_t output_count = traced[0]->results.size();
  std::vector<Shape> residual_shapes;
  for (std::size_t owner = 0; owner < sides.size(); ++owner) {
    for (const Tensor& residual : sides[owner].pullback->residuals()) {
      residual_shapes.push_back(residual.shape());
      for (std::size_t i = 0; i < traced.size(); ++i) {
        traced[i]->results.push_back(
            i == owner ? residual : traced[i]->body.trace([&] { return stand_in(residual); }));
      }
    }
  }
  Tensors outputs;
  {
    const TapePause pause(tape, true);
    outputs = branches.run(selector, residual_shapes);
  }
  auto residual = outputs.begin() + static_cast<std::ptrdiff_t>(output_count);
  hide_from_later_tapes(inputs, {residual, outputs.end()});
  for (Side& side : sides) {
    side.residuals.assign(residual, residual + std::ssize(side.pullback->residuals()));
    residual += std::ssize(side.residuals);
  }
  outputs.resize(output_count);
  tape.record(std::make_shared<const Call>(
      Call{.inputs = sources,
           .outputs = outputs,
           .rule = [sides = std::move(sides), selector](
                       const RecordedOp& op) { return run_branches_backward(op, sides, selector); },
           .name = "a branch"}));
  return outputs;
}

}  // namespace tenrill
