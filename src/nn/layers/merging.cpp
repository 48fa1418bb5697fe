#include <tenrill/nn/layers/merging.h>
#include <tenrill/ops/products.h>

#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {
namespace {

using Merge = std::function<Tensor(const Tensors&)>;
using Binary = Tensor (*)(const Value&, const Value&);

Blueprint merging(const char* kind, const std::string& name, const Merge& merge,
                  std::size_t min_inputs = 1, std::size_t max_inputs = any_number) {
  return {
      .kind = kind,
      .name = name,
      .masks = Masks::chosen,
      .casting = Casting::floats,
      .min_inputs = min_inputs,
      .max_inputs = max_inputs,
      .build = [=](Site& /*site*/) -> Forward {
        return [=](const Call& call) {
          const auto is_float = [](const Tensor& x) { return x.dtype() == DType::float32; };
          Tensors inputs = call.inputs;
          for (Tensor& x : inputs) {
            if (!is_float(x) && std::ranges::any_of(call.inputs, is_float))
              x = with_mask(as_float(x), mask_of(x));
          }
          return Tensors{merge(inputs)};
        };
      },
  };
}

// The inputs at one rank. Samples line up with samples, never with another axis.
Tensors aligned(Tensors inputs) {
  std::size_t rank = 0;
  for (const Tensor& x : inputs) rank = std::max(rank, x.rank());
  std::int64_t batch = Shape::unknown;
  for (Tensor& x : inputs) {
    const std::int64_t own = x.rank() > 0 ? x.shape()[0] : 1;
    if (own > 1 && batch > 1 && own != batch) fail("the inputs have {} and {} samples", batch, own);
    batch = std::max(batch, own);
    while (x.rank() > 0 && x.rank() < rank) {
      const Tensor mask = mask_of(x);
      x = with_mask(ops::with_axis(x, 1), mask.defined() ? ops::with_axis(mask, 1) : mask);
    }
  }
  return inputs;
}

// A step counts if it does in any input.
Tensor united_mask(const Tensors& inputs) {
  Tensor united;
  for (const Tensor& x : inputs) {
    const Tensor mask = mask_of(x);
    if (!mask.defined()) return {};
    united = united.defined() ? united | mask : mask;
  }
  return united;
}

Tensor folded(const Tensors& given, Binary combine) {
  const Tensors inputs = aligned(given);
  Tensor result = inputs.front();
  for (const Tensor& x : std::span(inputs).subspan(1)) result = combine(result, x);
  return with_mask(result, united_mask(inputs));
}

Tensor product_of(const Tensors& given) {
  Tensors inputs = aligned(given);
  const Tensor mask = united_mask(inputs);
  for (Tensor& x : inputs) {
    if (mask_of(x).defined()) x = where(ops::with_axis(mask_of(x), -1), x, 1);
  }
  return with_mask(zeroed_where_masked(folded(inputs, multiply), mask), mask);
}

// Where one side is masked, the other stands in for it.
Tensor extreme_of(const Tensors& given, Binary pick) {
  const Tensors inputs = aligned(given);
  Tensor result = inputs.front();
  for (const Tensor& next : std::span(inputs).subspan(1)) {
    const auto unless_masked = [](const Tensor& x, const Tensor& other) {
      return mask_of(x).defined() ? where(ops::with_axis(mask_of(x), -1), x, other) : x;
    };
    const Tensor second = unless_masked(next, result);
    result = with_mask(pick(unless_masked(result, second), second), united_mask({result, next}));
  }
  return result;
}

Tensor concatenated(const Tensors& inputs, std::int64_t axis) {
  Tensor result = concat(inputs, axis);
  if (std::ranges::none_of(inputs, [](const Tensor& x) { return mask_of(x).defined(); }))
    return result;
  Tensors masks;
  for (const Tensor& x : inputs) {
    const Tensor mask =
        mask_of(x).defined() ? mask_of(x) : ones_like(x(ellipsis, 0), DType::boolean);
    masks.push_back(ops::with_axis(mask, -1));
  }
  return with_mask(result, any(concat(masks, axis), {.axis = -1}));
}

Tensor sample_dot(const Tensors& inputs, const Ints& axes, bool normalize) {
  Dims shape = {ops::agreed(ops::dim(inputs[0], 0), ops::dim(inputs[1], 0),
                            "the inputs' numbers of samples differ")};
  Tensors matrices;
  for (const Tensor& x : inputs) {
    const std::int64_t axis =
        ops::normalize_axis(matrices.empty() ? axes.front() : axes.back(), ops::rank_of(x));
    if (axis == 0) fail("the axis is the batch's");
    const Tensor moved = moveaxis(as_float(x), axis, -1);
    const Dims sizes = ops::dims(moved);
    const auto free = std::span(sizes).subspan(1, sizes.size() - 2);
    shape.insert(shape.end(), free.begin(), free.end());
    matrices.push_back(ops::with_dims(normalize ? unit_vectors(moved, -1) : moved,
                                      Dims{sizes.front(), ops::product(free), sizes.back()}));
  }
  if (shape.size() == 1) shape.emplace_back(1);
  return ops::with_dims(matmul(matrices[0], matrices[1], {.transpose_b = true}), shape);
}

}  // namespace

Add::Add(const LayerOptions& options)
    : BuiltInLayer(
          merging("Add", options.name, [](const Tensors& x) { return folded(x, tenrill::add); })) {
  remember(*this, options);
}

Subtract::Subtract(const LayerOptions& options)
    : BuiltInLayer(merging(
          "Subtract", options.name, [](const Tensors& x) { return folded(x, subtract); }, 2, 2)) {
  remember(*this, options);
}

Multiply::Multiply(const LayerOptions& options)
    : BuiltInLayer(merging("Multiply", options.name, product_of)) {
  remember(*this, options);
}

Average::Average(const LayerOptions& options)
    : BuiltInLayer(merging("Average", options.name, [](const Tensors& x) {
        const Tensor total = folded(x, tenrill::add);
        return with_mask(as_float(total) / x.size(), mask_of(total));
      })) {
  remember(*this, options);
}

Maximum::Maximum(const LayerOptions& options)
    : BuiltInLayer(merging("Maximum", options.name,
                           [](const Tensors& x) { return extreme_of(x, maximum); })) {
  remember(*this, options);
}

Minimum::Minimum(const LayerOptions& options)
    : BuiltInLayer(merging("Minimum", options.name,
                           [](const Tensors& x) { return extreme_of(x, minimum); })) {
  remember(*this, options);
}

Concatenate::Concatenate(const ConcatenateOptions& options)
    : BuiltInLayer(merging("Concatenate", options.name,
                           [=](const Tensors& x) { return concatenated(x, options.axis); })) {
  remember(*this, options);
}

Dot::Dot(const Axes& axes, const DotOptions& options)
    : BuiltInLayer(merging(
          "Dot", options.name,
          [=](const Tensors& x) { return sample_dot(x, axes.list(), options.normalize); }, 2, 2)) {
  if (axes.list().empty() || axes.list().size() > 2) fail("Dot: expected one axis or two");
  remember(*this, axes, options);
}

}  // namespace tenrill::nn
