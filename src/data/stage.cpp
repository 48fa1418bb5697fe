#include "data/stage.h"

#include <tenrill/base/limits.h>

#include <algorithm>

#include "ops/common.h"

namespace tenrill::data {

Stage stage_after(const Dataset& input) {
  Stage stage = stage_of(input);
  stage.build = nullptr;
  ++stage.count;
  return stage;
}

void make_random(Stage& stage, bool needs_seed) {
  if (stage.passes == nullptr) stage.passes = std::make_shared<detail::PassCounter>();
  stage.needs_seed = stage.needs_seed || needs_seed;
}

std::vector<DType> dtypes_in(std::span<const TensorSpec> spec) {
  std::vector<DType> dtypes(spec.size());
  std::ranges::transform(spec, dtypes.begin(), &TensorSpec::dtype);
  return dtypes;
}

std::vector<Shape> shapes_in(std::span<const TensorSpec> spec) {
  std::vector<Shape> shapes(spec.size());
  std::ranges::transform(spec, shapes.begin(), &TensorSpec::shape);
  return shapes;
}

Tensor dataset_op(std::string_view op, std::initializer_list<Operand> inputs,
                  std::span<const TensorSpec> spec, Attributes attributes) {
  attributes.emplace("output_types", dtypes_in(spec));
  attributes.emplace("output_shapes", shapes_in(spec));
  return ops::run(op, inputs, attributes);
}

std::vector<TensorSpec> stacked(std::vector<TensorSpec> spec, std::int64_t size) {
  for (auto& [dtype, shape] : spec) {
    if (!shape.has_rank()) continue;
    if (shape.rank() >= limits::max_rank) fail("the rank would be above {}", limits::max_rank);
    std::vector<std::int64_t> sizes(shape.begin(), shape.end());
    sizes.insert(sizes.begin(), size);
    shape = sizes;
  }
  return spec;
}

Shape row_shape(const Shape& shape) {
  return shape.has_rank() ? Shape::from_dims(shape.dims().subspan(1)) : shape;
}

std::string spec_text(std::span<const TensorSpec> spec) {
  std::string text;
  for (const auto& [dtype, shape] : spec) {
    text += (text.empty() ? "" : ", ") + describe(dtype, shape);
  }
  return spec.empty() ? "no tensors" : text;
}

void require_fit(const Item& item, std::span<const TensorSpec> spec) {
  const auto fits = [](const Tensor& tensor, const TensorSpec& wanted) {
    return tensor.dtype() == wanted.dtype && wanted.shape.is_compatible_with(tensor.shape());
  };
  if (std::ranges::any_of(item.tensors(), &Tensor::is_symbolic)) {
    fail("got a symbolic tensor; expected one that holds values");
  }
  if (std::ranges::equal(item.tensors(), spec, fits)) return;
  std::vector<TensorSpec> given;
  for (const Tensor& tensor : item.tensors()) given.push_back({tensor.dtype(), tensor.shape()});
  fail("got {}; expected {}", spec_text(given), spec_text(spec));
}

void require_buffer_size(std::string_view what, std::int64_t count) {
  if (count < 1 || count > limits::max_buffered_items) {
    fail("{} is {}; expected 1 to {}", what, count, limits::max_buffered_items);
  }
}

// SplitMix64's output function, which loses no bits.
std::uint64_t mix_seeds(std::uint64_t a, std::uint64_t b) {
  const auto scramble = [](std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  };
  return scramble(scramble(a + 0x9E3779B97F4A7C15) + b);
}

}  // namespace tenrill::data

tenrill::data::Dataset tenrill::detail::DatasetAccess::make(Stage stage) {
  if (stage.count > limits::max_dataset_stages) {
    fail("data::Dataset: it has {} sources and transformations; expected at most {}", stage.count,
         limits::max_dataset_stages);
  }
  return data::Dataset(std::make_shared<const Stage>(std::move(stage)));
}
