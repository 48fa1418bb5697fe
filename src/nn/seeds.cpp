#include "nn/seeds.h"

#include <tenrill/ops/random.h>

#include <limits>

#include "core/thread_state.h"
#include "ops/common.h"

namespace tenrill::nn {

std::int64_t draw_seed() {
  const HostScope host;
  return random::next_seed().view<std::int64_t>()[0];
}

Tensor seed_pair(std::optional<std::int64_t> seed) {
  constexpr std::int64_t modulus = std::numeric_limits<std::int32_t>::max() - 1;
  const std::int64_t rest = (seed ? *seed : draw_seed()) % modulus;
  return ops::int32_vector(ops::Ints{rest < 0 ? rest + modulus : rest, 0});
}

}  // namespace tenrill::nn
