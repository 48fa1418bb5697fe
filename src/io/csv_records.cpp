#include "io/csv_records.h"

#include <tenrill/base/limits.h>

#include "base/fail.h"
#include "core/print_text.h"

namespace tenrill::io {

std::size_t extent_of(const CsvRow& row) {
  std::size_t extent = row.size();
  while (extent > 0 && row[extent - 1].text.empty()) --extent;
  return extent;
}

std::string_view without_padding(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  while (!text.empty()) {
    if (text.front() == ' ' || text.front() == '\t') {
      text.remove_prefix(1);
    } else if (text.back() == ' ' || text.back() == '\t') {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

std::string cell_for_message(std::string_view text) {
  constexpr std::size_t most = 60;
  return printing::quote(text.substr(0, most)) + (text.size() > most ? "..." : "");
}

CsvRecords::CsvRecords(const std::filesystem::path& path, char delimiter, std::int64_t skip_lines,
                       bool is_lenient)
    : lines_(path), delimiter_(delimiter), is_lenient_(is_lenient) {
  while (lines_.number() < skip_lines && lines_.read(line_)) {
  }
}

bool CsvRecords::read(CsvRow& row, bool has_one_column) {
  while (lines_.read(line_)) {
    split(row);
    if (extent_of(row) == 0 && !(has_one_column && without_padding(line_) == "\"\"")) continue;
    has_given_a_row_ = true;
    return true;
  }
  return false;
}

void CsvRecords::split(CsvRow& row) {
  row_bytes_ = line_.size();
  std::size_t count = 0;
  const auto up_to_delimiter = [this] {
    const std::size_t start = position_;
    while (position_ < line_.size() && line_[position_] != delimiter_) ++position_;
    return without_padding(std::string_view(line_).substr(start, position_ - start));
  };
  for (position_ = 0; position_ <= line_.size(); ++position_) {
    if (count == limits::max_csv_columns) {
      fail("line {} has more than {} cells", lines_.number(), limits::max_csv_columns);
    }
    if (count == row.size()) row.emplace_back();
    CsvCell& cell = row[count++];
    cell.line = lines_.number();
    const std::string_view text = up_to_delimiter();
    if (!text.starts_with('"')) {
      cell.text = text;
      continue;
    }
    position_ = static_cast<std::size_t>(text.data() - line_.data()) + 1;
    read_quoted(cell, count);
    const std::string_view rest = up_to_delimiter();
    if (!rest.empty() && !is_lenient_) {
      fail(
          "line {}, column {}: {} follows the closing quote. A quote within quotes is written "
          "twice.",
          cell.line, count, cell_for_message(rest));
    }
    cell.text += rest;
  }
  row.resize(count);
}

void CsvRecords::read_quoted(CsvCell& cell, std::size_t column) {
  cell.text.clear();
  while (true) {
    const std::size_t quote = line_.find('"', position_);
    cell.text.append(line_, position_, quote - position_);
    if (quote == line_.npos) {
      // A guess at the delimiter needs no long row but the first.
      constexpr std::size_t longest_guessed = std::size_t{1} << 20;
      if (!lines_.read(line_) || (is_lenient_ && has_given_a_row_ && row_bytes_ > longest_guessed))
        fail("line {}, column {}: the quote is never closed", cell.line, column);
      if ((row_bytes_ += line_.size() + 1) > limits::max_line_bytes) {
        fail(ErrorCode::resource_exhausted,
             "line {}, column {}: the quote is not closed within {} bytes", cell.line, column,
             limits::max_line_bytes);
      }
      cell.text += '\n';
      position_ = 0;
      continue;
    }
    position_ = quote + 1;
    if (position_ == line_.size() || line_[position_] != '"') return;
    cell.text += line_[position_++];
  }
}

}  // namespace tenrill::io
