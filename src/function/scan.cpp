#include <tenrill/function/control_flow.h>

#include <algorithm>

#include "function/call.h"
#include "function/loop.h"
#include "ops/along.h"

namespace tenrill::detail {

using namespace ops;

namespace {

Dim common_length(const Tensors& elements) {
  if (elements.empty()) fail("there are no tensors to go along");
  for (const Tensor& each : elements)
    require(rank_of(each) > 0, each, "elements with an axis to go along");
  Dim length = dim(elements[0], 0);
  for (const Tensor& each : std::span(elements).subspan(1)) {
    length = agreed(length, dim(each, 0), "the elements' first axes differ in size");
  }
  return length;
}

Tensor flipped(const Tensor& x) { return run("ReverseV2", {x, index_vector(Ints{0})}); }

Shape without_first(const Shape& shape) { return Shape::from_dims(shape.dims().subspan(1)); }

std::pair<Tensors, Tensors> scan_eagerly(const ScanStep& step, Tensors carry,
                                         const Tensors& elements, std::size_t length,
                                         bool reverse) {
  std::vector<Tensors> slices;
  for (const Tensor& each : elements)
    slices.push_back(dispatch("Unpack", {each}, {{"num", length}}));
  Leaves first;
  std::vector<Tensors> results;
  for (std::size_t round = 0; round < length; ++round) {
    const std::size_t at = reverse ? length - 1 - round : round;
    Tensors element;
    for (const Tensors& each : slices) element.push_back(each[at]);
    auto [next, result] = step(carry, element);
    carry = std::move(next.tensors);
    if (round == 0) first = result;
    require_alike(result, "a result", first, "the first one");
    results.resize(result.tensors.size(), Tensors(round == 0 ? length : 0));
    for (std::size_t i = 0; i < results.size(); ++i) results[i][at] = std::move(result.tensors[i]);
  }
  Tensors stacked;
  for (Tensors& each : results) stacked.push_back(run("Pack", {std::move(each)}));
  return {carry, stacked};
}

// An empty list does not know the sizes that its elements would have had, so they count as 0.
Tensor stack_list(const Tensor& list, const Tensor& like, const Dim& length) {
  Ints sizes{length.value()};
  sizes.insert(sizes.end(), like.shape().begin(), like.shape().end());
  Tensor wanted = element_shape(like.shape());
  if (!like.shape().is_fully_defined() && like.shape().has_rank()) {
    const Tensor is_empty = with_number("Equal", length.tensor(), 0);
    wanted = run("SelectV2", {is_empty, with_number("Maximum", wanted, 0), wanted});
  }
  const Shape shape = like.shape().has_rank() ? Shape(sizes) : like.shape();
  return run("TensorListStack", {list, wanted},
             {{"element_dtype", like.dtype()}, {std::string(shape_hints), std::vector{shape}}});
}

// The elements are popped off lists, since the gradient of that costs the same at any length.
std::pair<Tensors, Tensors> scan_as_one_op(const ScanStep& step, const Tensors& initial,
                                           const Tensors& elements, const Dim& length,
                                           bool reverse) {
  Tensors state = initial;
  for (const Tensor& each : elements) {
    state.push_back(run("TensorListFromTensor", {reverse ? each : flipped(each),
                                                 element_shape(without_first(each.shape()))}));
  }
  state.push_back(int32_scalar(0));
  Tensors results;
  Loop loop(state, [&](Tensors now) {
    Tensors element;
    for (const Tensor& each : elements) {
      element.push_back(
          pop(now[initial.size() + element.size()], each.dtype(), without_first(each.shape())));
    }
    auto [next, result] = step(Tensors(now.begin(), now.begin() + std::ssize(initial)), element);
    results = std::move(result.tensors);
    std::ranges::move(next.tensors, now.begin());
    now.back() = with_number("AddV2", now.back(), 1);
    return now;
  });
  for (const Tensor& each : results) loop.collect(each);
  const Tensor rounds =
      length.known() ? int32_scalar(length.value()) : convert(length.tensor(), DType::int32);
  Tensors last =
      loop.run([&](const Tensors& now) { return run("Less", {now.back(), rounds}); }, rounds);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = stack_list(last[state.size() + i], results[i], length);
    if (reverse) results[i] = flipped(results[i]);
  }
  last.resize(initial.size());
  return {last, results};
}

}  // namespace

std::pair<Tensors, Tensors> scan(const char* name, const ScanStep& step, const Leaves& initial,
                                 const Tensors& elements, const ScanOptions& options) {
  return with_context(name, [&] {
    const Dim length = common_length(elements);
    const ScanStep checked_step = [&](const Tensors& carry, const Tensors& element) {
      std::pair<Leaves, Leaves> both = step(carry, element);
      require_alike(both.first, "the next carry", initial, "the initial one");
      return both;
    };
    // With no elements, only a trace can tell the dtypes and shapes of the results.
    if (thread_state().tracer != nullptr || !length.known() || length.is(0)) {
      return scan_as_one_op(checked_step, initial.tensors, elements, length, options.reverse);
    }
    return scan_eagerly(checked_step, initial.tensors, elements,
                        static_cast<std::size_t>(length.value()), options.reverse);
  });
}

}  // namespace tenrill::detail
