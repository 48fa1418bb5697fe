#include <tenrill/core/literal.h>
#include <tenrill/ops/files.h>

#include "ops/common.h"

namespace tenrill {

using namespace ops;

namespace {

void require_text(const Tensor& x, std::string_view role) {
  require(x.dtype() == DType::string && x.shape().is_compatible_with({}), x,
          fmt::format("a scalar string as the {}", role));
}

}  // namespace

Tensor read_file(const std::filesystem::path& path) { return read_file(tensor(path.string())); }

Tensor read_file(const Tensor& path) {
  return with_context("read_file", [&] {
    require_text(path, "path");
    // A session would read a constant path once, and keep the bytes. `Print`, silenced, is an
    // identity that it cannot fold.
    return run("ReadFile", {run("Print", {path, std::vector{path}}, {{"first_n", 0}})});
  });
}

std::optional<Operation> write_file(const std::filesystem::path& path, const Tensor& contents) {
  return write_file(tensor(path.string()), contents);
}

std::optional<Operation> write_file(const Tensor& path, const Tensor& contents) {
  return with_context("write_file", [&] {
    require_text(path, "path");
    require_text(contents, "contents");
    dispatch("WriteFile", {path, contents});
    return last_operation();
  });
}

}  // namespace tenrill
