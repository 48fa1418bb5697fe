#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "capi/checkpoint.h"

namespace tenrill::io {

/// The entry in which Python's checkpoints describe their objects.
inline constexpr const char* object_graph_key = "_CHECKPOINTABLE_OBJECT_GRAPH";

/// In those, a variable's key is its path among the objects and then this.
inline constexpr std::string_view value_suffix = "/.ATTRIBUTES/VARIABLE_VALUE";

/// The prefix of the checkpoint that a user means by a prefix, one of its files, or its folder.
std::filesystem::path find_checkpoint(const std::filesystem::path& path);

/// The two halves of that: where the checkpoint would be, and the check that it is there.
std::filesystem::path checkpoint_prefix(const std::filesystem::path& path);
void require_checkpoint(const std::filesystem::path& prefix);

/// A checkpoint's prefix in a form that TensorFlow can open while this object lives.
class CheckpointPrefix {
 public:
  explicit CheckpointPrefix(const std::filesystem::path& prefix);
  CheckpointPrefix(const CheckpointPrefix&) = delete;
  CheckpointPrefix& operator=(const CheckpointPrefix&) = delete;
  ~CheckpointPrefix();

  [[nodiscard]] const std::string& string() const { return prefix_; }

 private:
  std::string prefix_;
  int folder_ = -1;
};

/// A variable in a checkpoint, with the name that it had in Python.
struct StoredVariable : capi::CheckpointEntry {
  std::string name;
};

/// The variables of a checkpoint, each once, without TensorFlow's bookkeeping.
std::vector<StoredVariable> list_variables(const capi::CheckpointReader& reader);

/// As above, of the one at `prefix`.
std::vector<StoredVariable> list_variables(const std::string& prefix);

}  // namespace tenrill::io
