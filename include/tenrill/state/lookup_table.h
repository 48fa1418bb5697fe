#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/ops/value.h>

#include <utility>

namespace tenrill {

/// A hash table from integers or strings to scalars or vectors, which works inside `jit`. Copies
/// refer to the same table, which is freed with the last of them. Threads can share it.
class TENRILL_API LookupTable {
 public:
  /// An empty table. `missing` is the value of any key that it lacks, and sets the dtype and shape
  /// of all values. Throws for a pair of dtypes that TensorFlow has no table for.
  LookupTable(DType key_dtype, const Value& missing);
  /// A table with these entries. A C++ number as `missing` takes the dtype and shape of a value.
  LookupTable(const Tensor& keys, const Tensor& values, const Value& missing);

  /// The value of each key, in the shape of `keys`. It has no gradient.
  [[nodiscard]] Tensor lookup(const Tensor& keys) const;
  /// Adds entries, or replaces their values. Where a key repeats, the last value wins.
  void insert(const Tensor& keys, const Tensor& values) const;
  /// Drops the entries of those keys that it has.
  void remove(const Tensor& keys) const;
  /// The number of entries, as an int64 scalar.
  [[nodiscard]] Tensor size() const;
  /// All keys and their values, in no particular order.
  [[nodiscard]] std::pair<Tensor, Tensor> entries() const;

  /// The resource tensor that the `raw::` ops on tables take.
  [[nodiscard]] const Tensor& handle() const noexcept { return handle_; }

 private:
  DType key_dtype_;
  Tensor missing_;
  Tensor handle_;
};

}  // namespace tenrill
