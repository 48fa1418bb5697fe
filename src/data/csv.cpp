#include <tenrill/data/csv.h>

#include "data/file_source.h"
#include "io/csv_columns.h"
#include "io/csv_table.h"
#include "io/file_call.h"

namespace tenrill::data {
namespace {

class CsvRows : public FileRows {
 public:
  CsvRows(const std::filesystem::path& path, const CsvOptions& settled) : table_(path, settled) {}

  std::optional<std::size_t> gather() override { return table_.gather(); }
  Item take(std::size_t /*count*/) override { return table_.take(); }

 private:
  io::CsvTable table_;
};

CsvOptions settled_options(const char* call, const Paths& files, const CsvOptions& options) {
  require_files(call, files);
  return io::file_call(call, files.all()[0],
                       [&] { return io::settle_columns(files.all()[0], options); });
}

// A stage with the names and the spec of a row.
Stage csv_stage(const CsvOptions& settled) {
  Stage stage;
  if (!settled.label.empty()) {
    stage.names = {"features"};
    stage.spec = {{DType::float32, {settled.columns.size() - 1}}};
  }
  for (const CsvColumn& column : settled.columns) {
    if (!settled.label.empty() && column.name != settled.label) continue;
    stage.names.push_back(column.name);
    stage.spec.push_back({column.dtype, {}});
  }
  return stage;
}

}  // namespace

Dataset from_csv(const Paths& files, const CsvOptions& options) {
  constexpr const char* call = "data::from_csv";
  const CsvOptions settled = settled_options(call, files, options);
  return read_files(call, csv_stage(settled), files, [settled](const std::filesystem::path& path) {
    return std::make_unique<CsvRows>(path, settled);
  });
}

Item load_csv(const std::filesystem::path& path, const CsvOptions& options) {
  constexpr const char* call = "data::load_csv";
  const CsvOptions settled = settled_options(call, path, options);
  return io::file_call(call, path, [&] {
    io::CsvTable table(path, settled);
    while (table.gather()) {
    }
    return Item(table.take(), csv_stage(settled).names);
  });
}

}  // namespace tenrill::data
