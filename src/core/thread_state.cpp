#include "core/thread_state.h"

#include <tenrill/core/eager_scope.h>

#include <utility>

#include "core/recorder.h"
#include "core/replica.h"

namespace tenrill {
namespace {

// Kept apart from the state, so that an op in a later destructor finds no workspace, and makes one,
// instead of finding a destroyed one.
struct FreeWorkspace {
  ~FreeWorkspace() {
    delete std::exchange(thread_state().recorder, nullptr);
    delete std::exchange(thread_state().workspace, nullptr);
  }
};

}  // namespace

ThreadState& thread_state() noexcept {
  constinit thread_local ThreadState state;
  return state;
}

detail::ModeScope::ModeScope(Tracer* tracer, const std::string* device, Replica* replica)
    : tracer_(std::exchange(thread_state().tracer, tracer)),
      device_(std::exchange(thread_state().device, device)),
      eager_device_(thread_state().eager_device),
      recorder_(std::exchange(thread_state().recorder, nullptr)),
      replica_(std::exchange(thread_state().replica, replica)) {
  if (tracer == nullptr || tracer_ == nullptr)
    thread_state().eager_device = tracer != nullptr ? device_ : nullptr;
}

detail::ModeScope::~ModeScope() {
  thread_state().tracer = tracer_;
  thread_state().device = device_;
  thread_state().eager_device = eager_device_;
  thread_state().replica = replica_;
  delete std::exchange(thread_state().recorder, recorder_);
}

EagerScope::EagerScope() {
  const ThreadState& state = thread_state();
  mode_ = std::make_unique<ModeScope>(
      nullptr, state.device != nullptr ? state.device : state.eager_device, nullptr);
}

EagerScope::~EagerScope() = default;

std::uint64_t replica_serial() {
  const Replica* replica = thread_state().replica;
  return replica != nullptr ? replica->serial : 0;
}

Workspace& workspace() {
  ThreadState& state = thread_state();
  if (state.workspace == nullptr) {
    thread_local const FreeWorkspace at_thread_exit;
    state.workspace = new Workspace;
  }
  return *state.workspace;
}

}  // namespace tenrill
