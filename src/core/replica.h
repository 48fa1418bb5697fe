#pragma once

#include <tenrill/core/tensor.h>

#include <cstdint>
#include <string>

#include "capi/eager.h"
#include "core/op.h"

namespace tenrill {

/// One of several copies of a program that run side by side, as the lower layers see it. The
/// distribute layer implements it. A trace serves all of a strategy's replicas.
class Replica {
 public:
  /// The handle that an eager op with this effect takes in place of a resource's.
  virtual Tensor own_handle(const Tensor& handle, Effect effect) = 0;
  /// Its number among all replicas, as an int64 scalar that a trace reads at each call.
  [[nodiscard]] virtual Tensor index() const = 0;

  std::string device;        ///< For the ops that name none.
  std::size_t slot = 0;      ///< Its number in this process.
  std::uint64_t serial = 0;  ///< Traces that were made under another number do not hold.
  const capi::Cancellation* cancellation = nullptr;  ///< It lasts as long as that number.

 protected:
  ~Replica() = default;
};

}  // namespace tenrill
