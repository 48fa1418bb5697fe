#pragma once

#include <string_view>
#include <type_traits>

#include "base/fail.h"
#include "c/handles.h"

// How results and failures leave a function of the ABI.
namespace tenrill::c {

TENRILL_HANDLE(tenrill_error, Error);

/// The exception that is being handled, as an error of that function.
tenrill_error* current_error(const char* function) noexcept;

/// Throws what a callback returned, if anything, and releases it.
void rethrow(tenrill_error* error);

/// The body of a function.
template <class Work>
tenrill_error* guard(const char* function, const Work& work) noexcept {
  try {
    work();
    return nullptr;
  } catch (...) {
    return current_error(function);
  }
}

/// What a pointer that must be given points to.
template <class T>
T& need(T* pointer, const char* name) {
  if (pointer == nullptr) fail("`{}` is null", name);
  return *pointer;
}

inline std::string_view need_text(const char* text, const char* name) { return &need(text, name); }

/// The body of a function with one result. That of a handle is made of what `work` gives.
template <class Result, class Work>
tenrill_error* give(const char* function, Result* result, const Work& work) noexcept {
  if (result != nullptr) *result = {};
  return guard(function, [&] {
    if (result == nullptr) fail("the pointer for the result is null");
    using Handle = std::remove_pointer_t<Result>;
    if constexpr (std::is_convertible_v<decltype(work()), Result>) {
      *result = work();
    } else {
      *result = make<Handle>(work());
    }
  });
}

}  // namespace tenrill::c
