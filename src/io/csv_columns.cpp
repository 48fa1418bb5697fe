#include "io/csv_columns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/fail.h"
#include "core/print_text.h"
#include "io/csv_layout.h"
#include "io/csv_value.h"

namespace tenrill::io {
namespace {

void check_csv_options(const CsvOptions& options) {
  const char delimiter = options.delimiter.value_or(',');
  if (delimiter == '"' || delimiter == '\n' || delimiter == '\r') {
    fail("the delimiter cannot be a quote or the end of a line");
  }
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    fail("decimal is '{}'; expected '.' or ','", *options.decimal);
  }
  if (options.skip_lines.value_or(0) < 0) {
    fail("skip_lines is {}; expected 0 or more", *options.skip_lines);
  }
  constexpr std::array dtypes{DType::float32, DType::float64, DType::int32,
                              DType::int64,   DType::boolean, DType::string};
  std::set<std::string_view> names;
  for (const auto& [name, dtype, missing] : options.columns) {
    if (name.empty() || !names.insert(name).second) {
      fail("the column name \"{}\" is empty or repeated; expected names that differ", name);
    }
    if (std::ranges::count(dtypes, dtype) == 0) {
      fail(ErrorCode::unimplemented,
           "column \"{}\" is {}; expected float32, float64, int32, int64, bool or string", name,
           to_string(dtype));
    }
    if (missing && dtype == DType::string)
      fail("column \"{}\" is text, so it has no .missing", name);
  }
}

// What the sampled cells of a column are.
struct CsvCensus {
  std::size_t numbers = 0;
  std::size_t bools = 0;
  std::size_t texts = 0;
  std::size_t gaps = 0;
  const CsvCell* first_other = nullptr;  // the first that is no number
};

CsvCensus take_census(const CsvLayout& layout, std::size_t position) {
  CsvCensus census;
  for (const CsvRow& row : layout.sample) {
    if (position >= row.size()) continue;
    const std::string& text = row[position].text;
    if (is_csv_missing(text)) {
      ++census.gaps;
      continue;
    }
    if (!layout.header.empty() && text == layout.header[position].text && !is_csv_number(text)) {
      continue;  // the header again, in files that were joined
    }
    if (is_csv_number(text)) {
      ++census.numbers;
    } else {
      ++(parse_csv_bool(text) ? census.bools : census.texts);
      if (census.first_other == nullptr) census.first_other = &row[position];
    }
  }
  return census;
}

bool has_only_wholes(const CsvLayout& layout, std::size_t position, const CsvOptions& options) {
  return std::ranges::none_of(layout.sample, [&](const CsvRow& row) {
    if (position >= row.size() || (options.missing && is_csv_missing(row[position].text)))
      return false;
    const std::optional<CsvNumber> number =
        parse_csv_number(row[position].text, options.decimal.value_or('.'));
    return number ? !number->looks_whole : is_csv_number(row[position].text);
  });
}

DType guess_dtype(const CsvLayout& layout, std::size_t position, const CsvOptions& options) {
  const CsvCensus census = take_census(layout, position);
  const std::size_t others = census.bools + census.texts;
  // Taking it for text would hide a slip in one cell.
  if (others > 0 && census.numbers >= others) {
    fail(
        "line {}, column {} (\"{}\"): {} is not a number, as other cells of the column are. If the "
        "column is text, give its dtype in .columns, with .other_columns = true.",
        census.first_other->line, position + 1, layout.names[position],
        cell_for_message(census.first_other->text));
  }
  if (census.texts > 0 || (others > 0 && census.numbers > 0)) return DType::string;
  if (census.bools > 0) return DType::boolean;
  if (census.numbers == 0) return options.missing ? DType::float32 : DType::string;
  const bool fills_with_fraction =
      census.gaps > 0 && options.missing && std::fmod(*options.missing, 1) != 0;
  return !fills_with_fraction && has_only_wholes(layout, position, options) ? DType::int64
                                                                            : DType::float32;
}

// A table that does not start at the sheet's left edge has such columns.
bool is_blank_column(const CsvLayout& layout, std::size_t position) {
  const auto is_blank = [&](const CsvRow& row) {
    return position >= row.size() || row[position].text.empty();
  };
  return !layout.header.empty() && is_blank(layout.header) &&
         std::ranges::all_of(layout.sample, is_blank);
}

std::vector<CsvColumn> with_other_columns(const CsvLayout& layout, CsvOptions options) {
  std::vector<std::optional<CsvColumn>> given(layout.names.size());
  for (auto column = options.columns.begin();
       const std::size_t at : find_csv_columns(layout, options)) {
    given[at] = *column++;
  }
  std::vector<std::size_t> numeric;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] ? given[i]->dtype != DType::string
                 : take_census(layout, i).first_other == nullptr) {
      numeric.push_back(i);
    }
  }
  if (!options.decimal) options.decimal = find_decimal_mark(layout, numeric).value_or('.');
  std::vector<CsvColumn> columns;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i]) {
      columns.push_back(*given[i]);
    } else if (!is_blank_column(layout, i)) {
      if (!printing::is_utf8(layout.names[i])) {
        fail("line {}, column {}: {} is not UTF-8. Save the file as UTF-8.", layout.first_line,
             i + 1, cell_for_message(layout.header[i].text));
      }
      const bool is_feature =
          !options.label.empty() && csv_name_key(layout.names[i]) != csv_name_key(options.label);
      const DType dtype = guess_dtype(layout, i, options);
      columns.push_back(
          {layout.names[i], is_feature && dtype != DType::boolean ? DType::float32 : dtype});
    }
  }
  return columns;
}

void settle_label(CsvOptions& options) {
  auto label = std::ranges::find(options.columns, options.label, &CsvColumn::name);
  if (label == options.columns.end()) {
    label = std::ranges::find(options.columns, csv_name_key(options.label),
                              [](const CsvColumn& column) { return csv_name_key(column.name); });
  }
  if (label == options.columns.end()) {
    fail(ErrorCode::not_found, "no column \"{}\" for the label. The columns are: {}.",
         options.label,
         quoted_list(options.columns, [](const CsvColumn& column) { return column.name; }));
  }
  options.label = label->name;
  if (options.label == "features") fail("the label cannot be named \"features\"");
  for (const CsvColumn& column : options.columns) {
    if (column.dtype == DType::string && column.name != options.label) {
      fail("column \"{}\" is text, but with .label the others must be numbers", column.name);
    }
  }
}

}  // namespace

CsvOptions settle_columns(const std::filesystem::path& path, CsvOptions options) {
  check_csv_options(options);
  const CsvLayout layout = find_csv_layout(path, options);
  if (!options.label.empty() && options.columns.empty() && options.header) {
    // A label that is not there is reported before the columns that it would leave as features.
    find_csv_columns(layout, {.columns = {{options.label}}});
  }
  if (options.columns.empty() || options.other_columns) {
    options.columns = with_other_columns(layout, options);
  }
  find_csv_columns(layout, options);
  if (!options.label.empty()) settle_label(options);
  for (CsvColumn& column : options.columns) {
    if (!column.missing) column.missing = options.missing;
  }
  return options;
}

}  // namespace tenrill::io
