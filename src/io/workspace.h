#pragma once

#include <filesystem>

#include "io/descriptor.h"

namespace tenrill::io {

/// A locked folder for drafts and for things to be deleted, removed with this object. Its path is
/// fixed, so writers take turns, and the next one clears away what a killed one left.
class Workspace {
 public:
  enum class IfBusy { wait, give_up };

  explicit Workspace(std::filesystem::path path, IfBusy if_busy = IfBusy::wait);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// False if it gave up.
  [[nodiscard]] bool is_held() const noexcept { return static_cast<bool>(lock_); }
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

/// Flushes a file or a folder of files to the disk, renames it, and flushes the new name.
void publish_draft(const std::filesystem::path& draft, const std::filesystem::path& target);

}  // namespace tenrill::io
