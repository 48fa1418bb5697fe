#include "io/csv_layout.h"

#include <algorithm>
#include <exception>
#include <map>
#include <set>

#include "base/fail.h"
#include "io/csv_value.h"

namespace tenrill::io {
namespace {

constexpr std::size_t rows_for_layout = 200;
constexpr std::size_t rows_for_dtypes = 1000;

// No delimiter would help, and finding that out takes long.
bool is_line_too_long(const Error& error) { return error.code() == ErrorCode::resource_exhausted; }

// An error after the first row ends the sample. Reading the data reports it, in its turn.
std::vector<CsvRow> sample_rows(CsvRecords records, std::size_t most) {
  constexpr std::size_t most_bytes = std::size_t{1} << 23;
  std::vector<CsvRow> rows;
  std::size_t bytes = 0;
  try {
    for (CsvRow row;
         rows.size() < most && (bytes < most_bytes || rows.size() < 3) && records.read(row);) {
      for (const CsvCell& cell : row) bytes += sizeof cell + cell.text.size();
      rows.push_back(row);
    }
  } catch (const Error& error) {
    if (rows.empty() || is_line_too_long(error)) throw;
  }
  return rows;
}

// The commonest of the rows' measures, the larger of two, and how many rows have it.
template <class Measure>
std::pair<std::size_t, std::size_t> commonest(const std::vector<CsvRow>& rows, Measure measure) {
  std::map<std::size_t, std::size_t> counts;
  for (const CsvRow& row : rows) ++counts[measure(row)];
  std::pair<std::size_t, std::size_t> best{0, 0};
  for (const auto& [value, count] : counts) {
    if (count >= best.second) best = {value, count};
  }
  return best;
}

// The start of a file as one delimiter splits it.
struct CsvReading {
  char delimiter;
  std::vector<CsvRow> rows;
  std::size_t width = 0;
  std::size_t agreeing_rows = 0;  // 0 if it does not split them
};

// The likeliest first. The comma loses a tie, since it can also be a decimal mark.
std::vector<CsvReading> csv_readings(const std::filesystem::path& path, const CsvOptions& options) {
  std::int64_t skip = options.skip_lines.value_or(0);
  std::string delimiters = "\t;|,";
  if (std::string first; TextLines(path).read(first) && first.size() == 5 &&
                         first.starts_with("sep=")) {  // Excel's way to name it
    delimiters = first.substr(4);
    skip = std::max<std::int64_t>(skip, 1);
  }
  if (options.delimiter) delimiters = *options.delimiter;
  std::vector<CsvReading> readings;
  std::exception_ptr refusal;
  for (const char delimiter : delimiters) {
    CsvReading reading{delimiter, {}};
    try {
      reading.rows = sample_rows({path, delimiter, skip, true}, rows_for_layout);
    } catch (const Error& error) {
      if (is_line_too_long(error)) throw;
      refusal = std::current_exception();
      continue;
    }
    std::tie(reading.width, reading.agreeing_rows) =
        commonest(reading.rows, [](const CsvRow& row) { return row.size(); });
    if (reading.width < 2) reading.agreeing_rows = 0;
    readings.push_back(std::move(reading));
  }
  // One column is taken as split by commas, so that a stray one is an error.
  std::ranges::stable_sort(readings, std::greater(), [](const CsvReading& reading) {
    return std::pair(reading.agreeing_rows, reading.agreeing_rows == 0 && reading.delimiter == ',');
  });
  // A row with too many cells must not pass for one cell under another delimiter.
  if (refusal && (readings.empty() || readings.front().agreeing_rows == 0))
    std::rethrow_exception(refusal);
  return readings;
}

// In lower case, with an underscore for each run of spaces.
std::string plain_column_name(std::string_view text) {
  std::string name;
  bool after_space = false;
  text = without_padding(text);
  while (!text.empty()) {
    const std::size_t size = text.starts_with("\u00A0") ? 2 : 1;
    const bool is_space = size == 2 || text[0] == ' ' || text[0] == '\t' || text[0] == '\n';
    if (!is_space || !after_space) name += is_space ? '_' : lower_ascii(text[0]);
    after_space = is_space;
    text.remove_prefix(size);
  }
  return name;
}

// Names that differ only in case or spaces stay as they are written.
std::vector<std::string> default_column_names(const CsvRow& header, std::size_t width) {
  std::vector<std::string> names(width);
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < width; ++i) {
    if (i < header.size()) names[i] = plain_column_name(header[i].text);
    if (names[i].empty()) names[i] = fmt::format("column_{}", i + 1);
    ++uses[names[i]];
  }
  for (std::size_t i = 0; i < std::min(width, header.size()); ++i) {
    if (uses[names[i]] > 1 && !header[i].text.empty()) names[i] = without_padding(header[i].text);
  }
  return names;
}

bool has_wanted_names(const CsvRow& row, const CsvOptions& options) {
  std::set<std::string> keys;
  for (const std::string& name : default_column_names(row, extent_of(row))) {
    keys.insert(csv_name_key(name));
  }
  const auto has = [&](const CsvColumn& column) {
    return keys.contains(csv_name_key(column.name));
  };
  // A row must not pass for the header because its empty cells have default names.
  const auto is_written = [&](const CsvColumn& column) {
    return !column.name.starts_with("column_");
  };
  return std::ranges::all_of(options.columns, has) &&
         std::ranges::any_of(options.columns, is_written);
}

// A title, unlike a header, ends short of the table's right edge.
const CsvRow& first_full_row(const CsvReading& reading) {
  const std::size_t edge =
      std::max(commonest(reading.rows, extent_of).first, std::min<std::size_t>(reading.width, 2));
  const auto found =
      std::ranges::find_if(reading.rows, [&](const CsvRow& row) { return extent_of(row) >= edge; });
  return found == reading.rows.end() ? reading.rows.front() : *found;
}

// A title can be a column's name too, so a full row goes before the others.
const CsvRow* row_with_names(const CsvReading& reading, const CsvOptions& options) {
  if (reading.rows.empty()) return nullptr;
  const CsvRow& likeliest = options.skip_lines ? reading.rows.front() : first_full_row(reading);
  if (has_wanted_names(likeliest, options)) return &likeliest;
  if (options.skip_lines) return nullptr;
  const auto found = std::ranges::find_if(
      reading.rows, [&](const CsvRow& row) { return has_wanted_names(row, options); });
  return found == reading.rows.end() ? nullptr : &*found;
}

void refuse_data_as_header(const CsvRow& row, const CsvReading& reading) {
  const auto number = std::ranges::find_if(row, is_csv_number, &CsvCell::text);
  if (number == row.end()) return;
  const auto column = number - row.begin() + 1;
  if (&row != &reading.rows.front()) {
    const CsvRow& above = *(&row - 1);
    fail(
        "line {}, column {}: {} is a number, so this is no header, and line {} has only {} of {} "
        "cells. Quote cells that hold the delimiter, or pass .skip_lines or .delimiter.",
        number->line, column, cell_for_message(number->text), above[0].line, extent_of(above),
        extent_of(row));
  }
  fail(
      "line {}, column {}: the header has the number {}. Pass .header = false if the line is data, "
      "or .skip_lines = {} if it is the header.",
      number->line, column, cell_for_message(number->text), row[0].line - 1);
}

// Whether the rows below have a number or a bool in a column where this one has other text.
bool heads_values(const CsvRow& row, const CsvReading& reading) {
  const auto is_value = [](const CsvCell& cell) {
    return is_csv_number(cell.text) || parse_csv_bool(cell.text);
  };
  return std::any_of(&row + 1, std::to_address(reading.rows.end()), [&](const CsvRow& below) {
    for (std::size_t i = 0; i < std::min(row.size(), below.size()); ++i) {
      if (!is_csv_missing(row[i].text) && !is_value(row[i]) && is_value(below[i])) return true;
    }
    return false;
  });
}

// In a table of text, a header that is too short looks like a title, and the first row like a
// header.
void refuse_header_as_title(const CsvRow& row, const CsvReading& reading) {
  if (&row == &reading.rows.front()) return;
  const CsvRow& above = *(&row - 1);
  const auto names =
      std::ranges::count_if(above, [](const CsvCell& cell) { return !cell.text.empty(); });
  const bool is_one_word = above.size() == 1 && above[0].text.find(' ') == std::string::npos;
  if (above.back().line + 1 != row[0].line || (names < 2 && !is_one_word) ||
      heads_values(row, reading))
    return;
  fail(
      "line {} has only {} of {} cells, so it is a title or a header that is too short. If it is a "
      "title, pass .skip_lines = {}. If not, name each column, or quote cells that hold the "
      "delimiter.",
      above[0].line, extent_of(above), extent_of(row), row[0].line - 1);
}

// The delimiter, and the line on which the table starts.
std::pair<char, std::int64_t> locate_table(const std::vector<CsvReading>& readings,
                                           const CsvOptions& options) {
  const CsvReading& likeliest = readings.front();
  if (options.header && !options.columns.empty()) {
    for (const CsvReading& reading : readings) {
      if (const CsvRow* header = row_with_names(reading, options)) {
        return {reading.delimiter, header->front().line};
      }
    }
  }
  // Without a header, a title cannot be told from a row whose last cells are empty.
  if (options.skip_lines || !options.header)
    return {likeliest.delimiter, likeliest.rows[0][0].line};
  const CsvRow& header = first_full_row(likeliest);
  refuse_data_as_header(header, likeliest);
  refuse_header_as_title(header, likeliest);
  return {likeliest.delimiter, header[0].line};
}

}  // namespace

std::string csv_name_key(std::string_view name) {
  std::string key = plain_column_name(name);
  std::erase_if(key, [](char c) { return c == '_' || c == '-'; });
  return key;
}

CsvLayout find_csv_layout(const std::filesystem::path& path, const CsvOptions& options) {
  const std::vector<CsvReading> readings = csv_readings(path, options);
  if (readings.front().rows.empty()) fail(ErrorCode::data_loss, "it has no rows");
  CsvLayout layout;
  std::tie(layout.delimiter, layout.first_line) = locate_table(readings, options);
  layout.sample =
      sample_rows({path, layout.delimiter, layout.first_line - 1, false}, rows_for_dtypes + 1);
  if (layout.sample.empty()) fail(ErrorCode::data_loss, "it was truncated while it was being read");
  std::size_t width = extent_of(layout.sample[0]);
  if (options.header) {
    layout.header = std::move(layout.sample[0]);
    layout.sample.erase(layout.sample.begin());
  } else {
    const std::size_t cells = layout.sample[0].size();
    width = std::max(width, std::min(cells, options.columns.size()));
    for (const CsvRow& row : layout.sample)
      width = std::max(width, std::min(cells, extent_of(row)));
  }
  layout.names = default_column_names(layout.header, width);
  return layout;
}

std::vector<std::size_t> find_csv_columns(const CsvLayout& layout, const CsvOptions& options) {
  std::vector<std::size_t> positions;
  if (!options.header) {
    if (options.columns.size() > layout.names.size()) {
      fail("line {} has {} cells; expected {}", layout.first_line, layout.names.size(),
           options.columns.size());
    }
    while (positions.size() < options.columns.size()) positions.push_back(positions.size());
    return positions;
  }
  std::map<std::string, std::vector<std::size_t>> by_key;
  for (std::size_t i = 0; i < layout.names.size(); ++i) {
    by_key[csv_name_key(layout.names[i])].push_back(i);
  }
  for (const CsvColumn& column : options.columns) {
    const std::vector<std::size_t>& alike = by_key[csv_name_key(column.name)];
    if (alike.empty()) {
      fail(ErrorCode::not_found, "line {}: no column \"{}\". The header has: {}.",
           layout.first_line, column.name, quoted_list(layout.names));
    }
    std::vector<std::size_t> exact = alike;
    std::erase_if(exact, [&](std::size_t i) { return layout.names[i] != column.name; });
    if (alike.size() > 1 && exact.size() != 1) {
      fail("line {}, column {}: the name \"{}\" also fits column {}. Rename one of them.",
           layout.first_line, alike[1] + 1, column.name, alike[0] + 1);
    }
    positions.push_back(alike.size() == 1 ? alike[0] : exact[0]);
  }
  return positions;
}

std::optional<char> find_decimal_mark(const CsvLayout& layout,
                                      const std::vector<std::size_t>& positions) {
  std::size_t points = 0;
  std::size_t commas = 0;
  for (const CsvRow& row : layout.sample) {
    for (const std::size_t position : positions) {
      if (position >= row.size() || row[position].text.find_first_of(".,") == std::string::npos)
        continue;
      const bool with_point = parse_csv_number(row[position].text, '.').has_value();
      const bool with_comma = parse_csv_number(row[position].text, ',').has_value();
      if (with_point != with_comma) ++(with_point ? points : commas);
    }
  }
  if (points + commas == 0) return std::nullopt;
  return points >= commas ? '.' : ',';
}

}  // namespace tenrill::io
