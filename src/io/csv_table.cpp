#include "io/csv_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.h"
#include "core/print_text.h"

namespace tenrill::io {
namespace {

template <class T>
void append_element(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

float narrow_to_float(double value) {
  const auto narrow = static_cast<float>(value);
  if (std::isinf(narrow) && !std::isinf(value)) fail("{} is too large for float32", value);
  return narrow;
}

CsvNumber stand_in_number(double value) {
  constexpr double past_int64 = 0x1p63;
  const bool is_whole = value == std::floor(value) && std::abs(value) < past_int64;
  return {value, is_whole ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt};
}

bool fits_whole_dtype(const CsvNumber& number, DType dtype) {
  if (!number.whole) return false;
  if (dtype == DType::boolean) return *number.whole == 0 || *number.whole == 1;
  return dtype == DType::int64 || std::in_range<std::int32_t>(*number.whole);
}

}  // namespace

CsvTable::CsvTable(const std::filesystem::path& path, const CsvOptions& settled)
    : layout_(find_csv_layout(path, settled)),
      records_(path, layout_.delimiter, layout_.first_line - 1, false),
      decimal_(settled.decimal),
      has_label_(!settled.label.empty()) {
  std::vector<std::size_t> numeric;
  for (const std::size_t position : find_csv_columns(layout_, settled)) {
    const CsvColumn& column = settled.columns[columns_.size()];
    columns_.push_back({column, position, has_label_ && column.name != settled.label, {}, {}});
    if (column.dtype != DType::string) numeric.push_back(position);
  }
  if (!decimal_) decimal_ = find_decimal_mark(layout_, numeric);
  layout_.sample = {};
  if (settled.header) records_.read(row_);
}

bool CsvTable::read_row() {
  const std::size_t width = layout_.names.size();
  const auto is_header_again = [&] {  // in files that were joined
    return width > 1 &&
           std::ranges::equal(row_, layout_.header, {}, &CsvCell::text, &CsvCell::text) &&
           std::ranges::none_of(row_, is_csv_number, &CsvCell::text);
  };
  do {
    if (!records_.read(row_, width == 1)) return false;
  } while (is_header_again());
  if (row_.size() < width) {
    fail("line {}, column {}: the row ends after {} of {} cells", row_.back().line, row_.size() + 1,
         row_.size(), width);
  }
  if (const std::size_t extent = extent_of(row_); extent > width) {
    fail(
        "line {}, column {}: the row has {} cells, but line {} has {}. A cell that holds {} needs "
        "quotes.",
        row_[width].line, width + 1, extent, layout_.first_line, width,
        cell_for_message({&layout_.delimiter, 1}));
  }
  return true;
}

std::optional<std::size_t> CsvTable::gather() {
  if (!read_row()) return std::nullopt;
  std::size_t bytes = 0;
  for (Column& column : columns_) {
    const CsvCell& cell = row_[column.position];
    const auto place = [&] {
      return fmt::format("line {}, column {} (\"{}\")", cell.line, column.position + 1,
                         column.name);
    };
    with_context(place, [&] { add(column, cell.text); });
    bytes += column.dtype == DType::string ? cell.text.size() : size_of(column.dtype);
  }
  ++count_;
  return bytes;
}

// The first number that has a mark decides it, if the sample did not.
std::optional<CsvNumber> CsvTable::parse_and_settle_mark(const std::string& text) {
  if (decimal_ || std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; })) {
    return parse_csv_number(text, decimal_.value_or('.'));
  }
  const std::optional<CsvNumber> with_point = parse_csv_number(text, '.');
  const std::optional<CsvNumber> with_comma = parse_csv_number(text, ',');
  // Those who write 1.234 for a thousand and more also separate cells with semicolons.
  if (with_point && with_comma && (layout_.delimiter == ';' || text.find(',') != text.npos)) {
    fail("{} could be {} or {}. Pass .decimal = '.' for the first, or ',' for the second.",
         cell_for_message(text), with_point->real, with_comma->real);
  }
  if (with_point || with_comma) decimal_ = with_point ? '.' : ',';
  return with_point ? with_point : with_comma;
}

CsvNumber CsvTable::number_in(const Column& column, const std::string& text) {
  const std::optional<CsvNumber> number = parse_and_settle_mark(text);
  if (number && !(column.missing && std::isnan(number->real))) return *number;
  if (const std::optional<bool> truth = parse_csv_bool(text);
      truth && column.dtype == DType::boolean) {
    return stand_in_number(*truth ? 1 : 0);
  }
  if (number || is_csv_missing(text)) {
    if (column.missing) return stand_in_number(*column.missing);
    fail("the cell is {}. To fill in such cells, pass .missing.",
         text.empty() ? "empty" : cell_for_message(text));
  }
  if (decimal_ && is_csv_number(text)) {
    fail("{} is not a number with '{}' as the decimal mark, as the others are",
         cell_for_message(text), *decimal_);
  }
  fail("{} is not {}", cell_for_message(text),
       column.dtype == DType::boolean ? "true, false, 1 or 0" : "a number");
}

void CsvTable::add(Column& column, const std::string& text) {
  if (column.dtype == DType::string) {
    if (!printing::is_utf8(text)) {
      fail("{} is not UTF-8. Save the file as UTF-8.", cell_for_message(text));
    }
    column.texts.push_back(text);
    return;
  }
  const CsvNumber number = number_in(column, text);
  const bool is_real = column.dtype == DType::float32 || column.dtype == DType::float64;
  if (!is_real && !fits_whole_dtype(number, column.dtype)) {
    fail("{} is not exactly a value of {}. Give the column another dtype in .columns.",
         is_csv_missing(text) ? fmt::format("the missing value {}", number.real)
                              : cell_for_message(text),
         to_string(column.dtype));
  }
  const std::int64_t whole = number.whole.value_or(0);
  if (column.is_feature) {
    features_.push_back(narrow_to_float(number.real));
    return;
  }
  switch (column.dtype) {
    case DType::float32:
      return append_element(column.bytes, narrow_to_float(number.real));
    case DType::float64:
      return append_element(column.bytes, number.real);
    case DType::int32:
      return append_element(column.bytes, static_cast<std::int32_t>(whole));
    case DType::int64:
      return append_element(column.bytes, whole);
    default:
      return append_element(column.bytes, whole != 0);
  }
}

// A row that failed can have left some cells behind, so each column is cut to `count_`.
std::vector<Tensor> CsvTable::take() {
  const std::size_t count = std::exchange(count_, 0);
  std::vector<Tensor> tensors;
  if (has_label_) {
    features_.resize(count * (columns_.size() - 1));
    tensors.push_back(Tensor::copy(features_, {count, columns_.size() - 1}));
    features_.clear();
  }
  for (Column& column : columns_) {
    if (column.is_feature) continue;
    if (column.dtype == DType::string) {
      column.texts.resize(count);
      tensors.push_back(Tensor::copy(column.texts, {count}));
    } else {
      column.bytes.resize(count * size_of(column.dtype));
      tensors.push_back(
          Tensor::copy(column.dtype, std::as_bytes(std::span(column.bytes)), {count}));
    }
    column.texts.clear();
    column.bytes.clear();
  }
  return tensors;
}

}  // namespace tenrill::io
