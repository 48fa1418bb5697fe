#pragma once

#include <tenrill/core/attribute.h>
#include <tenrill/state/variable.h>

#include "distribute/watchdog.h"

namespace tenrill::distribute {

/// Those who take part in a collective: a strategy's replicas, or its workers. Its functions have
/// no gradients, and trust that everyone makes the same call.
class Group {
 public:
  /// Takes the keys from `first_key` that `key_count` counts. `index` and `share` are variables
  /// that each member has its own value of.
  Group(int size, int first_key, const Watchdog* watchdog, Variable index, Variable share,
        std::string device);

  static constexpr int key_count = 4;

  [[nodiscard]] int size() const { return size_; }
  /// An int64 scalar.
  [[nodiscard]] Tensor index() const { return index_.read(); }
  /// A scalar of that floating dtype.
  [[nodiscard]] Tensor share(DType dtype) const;

  /// `merge` is "Add", "Min" or "Max". It takes real numbers.
  [[nodiscard]] Tensor reduce(const Tensor& x, const char* merge = "Add") const;
  /// The sum of floats, each times its member's share. A share of 0 leaves even NaN out.
  [[nodiscard]] Tensor weighted_mean(const Tensor& x) const;
  /// Everyone's `x` along a new first axis. It takes any dtype that is plain bytes, as do the next.
  [[nodiscard]] Tensor stack(const Tensor& x) const;
  /// Everyone's rows, of which `counts` has the numbers.
  [[nodiscard]] Tensor concatenate(const Tensor& x, const Tensor& counts) const;
  /// The very bytes of one member's `x`.
  [[nodiscard]] Tensor broadcast(const Tensor& x, int root = 0) const;

  /// An all-reduce under the keys that Python's strategy would give its next one.
  [[nodiscard]] Tensor reduce_with_python(const Tensor& x, const char* merge,
                                          int instance_key) const;

 private:
  [[nodiscard]] Tensor launch(const char* op, const Tensor& x, int group_key,
                              const Tensor& instance_key, const Attributes& attributes) const;
  [[nodiscard]] Tensor launch(const char* op, const Tensor& x, int kind,
                              const Attributes& attributes = {}) const;

  int size_;
  int first_key_;
  const Watchdog* watchdog_;
  Variable index_;
  Variable share_;
  std::string device_;  // empty for the replica's
};

}  // namespace tenrill::distribute
