#pragma once

#include <filesystem>
#include <new>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::io {

/// Runs the body of a public function, and puts `call` in front of its errors. A file decides how
/// much is allocated, so running out of memory is an Error too, as is a `filesystem_error`.
template <class Work>
decltype(auto) file_call(std::string_view call, Work&& work) {
  try {
    return with_context(call, [&]() -> decltype(auto) {
      try {
        return std::forward<Work>(work)();
      } catch (const std::filesystem::filesystem_error& error) {
        fail_with_errno(error.code().value(), fmt::format("use \"{}\"", error.path1().string()));
      }
    });
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::resource_exhausted, "{}: out of memory", call);
  }
}

/// As above, for the call `function("path")`.
template <class Work>
decltype(auto) file_call(std::string_view function, const std::filesystem::path& path,
                         Work&& work) {
  return file_call(fmt::format("{}(\"{}\")", function, path.string()), std::forward<Work>(work));
}

}  // namespace tenrill::io
