#pragma once

#include <tenrill/c.h>

#include <memory>
#include <utility>

// A handle is a number that is never used again, and not an address. So one that is stale or of
// another type is found out, and a call keeps its objects even if another thread releases them.
namespace tenrill::c {

/// What a type of handle refers to: a specialisation has `Object` and `name`.
template <class Handle>
struct Kind;

/// Says what a type of handle refers to.
#define TENRILL_HANDLE(Handle, Held)              \
  template <>                                     \
  struct Kind<Handle> {                           \
    using Object = Held;                          \
    static constexpr const char name[] = #Handle; \
  }

template <class Handle>
using ObjectOf = typename Kind<Handle>::Object;

/// An object of any kind.
struct Held {
  const char* kind = nullptr;  ///< The very `name` of its Kind.
  std::shared_ptr<void> object;

  template <class Handle>
  [[nodiscard]] ObjectOf<Handle>* as() const {
    return kind == Kind<Handle>::name ? static_cast<ObjectOf<Handle>*>(object.get()) : nullptr;
  }
};

template <class Handle, class... Arguments>
Held hold(Arguments&&... arguments) {
  return {Kind<Handle>::name,
          std::make_shared<ObjectOf<Handle>>(std::forward<Arguments>(arguments)...)};
}

/// A new handle.
void* open_handle(Held held);
/// Has no kind if there is no such handle.
Held find_handle(const void* handle) noexcept;
/// False if there is no such handle.
bool close_handle(const void* handle) noexcept;
std::size_t open_handles() noexcept;

/// Throws, and says what the handle is instead.
[[noreturn]] void refuse_handle(const void* handle, const char* expected);

/// A handle of a new object.
template <class Handle, class... Arguments>
Handle* make(Arguments&&... arguments) {
  return static_cast<Handle*>(open_handle(hold<Handle>(std::forward<Arguments>(arguments)...)));
}

/// What a handle refers to. Throws if it is not of that type.
template <class Handle>
std::shared_ptr<ObjectOf<Handle>> get(Handle* handle) {
  Held held = find_handle(handle);
  if (held.kind != Kind<Handle>::name) refuse_handle(handle, Kind<Handle>::name);
  return std::static_pointer_cast<ObjectOf<Handle>>(std::move(held.object));
}

struct CloseHandle {
  void operator()(const void* handle) const noexcept { close_handle(handle); }
};

/// A handle that is not the caller's, or not yet.
template <class Handle>
using Own = std::unique_ptr<Handle, CloseHandle>;

}  // namespace tenrill::c
