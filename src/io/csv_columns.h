#pragma once

#include <tenrill/io/csv.h>

#include <filesystem>

namespace tenrill::io {

/// The options, checked, with every column to read in `columns`, each with its dtype and what it
/// gives for a missing number. `label` is then spelled as its column's name is.
CsvOptions settle_columns(const std::filesystem::path& path, CsvOptions options);

}  // namespace tenrill::io
