#pragma once

/// @file
/// Random numbers. With a pair as the seed they are those of `tf.random.stateless_*`. With a
/// Generator, or with no seed, each call takes the next numbers of a stream, inside `jit` too. A
/// Graph cannot reach the process's own stream, so there a seed is required.

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/ops/arguments.h>
#include <tenrill/ops/value.h>

#include <cstdint>
#include <utility>

namespace tenrill::random {

/// What decides a draw: `{1, 2}`, an int32 or int64 tensor of shape [2], or a Generator.
class TENRILL_API Seed {
 public:
  /// No seed: the next of the stream.
  Seed() = default;
  /// A pair.
  Seed(std::int64_t first, std::int64_t second);
  /// A pair in a tensor, which a graph can be fed.
  Seed(Tensor pair) : pair_(std::move(pair)) {}

  /// The pair or the Generator's resource, which is undefined if there is no seed.
  [[nodiscard]] const Tensor& tensor() const noexcept { return pair_; }

 private:
  Tensor pair_;
};

/// Options of the functions that have only a seed.
struct SeedOptions {
  Seed seed = {};  ///< By default, the next of the stream.
};

/// Options of `uniform`.
struct UniformOptions {
  Value minval = 0;              ///< The lower bound, included.
  Value maxval = 1;              ///< The upper bound, excluded.
  DType dtype = DType::float32;  ///< A floating-point dtype.
  Seed seed = {};                ///< By default, the next of the stream.
};

/// Options of `normal` and `truncated_normal`.
struct NormalOptions {
  Value mean = 0;                ///< The centre.
  Value stddev = 1;              ///< The standard deviation, before any truncation.
  DType dtype = DType::float32;  ///< A floating-point dtype.
  Seed seed = {};                ///< By default, the next of the stream.
};

/// Options of `gamma`.
struct GammaOptions {
  Value beta = 1;                ///< The rate: one over the scale.
  DType dtype = DType::float32;  ///< float32 or float64.
  Seed seed = {};                ///< By default, the next of the stream.
};

/// Options of the functions that give integers.
struct IntegerOptions {
  DType dtype = DType::int32;  ///< int32 or int64.
  Seed seed = {};              ///< By default, the next of the stream.
};

/// Restarts the process's stream as that of `Generator(seed)`. All threads share it, and until
/// then it differs from run to run.
TENRILL_API void set_seed(std::int64_t seed);
/// Draws a pair from the stream, as int64[2]: what to feed to a graph's seed.
TENRILL_API Tensor next_seed();
/// `count` independent seeds from one, as the rows of a matrix.
TENRILL_API Tensor split(const Seed& seed, std::int64_t count = 2);

/// Floats that are spread evenly between two bounds.
TENRILL_API Tensor uniform(const Sizes& shape, const UniformOptions& options = {});
/// Floats from a normal distribution.
TENRILL_API Tensor normal(const Sizes& shape, const NormalOptions& options = {});
/// As `normal`, with those beyond two standard deviations drawn again.
TENRILL_API Tensor truncated_normal(const Sizes& shape, const NormalOptions& options = {});
/// Floats from a gamma distribution. `shape` must end with the shape of `alpha`.
TENRILL_API Tensor gamma(const Sizes& shape, const Value& alpha, const GammaOptions& options = {});
/// Integers from `low` up to, but without, `high`.
TENRILL_API Tensor randint(const Sizes& shape, const Value& low, const Value& high,
                           const IntegerOptions& options = {});
/// Bools that are true with probability `p`: those where `uniform` is below it.
TENRILL_API Tensor bernoulli(const Sizes& shape, const Value& p, const SeedOptions& options = {});
/// `count` classes for each row of log-probabilities: [rows, classes] to [rows, count].
TENRILL_API Tensor categorical(const Tensor& logits, std::int64_t count,
                               const IntegerOptions& options = {});
/// `x` in a random order along its first axis.
TENRILL_API Tensor shuffle(const Tensor& x, const SeedOptions& options = {});
/// The integers from 0 up to `n`, shuffled.
TENRILL_API Tensor permutation(std::int64_t n, const IntegerOptions& options = {});

}  // namespace tenrill::random
