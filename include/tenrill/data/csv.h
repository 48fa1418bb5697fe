#pragma once

/// @file
/// CSV files as people and spreadsheets save them. A file is UTF-8 and can be gzipped. What cannot
/// be read, or could mean two things, is an error with its line and column.

#include <tenrill/base/export.h>
#include <tenrill/data/dataset.h>
#include <tenrill/data/paths.h>
#include <tenrill/io/csv.h>

#include <filesystem>

namespace tenrill::data {

/// The rows of CSV files, each as a named scalar for each column. The first file decides the names
/// and dtypes; the others can differ from it in layout and in the order of their columns.
TENRILL_API Dataset from_csv(const Paths& files, const CsvOptions& options = {});

/// All the rows of a file at once, stacked.
TENRILL_API Item load_csv(const std::filesystem::path& path, const CsvOptions& options = {});

}  // namespace tenrill::data
