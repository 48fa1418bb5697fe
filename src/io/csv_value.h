#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// What the text of one cell means.
namespace tenrill::io {

struct CsvNumber {
  double real = 0;
  std::optional<std::int64_t> whole;  ///< If the text gives exactly such a number.
  bool looks_whole = false;           ///< Whether it has neither a decimal mark nor an exponent.
};

/// The number, with that decimal mark. The other mark, a space or an apostrophe can group
/// thousands.
std::optional<CsvNumber> parse_csv_number(std::string_view text, char decimal);

/// Whether it is a number with either mark.
bool is_csv_number(std::string_view text);

/// "true" or "false", in any case.
std::optional<bool> parse_csv_bool(std::string_view text);

/// Whether it is empty or stands for no value, as "NA" does.
bool is_csv_missing(std::string_view text);

/// In lower case, as far as it is ASCII.
char lower_ascii(char c);

}  // namespace tenrill::io
