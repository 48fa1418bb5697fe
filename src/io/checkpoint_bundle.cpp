#include "io/checkpoint_bundle.h"

#include <tenrill/core/device.h>
#include <tenrill/core/dispatch.h>
#include <tenrill/core/eager_scope.h>
#include <tenrill/core/literal.h>

#include "base/fail.h"
#include "core/print_text.h"
#include "io/atomic_file.h"
#include "io/checkpoint.h"
#include "io/checkpoint_folder.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

void run_save_op(const fs::path& prefix, const TensorMap& tensors) try {
  std::vector<std::string_view> names;
  std::vector<Tensor> values;
  for (const auto& [name, value] : tensors) {
    names.push_back(name);
    values.push_back(value);
  }
  const std::vector<std::string_view> no_slices(names.size());
  const EagerScope eager;
  const DeviceScope cpu("cpu");
  dispatch("SaveV2", {tensor(prefix.string()), Tensor::copy(names, {names.size()}),
                      Tensor::copy(no_slices, {names.size()}), std::move(values)});
} catch (const Error& error) {
  // TensorFlow's code for a file that would pass its size limit, which is also a lack of room.
  const bool is_too_large = error.code() == ErrorCode::out_of_range;
  fail(is_too_large ? ErrorCode::resource_exhausted : error.code(), "cannot write the tensors: {}",
       error.what());
}

// TensorFlow writes any variant without complaint, and can read only some kinds back.
void require_readable_variants(const fs::path& prefix, const TensorMap& tensors) {
  for (const auto& entry : tensors) {
    if (entry.second.dtype() != DType::variant) continue;
    try {
      static_cast<void>(
          capi::CheckpointReader(CheckpointPrefix(prefix).string()).read(entry.first));
    } catch (const Error& error) {
      fail("tensor \"{}\" is a variant that could not be loaded again: {}", entry.first,
           error.what());
    }
  }
}

}  // namespace

void require_savable(const TensorMap& tensors) {
  if (tensors.empty()) fail("there are no tensors; a checkpoint holds at least one");
  for (const auto& [name, value] : tensors) {
    if (name.empty() || name.find('\0') != std::string::npos || !printing::is_utf8(name)) {
      fail("a tensor is named {}; a name must be UTF-8, not empty, and have no NUL",
           printing::quote(name));
    }
    if (!value.defined()) fail("tensor \"{}\" is undefined", name);
    if (value.is_symbolic()) {
      fail("tensor \"{}\" is symbolic and has no values; save outside the trace", name);
    }
    if (value.dtype() == DType::resource) {
      fail("tensor \"{}\" is a resource handle; save the value that it refers to", name);
    }
  }
}

void draft_checkpoint(const fs::path& folder, const std::string& stem, const TensorMap& tensors) {
  fs::create_directory(folder);
  run_save_op(folder / stem, tensors);
  require_readable_variants(folder / stem, tensors);
  write_file(folder / state_file, state_text(StateAuthor::one_checkpoint, {stem}));
}

}  // namespace tenrill::io
