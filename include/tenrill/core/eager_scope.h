#pragma once

#include <tenrill/base/export.h>

#include <memory>

namespace tenrill {

namespace detail {
class ModeScope;
}  // namespace detail

/// While it lives, this thread's ops run at once and no tape records them, even inside `jit` or a
/// GraphScope. It is Python's `tf.init_scope`: the way to make a Variable during a trace.
class TENRILL_API EagerScope {
 public:
  /// Keeps the device of an open DeviceScope.
  EagerScope();
  EagerScope(const EagerScope&) = delete;
  EagerScope& operator=(const EagerScope&) = delete;
  /// Goes back to tracing and recording.
  ~EagerScope();

 private:
  std::unique_ptr<detail::ModeScope> mode_;
};

}  // namespace tenrill
