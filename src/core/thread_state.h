#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "capi/eager.h"

namespace tenrill {

struct Op;
class Recorder;
class Replica;
class Tracer;

/// What a thread keeps between ops to make them cheap.
struct Workspace {
  std::unordered_map<std::string_view, const Op*> ops;
  /// Ops with all but their inputs set, by what they were set up from.
  std::unordered_map<std::string, capi::EagerOp> prepared;
  std::string key;  ///< Room to build a key of `prepared` in.
};

/// All of tenrill's state that belongs to a thread. The scopes set and restore its members.
struct ThreadState {
  Tracer* tracer = nullptr;             ///< Where ops go instead of running; null to run them.
  const std::string* device = nullptr;  ///< A canonical name; null or empty for any.
  const std::string* eager_device = nullptr;  ///< In a trace: that of the code around it.
  Recorder* recorder = nullptr;               ///< Owned; null until the first tape is opened.
  Replica* replica = nullptr;                 ///< Null outside a strategy's `run`.
  Workspace* workspace = nullptr;
};

/// This thread's state, which can be used until the thread ends, in destructors too.
ThreadState& thread_state() noexcept;

namespace detail {

/// While it lives, ops go to this tracer, device and replica, and the tapes that were open see none
/// of them.
class ModeScope {
 public:
  ModeScope(Tracer* tracer, const std::string* device, Replica* replica = thread_state().replica);
  ModeScope(const ModeScope&) = delete;
  ModeScope& operator=(const ModeScope&) = delete;
  ~ModeScope();

 private:
  Tracer* tracer_;
  const std::string* device_;
  const std::string* eager_device_;
  Recorder* recorder_;
  Replica* replica_;
};

}  // namespace detail

using detail::ModeScope;

/// While it lives, ops run on the CPU, whatever scopes the caller has open. For tenrill's own use
/// of ops, as in reading a file.
class HostScope {
  std::string cpu_ = "/device:CPU:0";
  ModeScope mode_{nullptr, &cpu_, nullptr};
};

/// While it lives, ops run or are traced as before, but no tape that is open sees them.
class Unrecorded {
  ModeScope mode_{thread_state().tracer, thread_state().device};
};

/// That of this thread's replica, or 0. It belongs in the key of whatever keeps traces.
std::uint64_t replica_serial();

/// This thread's workspace.
Workspace& workspace();

}  // namespace tenrill
