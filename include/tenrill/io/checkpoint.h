#pragma once

/// @file
/// Checkpoints: named tensors on disk, in TensorFlow's format.

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/base/shape.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/state/variable.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tenrill {

/// One tensor of a checkpoint, without its values.
struct CheckpointEntry {
  /// Its name in what `load_checkpoint` gives.
  std::string name;
  /// The type of its elements.
  DType dtype{};
  /// The sizes of its dimensions.
  Shape shape;
};

/// Writes one tensor or more as the checkpoint in the folder `path`, which must be new, empty or an
/// earlier checkpoint of tenrill's. If it fails or the process is killed, the earlier or the new
/// checkpoint is there whole. Python reads it with `tf.train.load_checkpoint(path)`.
TENRILL_API void save_checkpoint(const std::filesystem::path& path, const TensorMap& tensors);

/// Reads every tensor of a checkpoint that tenrill or Python wrote. `path` is its folder, a folder
/// of checkpoints, of which it reads the latest, or a TensorFlow prefix such as "run/ckpt-3".
/// Throws `not_found` if there is none, and `data_loss` if it is damaged.
[[nodiscard]] TENRILL_API TensorMap load_checkpoint(const std::filesystem::path& path);

/// What `load_checkpoint` would give, sorted by name, without reading the values.
[[nodiscard]] TENRILL_API std::vector<CheckpointEntry> list_checkpoint(
    const std::filesystem::path& path);

/// Gives each variable the tensor that a checkpoint has under a name: a key, with or without
/// Python's "/.ATTRIBUTES/VARIABLE_VALUE", or else the name of one variable in Python. If one is
/// missing or does not fit, none changes.
TENRILL_API void restore_by_name(const std::filesystem::path& path,
                                 const std::map<std::string, Variable>& variables);

/// As above, by the variables' own names.
TENRILL_API void restore_by_name(const std::filesystem::path& path,
                                 const std::vector<Variable>& variables);

/// Options of `CheckpointManager`.
struct CheckpointManagerOptions {
  /// How many of the newest checkpoints each save leaves: at least 1, or `std::nullopt` for all.
  std::optional<int> max_to_keep = 5;
};

/// Keeps a run's newest checkpoints in one folder. All its state is in that folder, so a manager in
/// a later process goes on where this one stopped. Threads and processes can share a folder.
class TENRILL_API CheckpointManager {
 public:
  /// Clears away what a killed process left in the folder, which need not exist before the first
  /// save. Throws if it holds a file "checkpoint" that no CheckpointManager wrote.
  explicit CheckpointManager(const std::filesystem::path& folder,
                             const CheckpointManagerOptions& options = {});

  /// Writes the next checkpoint, removes those beyond `max_to_keep`, and returns the new one's
  /// path. If it fails or the process is killed, the previous or the new one is the latest, whole.
  std::filesystem::path save(const TensorMap& tensors);

  /// The newest checkpoint's path, for `load_checkpoint`; nothing if there is none.
  [[nodiscard]] std::optional<std::filesystem::path> latest() const;

  /// The paths of all its checkpoints, oldest first.
  [[nodiscard]] std::vector<std::filesystem::path> all() const;

  /// Removes all its checkpoints. The folder stays, with any other files in it.
  void clear();

 private:
  std::filesystem::path folder_;
  CheckpointManagerOptions options_;
};

}  // namespace tenrill
