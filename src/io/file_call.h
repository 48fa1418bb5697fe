#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::io {

/// Runs the body of a public function, and puts `call` in front of its errors. A `filesystem_error`
/// becomes an Error too.
template <class Work>
decltype(auto) file_call(std::string_view call, Work&& work) {
  return with_context(call, [&]() -> decltype(auto) {
    try {
      return std::forward<Work>(work)();
    } catch (const std::filesystem::filesystem_error& error) {
      fail_with_errno(error.code().value(), fmt::format("use \"{}\"", error.path1().string()));
    }
  });
}

/// As above, for the call `function("path")`.
template <class Work>
decltype(auto) file_call(std::string_view function, const std::filesystem::path& path,
                         Work&& work) {
  return file_call(fmt::format("{}(\"{}\")", function, path.string()), std::forward<Work>(work));
}

}  // namespace tenrill::io
