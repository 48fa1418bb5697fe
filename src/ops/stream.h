#pragma once

#include <cstdint>

#include "ops/common.h"

// Streams of random numbers. One is a variable of int64[3]: Philox's counter, and then its key.
namespace tenrill::ops {

/// The state in which the stream of a seed starts.
Tensor first_state(std::int64_t seed);
/// The handle of the stream of the draws that are given no seed.
const Tensor& shared_stream();
/// A seed that differs from run to run.
std::int64_t fresh_seed();

}  // namespace tenrill::ops
