#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/atomic_file.h"

namespace tenrill::io {

/// An AtomicFile that is written from start to end through a small buffer, and gzipped if asked.
class OutputStream {
 public:
  OutputStream(const std::filesystem::path& path, bool gzip);
  OutputStream(const OutputStream&) = delete;
  OutputStream& operator=(const OutputStream&) = delete;
  ~OutputStream();

  void write(std::string_view bytes);
  /// Puts the file in its place.
  void commit();

 private:
  struct Deflater;

  void drain(bool is_last);

  AtomicFile file_;
  std::unique_ptr<Deflater> deflater_;
  std::string buffer_;
};

}  // namespace tenrill::io
