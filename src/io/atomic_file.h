#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "io/descriptor.h"

namespace tenrill::io {

/// A file that appears whole or not at all. It is written beside its target and renamed over it by
/// `commit`; without that call, nothing is left behind.
///
/// A symbolic link is followed, and a replaced file keeps its permissions. A device or a pipe is
/// never replaced: the bytes wait in memory, and `commit` writes them to it.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Writes at `position()`, and moves past what it wrote.
  void write(std::span<const std::byte> bytes);
  void seek(std::uint64_t position);
  [[nodiscard]] std::uint64_t position() const noexcept { return position_; }
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

  /// Flushes the bytes to the disk and puts them in the target's place.
  void commit();

 private:
  void create_temporary(mode_t permissions);
  void copy_into_target() const;

  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty when there is nothing to rename or remove
  Descriptor file_;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
};

/// Writes a whole file in that way.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tenrill::io
