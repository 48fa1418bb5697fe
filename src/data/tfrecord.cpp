// Reading and writing TFRecord files.

#include <tenrill/data/tfrecord.h>

#include <exception>

#include "data/file_source.h"
#include "io/file_call.h"
#include "io/tfrecord_file.h"

namespace tenrill::data {

Dataset from_tfrecords(const Paths& files) {
  Stage stage;
  stage.spec = {{DType::string, {}}};
  const auto open = [](const std::filesystem::path& path) {
    return string_rows([file = io::TFRecordInput(path)](std::string& record) mutable {
      return file.read(record);
    });
  };
  return read_files("data::from_tfrecords", std::move(stage), files, open);
}

Dataset from_tfrecords(const Paths& files, const std::vector<Feature>& features) {
  // Parsing one example is quicker than handing it to another thread.
  return from_tfrecords(files).map(
      [&](const Tensor& record) { return parse_example(record, features); }, {.parallel = 1});
}

struct TFRecordWriter::State {
  State(const std::filesystem::path& path, bool gzip)
      : call(fmt::format("data::TFRecordWriter(\"{}\")", path.string())), file(path, gzip) {}

  std::string call;
  io::TFRecordOutput file;
  int exceptions = std::uncaught_exceptions();
};

TFRecordWriter::TFRecordWriter(const std::filesystem::path& path, const TFRecordOptions& options)
    : state_(io::file_call("data::TFRecordWriter", path,
                           [&] { return std::make_unique<State>(path, options.compress); })) {}

TFRecordWriter::TFRecordWriter(TFRecordWriter&& other) noexcept = default;

TFRecordWriter::~TFRecordWriter() {
  if (!state_ || std::uncaught_exceptions() > state_->exceptions) return;
  try {
    close();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `close` is the way to hear of it
  }
}

std::unique_ptr<TFRecordWriter::State> TFRecordWriter::take_state() {
  if (!state_) {
    fail(ErrorCode::failed_precondition,
         "data::TFRecordWriter: the file is closed, or was dropped after an error");
  }
  return std::move(state_);
}

void TFRecordWriter::write(std::string_view record) {
  std::unique_ptr<State> state = take_state();  // so that part of a record is never committed
  io::file_call(state->call, [&] { state->file.write(record); });
  state_ = std::move(state);
}

void TFRecordWriter::write(const Example& example) { write(example.serialize()); }

void TFRecordWriter::close() {
  const std::unique_ptr<State> state = take_state();
  io::file_call(state->call, [&] { state->file.commit(); });
}

std::int64_t write_tfrecords(const std::filesystem::path& path, const Dataset& dataset,
                             const TFRecordOptions& options) {
  if (dataset.is_endless()) fail("data::write_tfrecords: the dataset is endless. Use take.");
  TFRecordWriter writer(path, options);
  std::int64_t count = 0;
  for (const Item& item : dataset.iterate()) {
    if (item.names().empty() && item.size() == 1 && item[0].dtype() == DType::string &&
        item[0].rank() == 0) {
      writer.write(item[0].strings()[0]);
    } else {
      writer.write(to_example(item));
    }
    ++count;
  }
  writer.close();
  return count;
}

}  // namespace tenrill::data
