#pragma once

#include <filesystem>
#include <vector>

namespace writers {

/// One of the functions that replace a file or a folder.
struct Writer {
  const char* name;
  const char* file;
  /// Writes about 256 kB that differ for each version.
  void (*write)(const std::filesystem::path& path, int version);
  /// The version that is there. It throws unless all of it is.
  int (*read)(const std::filesystem::path& path);
};

const std::vector<Writer>& all();

}  // namespace writers
