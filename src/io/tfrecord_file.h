#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/input_stream.h"
#include "io/output_stream.h"

// A TFRecord file: for each record its length and its bytes, each followed by a checksum.
namespace tenrill::io {

/// Reads such a file, which can be compressed in either of TensorFlow's ways.
class TFRecordInput {
 public:
  explicit TFRecordInput(const std::filesystem::path& path);

  /// False at the end. Throws, with the record's number, if it is damaged or cut short.
  bool read(std::string& record);

 private:
  InputStream stream_;
  std::uint64_t count_ = 0;
};

/// Writes such a file, which appears at `commit`.
class TFRecordOutput {
 public:
  explicit TFRecordOutput(const std::filesystem::path& path, bool gzip = false)
      : stream_(path, gzip) {}

  void write(std::string_view record);
  void commit() { stream_.commit(); }

 private:
  OutputStream stream_;
};

}  // namespace tenrill::io
