#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/ops/random.h>
#include <tenrill/state/variable.h>

#include <cstdint>

namespace tenrill::random {

/// A stream of random numbers, to pass as the `.seed` of any function in `random`. Each draw moves
/// it on, inside `jit` too. Copies refer to the same stream, and threads can share it.
class TENRILL_API Generator {
 public:
  /// A stream that differs from run to run.
  Generator();
  /// The stream of `tf.random.Generator.from_seed([seed])`.
  explicit Generator(std::int64_t seed);

  /// A stream that goes on from a saved `state()`, or from that of a Philox generator in Python.
  static Generator from_state(const Tensor& state);

  /// Where the stream is, as int64[3]. Read it to save the stream, and assign to restore it.
  [[nodiscard]] const Variable& state() const noexcept { return state_; }
  /// Starts again, as a new generator with this seed would.
  void reset(std::int64_t seed) const;

  /// The stream as the `.seed` of a draw.
  operator Seed() const;

 private:
  explicit Generator(Variable state);

  Variable state_;
};

}  // namespace tenrill::random
