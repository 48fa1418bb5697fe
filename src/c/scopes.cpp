#include "c/scopes.h"

#include <atomic>

#include "c/values.h"

namespace tenrill::c {
namespace {

struct OpenScopes {
  ~OpenScopes() { end_from(0); }

  void end_from(std::size_t first) {
    while (stack.size() > first) stack.pop_back();
  }

  std::vector<std::pair<tenrill_scope, std::shared_ptr<void>>> stack;
  std::size_t floor = 0;  // how many belong to the callers of the running callback
};

OpenScopes& open_scopes() {
  thread_local OpenScopes scopes;
  return scopes;
}

std::atomic<tenrill_scope> last_scope = 0;

template <class Scope>
tenrill_scope enter(const auto& argument) {
  return open_scopes().stack.emplace_back(++last_scope, std::make_shared<Scope>(argument)).first;
}

}  // namespace

CallbackScopes::CallbackScopes()
    : outer_floor_(std::exchange(open_scopes().floor, open_scopes().stack.size())) {}

CallbackScopes::~CallbackScopes() {
  open_scopes().end_from(std::exchange(open_scopes().floor, outer_floor_));
}

extern "C" {

tenrill_error* tenrill_scope_device(const char* device, tenrill_scope* scope) {
  return give(__func__, scope, [&] { return enter<DeviceScope>(need_text(device, "device")); });
}

tenrill_error* tenrill_scope_graph(tenrill_graph* graph, tenrill_scope* scope) {
  return give(__func__, scope, [&] { return enter<GraphScope>(*get(graph)); });
}

tenrill_error* tenrill_scope_name(const char* name, tenrill_scope* scope) {
  return give(__func__, scope, [&] { return enter<NameScope>(need_text(name, "name")); });
}

tenrill_error* tenrill_scope_after(tenrill_values operations, tenrill_scope* scope) {
  return give(__func__, scope,
              [&] { return enter<ControlDependencies>(each<Operation>(operations)); });
}

tenrill_error* tenrill_scope_end(tenrill_scope scope) {
  return guard(__func__, [&] {
    auto& [stack, floor] = open_scopes();
    if (stack.size() == floor || stack.back().first != scope) {
      fail(ErrorCode::failed_precondition,
           "the scope is not the innermost that is open on this thread");
    }
    stack.pop_back();
  });
}

}  // extern "C"
}  // namespace tenrill::c
