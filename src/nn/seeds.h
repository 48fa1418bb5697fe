#pragma once

#include <tenrill/core/tensor.h>

#include <cstdint>
#include <optional>

namespace tenrill::nn {

/// The next number of the process's random stream, whatever is being traced.
std::int64_t draw_seed();

/// The int32[2] that Keras makes of a seed. Without one, it is drawn.
Tensor seed_pair(std::optional<std::int64_t> seed);

}  // namespace tenrill::nn
