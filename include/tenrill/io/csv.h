#pragma once

/// @file
/// How to read a CSV file. `data::from_csv` and `data::load_csv` do the reading.

#include <tenrill/base/dtype.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenrill {

/// A column to read.
struct CsvColumn {
  /// As in the header, where case, spaces, hyphens and underscores need not agree.
  std::string name;
  /// float32, float64, int32, int64, boolean or string.
  DType dtype = DType::float32;
  /// What an empty cell, or one such as `NA`, gives. By default, `CsvOptions::missing`.
  std::optional<double> missing = {};
};

/// Options of `data::from_csv` and `data::load_csv`. What is not given is found from the start of
/// each file.
struct CsvOptions {
  /// The columns to read, in this order. By default all, with lower-case names and the dtype that
  /// their first 1,000 rows suggest: int64, float32, boolean or string.
  std::vector<CsvColumn> columns = {};
  /// Read the columns that `columns` does not name as well, and all in the file's order.
  bool other_columns = false;
  /// If set, there are two tensors: "features", a float32 vector of the other columns, and this.
  std::string label = {};
  /// What a missing number gives, such as 0 or NaN. By default it is an error.
  std::optional<double> missing = {};
  /// Without a header, `columns` names the file's columns from the left. The default names are
  /// `column_1` and so on.
  bool header = true;
  /// How many lines are above the header, or above the data if there is none.
  std::optional<std::int64_t> skip_lines = {};
  /// What separates cells. A comma, a semicolon, a tab and `|` are recognised.
  std::optional<char> delimiter = {};
  /// `.` or `,`. The other can group thousands.
  std::optional<char> decimal = {};
};

}  // namespace tenrill
