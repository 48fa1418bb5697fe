#pragma once

#include <filesystem>

namespace tenrill::io {

/// A folder that appears whole or not at all. It is filled beside its target and takes the target's
/// place at `commit`; without that call, nothing is left behind. Throws `filesystem_error`.
class AtomicFolder {
 public:
  explicit AtomicFolder(const std::filesystem::path& target);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();

  /// Where to put the files meanwhile.
  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }

  /// What it will replace, with links and ".." resolved.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }

  /// Flushes the files to the disk, and replaces whatever folder is at the target.
  void commit() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

}  // namespace tenrill::io
