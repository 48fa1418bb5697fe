// Reading a checkpoint, whoever wrote it.

#include <tenrill/io/checkpoint.h>

#include <utility>

#include "base/fail.h"
#include "core/tensor_state.h"
#include "io/checkpoint.h"
#include "io/checkpoint_folder.h"
#include "io/checkpoint_index.h"
#include "io/file_call.h"

namespace tenrill {
namespace {

namespace fs = std::filesystem;

template <class Read>
auto read_bundle(const fs::path& prefix, const Read& read) {
  // Before TensorFlow 0.12 a checkpoint was one file, in the same kind of table.
  const fs::path index = prefix.string() + io::index_suffix;
  const bool is_one_file = !fs::exists(index);
  try {
    io::verify_checkpoint_index(is_one_file ? prefix : index);
  } catch (const Error& error) {
    if (!is_one_file || error.code() != ErrorCode::data_loss) throw;
    fail(ErrorCode::data_loss,
         "it is a file but no checkpoint, or a damaged one. Give a "
         "checkpoint's folder, or its prefix, such as \"run/ckpt-3\".");
  }
  const io::CheckpointPrefix usable(prefix);
  return read(capi::CheckpointReader(usable.string()));
}

// A writer can remove the latest checkpoint under a reader, but only once there is a newer one.
template <class Read>
auto read_latest_bundle(const fs::path& path, const Read& read) {
  if (path.empty()) fail("the path is empty");
  fs::path prefix = io::checkpoint_prefix(path);
  while (true) {
    try {
      io::require_checkpoint(prefix);
      return read_bundle(prefix, read);
    } catch (const Error&) {
      const fs::path tried = std::exchange(prefix, io::checkpoint_prefix(path));
      if (prefix == tried) throw;
    }
  }
}

Tensor read_stored_tensor(const capi::CheckpointReader& reader, const std::string& name) try {
  return TensorAccess::make(reader.read(name));
} catch (const Error& error) {
  // The index lists it, so a missing or short file is damage and not the absence of a checkpoint.
  const ErrorCode code = error.code();
  if (code == ErrorCode::data_loss || code == ErrorCode::out_of_range ||
      code == ErrorCode::not_found) {
    fail(ErrorCode::data_loss, "the checkpoint is damaged at tensor \"{}\": {}", name,
         error.what());
  }
  fail(code, "tensor \"{}\": {}", name, error.what());
}

using NamedVariables = std::vector<std::pair<std::string, Variable>>;

std::vector<Tensor> values_for(const capi::CheckpointReader& reader, const NamedVariables& wanted) {
  const std::vector<io::StoredVariable> stored = io::list_variables(reader);
  std::multimap<std::string, const io::StoredVariable*> by_key;
  std::multimap<std::string, const io::StoredVariable*> by_name;
  for (const io::StoredVariable& each : stored) {
    by_key.emplace(each.key, &each);
    if (const std::size_t end = each.key.find(io::value_suffix); end != std::string::npos)
      by_key.emplace(each.key.substr(0, end), &each);
    by_name.emplace(each.name, &each);
  }
  std::vector<Tensor> values;
  for (const auto& [name, variable] : wanted) {
    const auto& index = by_key.contains(name) ? by_key : by_name;
    if (!index.contains(name))
      fail(ErrorCode::not_found, "it has no \"{}\". It has: {}.", name, quoted_list(by_name));
    if (index.count(name) > 1) fail("several variables had the name \"{}\". Give a key.", name);
    const io::StoredVariable& found = *index.find(name)->second;
    if (found.dtype != variable.dtype() || !variable.shape().is_compatible_with(found.shape)) {
      fail("\"{}\" is {}; expected {}", name, describe(found.dtype, found.shape),
           describe(variable.dtype(), variable.shape()));
    }
    values.push_back(read_stored_tensor(reader, found.key));
  }
  return values;
}

void restore_named(const fs::path& path, const NamedVariables& variables) {
  const std::vector<Tensor> values = io::file_call("restore_by_name", path, [&] {
    return read_latest_bundle(path,
                              [&](const auto& reader) { return values_for(reader, variables); });
  });
  for (std::size_t i = 0; i < values.size(); ++i) variables[i].second.assign(values[i]);
}

}  // namespace

void restore_by_name(const fs::path& path, const std::map<std::string, Variable>& variables) {
  restore_named(path, {variables.begin(), variables.end()});
}

void restore_by_name(const fs::path& path, const std::vector<Variable>& variables) {
  NamedVariables named;
  named.reserve(variables.size());
  for (const Variable& variable : variables) named.emplace_back(variable.name(), variable);
  restore_named(path, named);
}

TensorMap load_checkpoint(const fs::path& path) {
  return io::file_call("load_checkpoint", path, [&] {
    return read_latest_bundle(path, [](const capi::CheckpointReader& reader) {
      TensorMap tensors;
      for (const capi::CheckpointEntry& entry : reader.entries()) {
        tensors.emplace(entry.key, read_stored_tensor(reader, entry.key));
      }
      return tensors;
    });
  });
}

std::vector<CheckpointEntry> list_checkpoint(const fs::path& path) {
  return io::file_call("list_checkpoint", path, [&] {
    return read_latest_bundle(path, [](const capi::CheckpointReader& reader) {
      std::vector<CheckpointEntry> entries;
      for (const capi::CheckpointEntry& entry : reader.entries()) {
        entries.push_back({entry.key, entry.dtype, entry.shape});
      }
      return entries;
    });
  });
}

}  // namespace tenrill
