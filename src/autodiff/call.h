#pragma once

#include <tenrill/autodiff/rule.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/op.h"

namespace tenrill {

/// What is kept of a call to differentiate it.
struct detail::Call {
  const Op* op = nullptr;  ///< Null where it has a rule of its own.
  Attributes attributes = {};
  std::vector<Tensor> inputs = {};
  std::vector<Tensor> outputs = {};
  GradientRule rule = {};      ///< In place of the op's.
  std::string_view name = {};  ///< For messages, where there is no op.
};

using detail::Call;
using SharedCall = std::shared_ptr<const Call>;

struct detail::RecordedOpAccess {
  static RecordedOp make(const Call& call, std::span<Gradient> grads, std::span<const char> needs) {
    return {call, grads, needs};
  }
  static const Call& call(const RecordedOp& op) { return op.call_; }
};

using detail::RecordedOpAccess;

/// The tensors of the operands, in order.
std::vector<Tensor> flattened(std::span<const Operand> operands);

/// A call whose gradient is an error with `reason` as its message.
SharedCall opaque_call(std::string reason, std::span<const Tensor> inputs,
                       std::span<const Tensor> outputs);

}  // namespace tenrill
