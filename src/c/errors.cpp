#include "c/errors.h"

#include <new>

namespace tenrill::c {
namespace {

// The one error that takes no memory.
tenrill_error* out_of_memory() {
  static char place;
  return reinterpret_cast<tenrill_error*>(&place);
}

constexpr const char* no_error = "the error was released, or never was one";

}  // namespace

tenrill_error* current_error(const char* function) noexcept try {
  const auto named = [&](ErrorCode code, const char* message) {
    return make<tenrill_error>(code, fmt::format("{}: {}", function, message));
  };
  try {
    throw;
  } catch (const Error& error) {
    return named(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::exception& error) {
    return named(ErrorCode::unknown, error.what());
  } catch (...) {
    return named(ErrorCode::unknown, "a callback threw an exception");
  }
} catch (...) {
  return out_of_memory();
}

void rethrow(tenrill_error* error) {
  if (error == nullptr) return;
  if (error == out_of_memory()) throw std::bad_alloc();
  const auto held = with_context("what the callback returned", [&] { return get(error); });
  close_handle(error);
  throw Error(*held);
}

extern "C" {

tenrill_error* tenrill_release(void* handle) {
  if (handle == nullptr || close_handle(handle) || handle == out_of_memory()) return nullptr;
  return guard(__func__, [&] { refuse_handle(handle, "handle"); });
}

tenrill_error* tenrill_retain(void* handle, void** second) {
  return give(__func__, second, [&] {
    Held held = find_handle(handle);
    if (held.kind == nullptr) refuse_handle(handle, "handle");
    return open_handle(std::move(held));
  });
}

size_t tenrill_handle_count() { return open_handles(); }

tenrill_error* tenrill_error_new(tenrill_code code, const char* message) {
  tenrill_error* made = nullptr;
  tenrill_error* failure = give(__func__, &made, [&] {
    if (code <= TENRILL_OK || code > TENRILL_UNAUTHENTICATED) fail("{} is no error's code", code);
    return Error(static_cast<ErrorCode>(code), std::string(need_text(message, "message")));
  });
  return made != nullptr ? made : failure;
}

tenrill_code tenrill_error_code(tenrill_error* error) {
  if (error == nullptr) return TENRILL_OK;
  if (error == out_of_memory()) return TENRILL_RESOURCE_EXHAUSTED;
  const Held held = find_handle(error);
  const Error* found = held.as<tenrill_error>();
  return static_cast<tenrill_code>(found != nullptr ? found->code() : ErrorCode::invalid_argument);
}

const char* tenrill_error_message(tenrill_error* error) {
  if (error == nullptr) return "";
  if (error == out_of_memory()) return "out of memory";
  const Held held = find_handle(error);
  const Error* found = held.as<tenrill_error>();
  return found != nullptr ? found->what() : no_error;
}

}  // extern "C"
}  // namespace tenrill::c
