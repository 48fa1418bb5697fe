#pragma once

#include <tenrill/core/tensor.h>
#include <tenrill/io/csv.h>

#include "io/csv_layout.h"
#include "io/csv_value.h"

namespace tenrill::io {

/// Reads the rows of a CSV file into tensors.
class CsvTable {
 public:
  /// The options come from `settle_columns`, of this file or another.
  CsvTable(const std::filesystem::path& path, const CsvOptions& settled);

  /// Reads one more row and gives about how many bytes it takes, or nothing at the end.
  std::optional<std::size_t> gather();
  /// The rows since the last call: a vector for each column, or the features and the labels.
  std::vector<Tensor> take();

 private:
  struct Column : CsvColumn {
    std::size_t position = 0;
    bool is_feature = false;
    std::string bytes;               // of its numbers
    std::vector<std::string> texts;  // or these
  };

  bool read_row();
  void add(Column& column, const std::string& text);
  CsvNumber number_in(const Column& column, const std::string& text);
  std::optional<CsvNumber> parse_and_settle_mark(const std::string& text);

  CsvLayout layout_;
  CsvRecords records_;
  std::optional<char> decimal_;
  std::vector<Column> columns_;
  bool has_label_;
  std::vector<float> features_;
  std::size_t count_ = 0;
  CsvRow row_;
};

}  // namespace tenrill::io
