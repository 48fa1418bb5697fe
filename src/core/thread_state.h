#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "capi/eager.h"

namespace tenrill {

struct Op;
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
  Workspace* workspace = nullptr;
};

/// This thread's state, which can be used until the thread ends, in destructors too.
ThreadState& thread_state() noexcept;

/// While it lives, ops run on the CPU, whatever scopes the caller has open. For tenrill's own use
/// of ops, as in reading a file.
class EagerScope {
 public:
  EagerScope();
  EagerScope(const EagerScope&) = delete;
  EagerScope& operator=(const EagerScope&) = delete;
  ~EagerScope();

 private:
  std::string cpu_ = "/device:CPU:0";
  Tracer* tracer_;
  const std::string* device_;
};

/// This thread's workspace.
Workspace& workspace();

}  // namespace tenrill
