#include "nn/blueprint.h"

#include <tenrill/core/eager_scope.h>
#include <tenrill/ops/creation.h>

#include <algorithm>
#include <cmath>

#include "core/replica.h"
#include "core/thread_state.h"
#include "nn/layer_state.h"
#include "nn/seeds.h"
#include "ops/along.h"

namespace tenrill::nn {

void InputRules::check(const Shape& shape) const {
  if (!shape.has_rank()) fail("the input's rank is unknown. Give it one with ensure_shape.");
  const auto rank = static_cast<std::int64_t>(shape.rank());
  if (rank < min_rank || rank > max_rank) {
    fail("the input's shape is {}; expected {}{} axes, the batch's included", to_string(shape),
         min_rank == max_rank ? "" : "at least ", min_rank);
  }
  for (const auto& [axis, size] : sizes) {
    if (shape[axis] != size && shape[axis] != Shape::unknown) {
      fail("the input's shape is {}; expected the size {} on axis {}, for which it was built",
           to_string(shape), size, axis);
    }
  }
}

Tensor SeedCounter::next() const {
  Tensor seed = state_.read();
  state_.assign_add(ops::int32_vector(ops::Ints{0, 1}));
  const Replica* replica = thread_state().replica;
  if (replica == nullptr) return seed;
  // Each replica draws other numbers: not those of the next seed, or of the next call.
  constexpr int lower_bits = 16;
  const Tensor offset = ops::with_number("LeftShift", replica->index(), lower_bits);
  return ops::run("BitwiseXor", {seed, ops::convert(offset, DType::int32)});
}

std::int64_t Site::rank() const { return static_cast<std::int64_t>(shapes_.front().rank()); }

void Site::require_rank(std::int64_t rank) {
  LayerAccess::state(layer_).rules.max_rank = rank;
  require_min_rank(rank);
}

void Site::require_min_rank(std::int64_t rank) {
  InputRules& rules = LayerAccess::state(layer_).rules;
  rules.min_rank = rank;
  rules.check(shapes_.front());
}

std::int64_t Site::fixed_size(std::int64_t axis) {
  const std::int64_t size = shapes_.front()[ops::normalize_axis(axis, rank())];
  if (size == Shape::unknown) {
    fail("the input's shape is {}, but its size on axis {} must be known",
         to_string(shapes_.front()), axis);
  }
  InputRules& rules = LayerAccess::state(layer_).rules;
  rules.min_rank = std::max(rules.min_rank, axis < 0 ? -axis : axis + 1);
  return rules.sizes[axis] = size;
}

Variable Site::weight(std::string_view name, const Shape& shape, const WeightOptions& options) {
  return make_weight(layer_, name, shape, options);
}

void Site::untrained(std::string_view name, const Variable& variable) {
  LayerAccess::state(layer_).weights.push_back(
      {std::string(name), variable, Weight::Role::untrained});
}

Variable Site::recurrent_state(std::string_view name, const Shape& shape) {
  Variable state(zeros(shape),
                 {.trainable = false, .name = fmt::format("{}/{}", layer_.name(), name)});
  LayerAccess::state(layer_).weights.push_back({std::string(name), state, Weight::Role::recurrent});
  return state;
}

SeedCounter Site::seeds(std::optional<std::int64_t> seed) {
  const Variable state(seed_pair(seed), {.name = layer_.name() + "/seed"});
  LayerAccess::state(layer_).weights.push_back({"seed", state, Weight::Role::hidden});
  return SeedCounter(state);
}

Layer Site::part(std::string_view key, const Layer& layer) {
  LayerAccess::state(layer_).parts.push_back({std::string(key), layer});
  return layer;
}

Builder computing(std::function<Tensor(const Tensor&)> function) {
  return [function = std::move(function)](Site& /*site*/) -> Forward {
    return [function](const Call& call) { return Tensors{function(call.x())}; };
  };
}

void Arguments::fraction(const char* name, double value) const {
  if (std::isnan(value) || value < 0 || value > 1) {
    fail("{}: {} is {}; expected 0 to 1", kind_, name, value);
  }
}

std::size_t Arguments::one_of(const char* name, std::string_view value,
                              std::initializer_list<std::string_view> choices) const {
  const auto* found = std::ranges::find(choices, value);
  if (found == choices.end()) {
    fail("{}: {} is \"{}\"; expected one of {}", kind_, name, value, quoted_list(choices));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace tenrill::nn
