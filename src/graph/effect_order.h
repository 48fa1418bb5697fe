#pragma once

#include <vector>

#include "capi/operation.h"
#include "core/op.h"

namespace tenrill {

/// Makes a graph's stateful ops run in the order in which they were added. Reads between two other
/// effects stay free to run side by side.
class EffectOrder {
 public:
  /// Adds what a new node with this effect has to wait for.
  void add_waits(Effect effect, std::vector<capi::Operation>& control_inputs) const {
    if (effect == Effect::none) return;
    if (last_ != nullptr) control_inputs.push_back(last_);
    if (effect != Effect::reads)
      control_inputs.insert(control_inputs.end(), reads_.begin(), reads_.end());
  }

  void note(Effect effect, capi::Operation node) {
    if (effect == Effect::reads) {
      reads_.push_back(node);
    } else if (effect != Effect::none) {
      last_ = node;
      reads_.clear();
    }
  }

  /// The node that comes after every check and write; null if there is none.
  [[nodiscard]] capi::Operation last() const { return last_; }

  /// The reads that come after `last`.
  [[nodiscard]] const std::vector<capi::Operation>& last_reads() const { return reads_; }

 private:
  capi::Operation last_ = nullptr;
  std::vector<capi::Operation> reads_;
};

}  // namespace tenrill
