#include <tenrill/core/literal.h>
#include <tenrill/io/files.h>

#include "core/thread_state.h"
#include "io/atomic_file.h"
#include "io/file_call.h"
#include "ops/common.h"

namespace tenrill {

namespace {

void require_text(const Tensor& x, std::string_view role) {
  ops::require(x.dtype() == DType::string && x.shape().is_compatible_with({}), x,
               fmt::format("a scalar string as the {}", role));
}

bool writes_here_and_now(const Tensor& path) {
  const ThreadState& state = thread_state();
  return state.tracer == nullptr && state.device == nullptr &&
         path.item<std::string>().find("://") == std::string::npos;
}

}  // namespace

Tensor read_file(const std::filesystem::path& path) { return read_file(tensor(path.string())); }

Tensor read_file(const Tensor& path) {
  return with_context("read_file", [&] {
    require_text(path, "path");
    // A session would read a constant path once, and keep the bytes. `Print`, silenced, is an
    // identity that it cannot fold.
    return ops::run("ReadFile", {ops::run("Print", {path, std::vector{path}}, {{"first_n", 0}})});
  });
}

std::optional<Operation> write_file(const std::filesystem::path& path, const Tensor& contents) {
  return write_file(tensor(path.string()), contents);
}

std::optional<Operation> write_file(const Tensor& path, const Tensor& contents) {
  const bool is_atomic = with_context("write_file", [&] {
    require_text(path, "path");
    require_text(contents, "contents");
    if (writes_here_and_now(path)) return true;
    dispatch("WriteFile", {path, contents});
    return false;
  });
  if (!is_atomic) return last_operation();
  const std::filesystem::path file = path.item<std::string>();
  io::file_call("write_file", file, [&] {
    if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path());
    io::write_file(file, contents.strings()[0]);
  });
  return std::nullopt;
}

}  // namespace tenrill
