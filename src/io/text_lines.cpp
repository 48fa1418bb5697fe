#include "io/text_lines.h"

#include <tenrill/base/limits.h>

#include "base/fail.h"

namespace tenrill::io {
namespace {

void refuse_other_than_text(std::string_view start) {
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
    fail("it is a spreadsheet or a zip archive, not text. Save it as CSV, or unpack it.");
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
      start.substr(0, 2).find('\0') != start.npos) {
    fail("line 1, column 1: the file is UTF-16, UTF-32 or not text. Save it as UTF-8.");
  }
}

}  // namespace

TextLines::TextLines(const std::filesystem::path& path) : stream_(path) {
  stream_.inflate_if_gzip();
  refuse_other_than_text(stream_.peek(4));
}

bool TextLines::read(std::string& line) {
  line.clear();
  // On any line, since files that were joined keep theirs.
  while (stream_.peek(byte_order_mark.size()).starts_with(byte_order_mark)) {
    stream_.skip(byte_order_mark.size());
  }
  if (stream_.peek().empty()) return false;
  ++number_;
  for (std::string_view bytes; !(bytes = stream_.peek()).empty();) {
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }) - bytes.begin());
    if (line.size() + length > limits::max_line_bytes) {
      fail(ErrorCode::resource_exhausted, "line {} is longer than {} bytes", number_,
           limits::max_line_bytes);
    }
    line += bytes.substr(0, length);
    stream_.skip(length);
    if (length < bytes.size()) {
      stream_.skip(stream_.peek(2).starts_with("\r\n") ? 2 : 1);
      break;
    }
  }
  return true;
}

}  // namespace tenrill::io
