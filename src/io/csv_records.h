#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text_lines.h"

// Splitting CSV text into rows and cells.
namespace tenrill::io {

struct CsvCell {
  std::string text;       ///< Without its quotes, or the spaces around them.
  std::int64_t line = 0;  ///< Where it starts.
};

using CsvRow = std::vector<CsvCell>;

/// The number of cells up to the last one that is not empty.
std::size_t extent_of(const CsvRow& row);

/// Without the spaces, tabs and no-break spaces at its ends.
std::string_view without_padding(std::string_view text);

/// A cell's text as messages show it: quoted, and cut short if it is long.
std::string cell_for_message(std::string_view text);

class CsvRecords {
 public:
  /// `is_lenient` lets text follow a closing quote, as it can in a title.
  CsvRecords(const std::filesystem::path& path, char delimiter, std::int64_t skip_lines,
             bool is_lenient);

  /// The next row that has a cell that is not empty. False at the end. In a table of one column,
  /// `""` is a row too: that is how pandas writes a missing value there.
  bool read(CsvRow& row, bool has_one_column = false);

 private:
  void split(CsvRow& row);
  void read_quoted(CsvCell& cell, std::size_t column);

  TextLines lines_;
  char delimiter_;
  bool is_lenient_;
  bool has_given_a_row_ = false;
  std::string line_;
  std::size_t position_ = 0;   // in `line_`
  std::size_t row_bytes_ = 0;  // of all its lines
};

}  // namespace tenrill::io
