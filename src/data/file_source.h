#pragma once

#include <tenrill/data/paths.h>

#include "data/reader.h"

// Sources that read files, a chunk of rows at a time.
namespace tenrill::data {

/// An open file. It gathers rows until they are taken.
class FileRows {
 public:
  FileRows() = default;
  FileRows(const FileRows&) = delete;
  FileRows& operator=(const FileRows&) = delete;
  virtual ~FileRows() = default;

  /// Gathers one more row and gives about how many bytes it takes, or nothing at the end.
  virtual std::optional<std::size_t> gather() = 0;
  /// The `count` rows that `gather` has given since the last call, stacked.
  virtual Item take(std::size_t count) = 0;
};

/// Rows that are one string each, which `read` puts in its argument until it gives false.
std::unique_ptr<FileRows> string_rows(std::function<bool(std::string&)> read);

/// Throws unless there are files, and each can be read again for every pass.
void require_files(const char* call, const Paths& paths);

/// The rows of the files, in order. Those before an error in a file come before it is thrown.
Dataset read_files(const char* call, Stage stage, const Paths& paths,
                   std::function<std::unique_ptr<FileRows>(const std::filesystem::path&)> open);

}  // namespace tenrill::data
