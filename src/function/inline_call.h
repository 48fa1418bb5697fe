#pragma once

#include <tenrill/function/jit.h>
#include <tenrill/graph/function.h>

#include "graph/session_state.h"

namespace tenrill {

/// A function whose ops all run on the caller's thread. The eager runtime hands each call to one
/// pool of threads and its ops' loops to another, which takes longer than a small function does.
///
/// It has a session of its own, in which it works on the eager variables.
class InlineCall {
 public:
  /// Whether a function of such arguments, and then these captures, can run so and would gain. It
  /// goes by shapes and not by timing, so that every run of a program rounds alike.
  static bool suits(const Function& function, const std::vector<TensorSpec>& arguments,
                    std::span<const Tensor> captures);

  /// For what `suits` accepts.
  InlineCall(const Function& function, const std::vector<TensorSpec>& arguments,
             const std::vector<Tensor>& captures);

  std::vector<Tensor> operator()(std::span<const Tensor> arguments) const;

 private:
  Tensor captures_;
  std::vector<FeedPoint> inputs_;
  std::vector<capi::Output> outputs_;
  capi::Operation call_ = nullptr;
  std::unique_ptr<const SessionState> session_;
};

}  // namespace tenrill
