#include "io/zip_index.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "io/python_literal.h"

namespace tenrill::io {
namespace {

// The sizes of the format's records, without the names and comments that follow them.
constexpr std::size_t local_header_size = 30;
constexpr std::size_t index_entry_size = 46;
constexpr std::size_t end_size = 22;
constexpr std::size_t zip64_end_size = 56;
constexpr std::size_t zip64_locator_size = 20;

constexpr std::size_t longest_comment = 0xffff;
constexpr std::uint64_t see_zip64_field = 0xffffffff;

struct Range {
  std::uint64_t offset;
  std::uint64_t size;
};

// As much of the range as the file has.
std::string read_range(const Input& input, Range range) {
  if (range.offset >= input.size()) return "";
  std::string bytes(std::min(range.size, input.size() - range.offset), '\0');
  input.read(range.offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

std::string_view field(std::string_view record, std::size_t at, std::size_t size) {
  if (at + size > record.size()) {
    fail(ErrorCode::data_loss, "the archive is damaged: a record of its index ends early");
  }
  return record.substr(at, size);
}

std::uint64_t number(std::string_view record, std::size_t at, std::size_t size) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; const char byte : field(record, at, size)) {
    value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return value;
}

// The index that the end record at `position` describes, if it does lie just before that record.
std::optional<Range> index_before(const Input& input, std::uint64_t position) {
  const std::string end = read_range(input, {position, end_size});
  if (end.size() < end_size) return std::nullopt;
  Range index{number(end, 16, 4), number(end, 12, 4)};
  const std::string locator =
      position < zip64_locator_size
          ? ""
          : read_range(input, {position - zip64_locator_size, zip64_locator_size});
  if (locator.starts_with("PK\6\7")) {
    position = number(locator, 8, 8);
    const std::string end64 = read_range(input, {position, zip64_end_size});
    if (end64.size() < zip64_end_size || !end64.starts_with("PK\6\6")) return std::nullopt;
    index = {number(end64, 48, 8), number(end64, 40, 8)};
  }
  if (index.offset > position || index.size != position - index.offset) return std::nullopt;
  return index;
}

Range find_index(const Input& input) {
  const std::uint64_t size = std::min<std::uint64_t>(input.size(), end_size + longest_comment);
  const std::uint64_t start = input.size() - size;
  const std::string tail = read_range(input, {start, size});
  for (std::string_view rest = tail;;) {
    const std::size_t at = rest.rfind("PK\5\6");
    if (at == std::string_view::npos) break;
    if (const std::optional<Range> index = index_before(input, start + at)) return *index;
    rest = rest.substr(0, at);
  }
  fail(ErrorCode::data_loss, "the archive is truncated or damaged: it has no index at its end");
}

std::uint64_t local_header_offset(std::string_view entry, std::string_view extras) {
  if (number(entry, 42, 4) != see_zip64_field) return number(entry, 42, 4);
  constexpr std::uint64_t zip64_tag = 1;
  while (number(extras, 0, 2) != zip64_tag) {
    extras.remove_prefix(field(extras, 0, 4 + number(extras, 2, 2)).size());
  }
  // The entry's two sizes come first, each only if it did not fit in its own field.
  std::size_t at = 4;
  if (number(entry, 24, 4) == see_zip64_field) at += 8;
  if (number(entry, 20, 4) == see_zip64_field) at += 8;
  return number(extras, at, 8);
}

// Checks the entry at the start of `index`, and returns its length.
std::size_t check_index_entry(const Input& input, std::string_view index) {
  const std::string_view name = field(index, index_entry_size, number(index, 28, 2));
  const std::string_view extras =
      field(index, index_entry_size + name.size(), number(index, 30, 2));
  const std::string local =
      read_range(input, {local_header_offset(index, extras), local_header_size + name.size()});
  if (local.size() != local_header_size + name.size() || !local.starts_with("PK\3\4") ||
      number(local, 26, 2) != name.size() || !local.ends_with(name)) {
    fail(ErrorCode::data_loss,
         "the archive is damaged: its index lists \"{}\", but there is no such entry",
         excerpt(name));
  }
  const std::size_t comment_size = number(index, 32, 2);
  return field(index, 0, index_entry_size + name.size() + extras.size() + comment_size).size();
}

}  // namespace

std::uint64_t find_checked_zip_index(const Input& input) {
  const Range range = find_index(input);
  const std::string index = read_range(input, range);
  for (std::string_view rest = index; !rest.empty();)
    rest.remove_prefix(check_index_entry(input, rest));
  return range.offset;
}

}  // namespace tenrill::io
