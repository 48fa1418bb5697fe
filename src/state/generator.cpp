#include <tenrill/state/generator.h>

#include "ops/stream.h"

namespace tenrill::random {

using namespace ops;

Generator::Generator() : Generator(fresh_seed()) {}

Generator::Generator(std::int64_t seed) : Generator(from_state(first_state(seed))) {}

Generator::Generator(Variable state) : state_(std::move(state)) {}

Generator Generator::from_state(const Tensor& state) {
  return with_context("random::Generator", [&] {
    require(state.dtype() == DType::int64 && state.shape() == Shape{3}, state,
            "a state of int64[3]");
    return Generator(Variable(state, {.name = "generator"}));
  });
}

void Generator::reset(std::int64_t seed) const { state_.assign(first_state(seed)); }

Generator::operator Seed() const {
  static_cast<void>(state_.dtype());  // one that was moved from must not stand for no seed
  return {state_.handle()};
}

}  // namespace tenrill::random
