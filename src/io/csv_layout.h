#pragma once

#include <tenrill/io/csv.h>

#include "io/csv_records.h"

// Finding a CSV file's delimiter and header, and columns in it by name.
namespace tenrill::io {

struct CsvLayout {
  char delimiter = ',';
  std::int64_t first_line = 1;     ///< Of the header, or of the data if there is none.
  CsvRow header;                   ///< Empty if there is none.
  std::vector<std::string> names;  ///< The default name of each column.
  std::vector<CsvRow> sample;      ///< The first rows of data.
};

CsvLayout find_csv_layout(const std::filesystem::path& path, const CsvOptions& options);

/// Where the columns of the options are. Throws if one is not there, or is there twice.
std::vector<std::size_t> find_csv_columns(const CsvLayout& layout, const CsvOptions& options);

/// The mark that most of the sampled numbers in those columns need, if any needs one.
std::optional<char> find_decimal_mark(const CsvLayout& layout,
                                      const std::vector<std::size_t>& positions);

/// What is the same in all spellings of a name.
std::string csv_name_key(std::string_view name);

}  // namespace tenrill::io
