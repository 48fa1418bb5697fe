#pragma once

#include <fmt/format.h>
#include <tenrill/base/dtype.h>
#include <tenrill/base/error.h>
#include <tenrill/base/shape.h>

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace tenrill {

/// Throws an Error with a formatted message.
template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

/// Throws an Error for the commonest cause: a wrong argument.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorCode::invalid_argument, format, std::forward<Args>(args)...);
}

/// In a handler: throws its exception again, an Error with "context: " in front of its message. The
/// input decides how much is allocated, so running out of memory becomes an Error too.
[[noreturn]] inline void rethrow_in(std::string_view context) {
  try {
    throw;
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", context, error.what());
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::resource_exhausted, "{}: out of memory", context);
  } catch (const std::length_error&) {
    fail(ErrorCode::resource_exhausted, "{}: it needs more memory than can be addressed", context);
  }
}

/// Runs `work`, with `rethrow_in` for its failures. `context` is text, or a function that makes the
/// text only when it is needed.
template <class Context, class Work>
decltype(auto) with_context(const Context& context, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const std::exception&) {
    if constexpr (std::is_invocable_v<Context>) {
      rethrow_in(context());
    } else {
      rethrow_in(context);
    }
  }
}

/// A dtype and shape as messages show them: `float32[?,28,28]`.
inline std::string describe(DType dtype, const Shape& shape) {
  return std::string(to_string(dtype)) + to_string(shape);
}

/// Names as messages list them: `"a", "b"`, or `none`. A long list is cut short.
template <class Range, class NameOf>
std::string quoted_list(const Range& items, NameOf name_of) {
  constexpr std::size_t most = 40;
  std::string list;
  std::size_t count = 0;
  for (const auto& item : items) {
    if (++count <= most) list += fmt::format("{}\"{}\"", count > 1 ? ", " : "", name_of(item));
  }
  if (count > most) list += fmt::format(" and {} more", count - most);
  return count == 0 ? "none" : list;
}

/// As above, for a range of names or a map keyed by name.
template <class Range>
std::string quoted_list(const Range& items) {
  return quoted_list(items, [](const auto& item) -> std::string_view {
    if constexpr (requires { item.first; }) {
      return item.first;
    } else {
      return item;
    }
  });
}

}  // namespace tenrill
