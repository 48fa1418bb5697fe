#include "function/loop.h"

#include <algorithm>
#include <array>

#include "function/call.h"
#include "ops/common.h"

namespace tenrill {

using ops::int32_scalar;

Loop::Loop(Tensors initial, std::vector<Shape> shapes, const Step& step)
    : initial_(std::move(initial)), shapes_(std::move(shapes)) {
  trace(step);
}

Loop::Loop(const Tensors& initial, const Step& step) : Loop(initial, shapes_of(initial), step) {
  while (true) {
    std::vector<Shape> looser(shapes_.size());
    std::ranges::transform(shapes_, shapes_of(after_), looser.begin(), common_shape);
    if (looser == shapes_) return;
    shapes_ = std::move(looser);
    trace(step);
  }
}

void Loop::trace(const Step& step) {
  body_ = std::make_unique<FunctionBody>();
  before_.clear();
  for (std::size_t i = 0; i < initial_.size(); ++i) {
    before_.push_back(body_->argument(initial_[i].dtype(), shapes_[i]));
  }
  after_ = body_->trace([&] { return step(before_); });
}

Loop::Tensors Loop::run(const std::function<Tensor(const Tensors&)>& condition,
                        const Tensor& bound) {
  Tensors inputs = initial_;
  Tensors before = before_;
  Tensors after = after_;
  std::vector<Shape> shapes = shapes_;
  const auto add_to_state = [&](const Tensor& first) {
    inputs.push_back(first);
    shapes.push_back(first.shape());
    return before.emplace_back(body_->argument(first));
  };
  for (const Tensor& each : collected_) {
    const Tensor list = add_to_state(empty_list(each.dtype(), each.shape(), bound));
    after.push_back(body_->trace([&] { return ops::run("TensorListPushBack", {list, each}); }));
  }
  const std::size_t result_count = inputs.size();
  if (bound.defined()) after.push_back(add_to_state(bound));
  for (Tensor& each : after) each = body_->inside(each);

  FunctionBody test;
  Tensors state;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    state.push_back(test.argument(inputs[i].dtype(), shapes[i]));
  const Tensor holds = test.inside(test.trace(
      [&] { return condition(Tensors(state.begin(), state.begin() + std::ssize(initial_))); }));

  // What the functions capture goes round the loop unchanged.
  const Tensors captures = all_captures(std::array{body_.get(), &test});
  for (const Tensor& each : captures) {
    after.push_back(body_->capture(each));
    shapes.push_back(each.shape());
  }
  const Function cond = test.finish("condition", state, {holds}, captures);
  const Function body = body_->finish("loop", before, after, captures);
  Attributes attributes{{"cond", cond}, {"body", body}, {"output_shapes", shapes}};
  if (bound.defined()) attributes.emplace(loop_bound, result_count);
  const bool is_pure = std::max(state_of(cond).effect(), state_of(body).effect()) == Effect::none;
  Tensors outputs =
      dispatch(is_pure ? "StatelessWhile" : "While", {joined(inputs, captures)}, attributes);
  outputs.resize(result_count);
  return outputs;
}

Tensor element_shape(const Shape& shape) {
  return shape.has_rank() ? ops::int32_vector(shape.dims()) : int32_scalar(-1);
}

Tensor empty_list(DType dtype, const Shape& shape, const Tensor& bound) {
  return ops::run("EmptyTensorList",
                  {element_shape(shape), bound.defined() ? bound : int32_scalar(-1)},
                  {{"element_dtype", dtype}});
}

Tensor pop(Tensor& list, DType dtype, const Shape& shape) {
  std::vector<Tensor> both =
      dispatch("TensorListPopBack", {list, element_shape(shape)},
               {{"element_dtype", dtype}, {std::string(shape_hints), std::vector{Shape(), shape}}});
  list = std::move(both[0]);
  return std::move(both[1]);
}

}  // namespace tenrill
