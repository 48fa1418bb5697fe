#pragma once

#include <tenrill/core/tensor.h>

#include <functional>
#include <thread>

#include "distribute/asking.h"

namespace tenrill::distribute {

/// Times the waits in collectives, also those inside traced functions. The ops' own timeout is not
/// used: it keeps a thread asleep for each call, and cannot say whom it waited for.
class Watchdog {
 public:
  /// Calls `on_look` many times in each `timeout`, with how long no collective has begun or ended
  /// while one is under way.
  Watchdog(Duration timeout, std::function<void(Duration waited)> on_look);

  /// The ops that come before a collective of `input`, and after it.
  void enter(const Tensor& input) const;
  void leave() const;
  /// Forgets the collectives that were cancelled.
  void reset() const;

 private:
  void watch(const std::stop_token& stop, Duration pause) const;

  Tensor counts_;  // a resource of int64[2] that all replicas share: begun, ended
  Tensor entering_;
  Tensor leaving_;
  std::function<void(Duration)> on_look_;
  std::jthread thread_;
};

}  // namespace tenrill::distribute
