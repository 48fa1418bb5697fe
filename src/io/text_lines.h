#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/input_stream.h"

namespace tenrill::io {

/// What some editors put at the start of UTF-8 text.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// The lines of a text file, which can be gzipped. A line ends in LF, CRLF or CR.
class TextLines {
 public:
  /// Refuses UTF-16 and spreadsheets' own formats by name.
  explicit TextLines(const std::filesystem::path& path);

  /// The next line, without its end or a byte-order mark. False if there is none.
  bool read(std::string& line);
  /// That of the last line that was read, counted from 1.
  [[nodiscard]] std::int64_t number() const noexcept { return number_; }

 private:
  InputStream stream_;
  std::int64_t number_ = 0;
};

}  // namespace tenrill::io
