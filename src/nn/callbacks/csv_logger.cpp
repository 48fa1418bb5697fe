#include <fcntl.h>
#include <tenrill/nn/callbacks.h>

#include <cerrno>

#include "io/atomic_file.h"
#include "io/file_call.h"
#include "io/text_lines.h"
#include "nn/training/fitting.h"

namespace tenrill::nn {
namespace {

class CsvLog {
 public:
  CsvLog(std::filesystem::path path, const CSVLoggerOptions& options)
      : path_(std::move(path)), options_(options) {}

  void begin() {
    columns.clear();
    length = options_.append ? size_on_disk() : 0;
  }

  void write(Run& run) {
    length = std::min(length, size_on_disk());
    std::string text;
    if (columns.empty()) {
      columns = columns_for(run);
      if (length > 0) text = continuation();
    }
    if (length == 0) text = header() + '\n';
    text += std::to_string(run.epoch());
    for (const std::string& column : columns) {
      text += options_.separator +
              (run.logs().contains(column) ? fmt::format("{}", run.logs().at(column)) : "NA");
    }
    text += '\n';
    length == 0 ? io::write_file(path_, text) : append(text);
    length += std::ssize(text);
  }

  std::vector<std::string> columns;
  std::int64_t length = 0;  // what lies beyond is from a run that was cut off

 private:
  static std::vector<std::string> columns_for(Run& run) {
    Logs all = run.logs();
    if (const Fitting& fitting = Fitting::of(run);
        fitting.has_validation() && !fitting.validates_epoch()) {
      for (const auto& [name, value] : run.logs()) {
        if (name != "learning_rate") all["val_" + name] = value;
      }
    }
    std::vector<std::string> names;
    for (const auto& [name, value] : all) names.push_back(name);
    return names;
  }

  [[nodiscard]] std::int64_t size_on_disk() const {
    return std::filesystem::is_regular_file(path_)
               ? static_cast<std::int64_t>(std::filesystem::file_size(path_))
               : 0;
  }

  [[nodiscard]] std::string header() const {
    std::string text = "epoch";
    for (const std::string& name : columns) {
      const bool is_plain =
          name.find_first_of(std::string("\"\r\n") + options_.separator) == std::string::npos;
      std::string cell;
      for (const char each : name) cell.append(each == '"' ? 2 : 1, each);
      text += options_.separator + (is_plain ? cell : '"' + cell + '"');
    }
    return text;
  }

  // What must come before a new row in a file that is there, perhaps saved by a spreadsheet.
  [[nodiscard]] std::string continuation() const {
    const std::string old = io::read_start(path_, static_cast<std::size_t>(length));
    const std::string_view first =
        io::without_byte_order_mark(std::string_view(old).substr(0, old.find_first_of("\r\n")));
    if (first != header())
      fail("its columns are \"{}\"; expected \"{}\"", first.substr(0, 1000), header());
    return old.ends_with('\n') ? "" : "\n";
  }

  void append(std::string_view text) const {
    const io::Descriptor file(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file || ::ftruncate(file.get(), length) != 0) io::fail_with_errno(errno, "open the file");
    while (!text.empty()) {
      const ssize_t written = ::write(file.get(), text.data(), text.size());
      if (written < 0 && errno != EINTR) {
        const int error = errno;
        // Half a row would spoil the next run's.
        io::fail_with_errno(::ftruncate(file.get(), length) == 0 ? error : errno, "write the file");
      }
      text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
  }

  std::filesystem::path path_;
  CSVLoggerOptions options_;
};

}  // namespace

CSVLogger::CSVLogger(const std::filesystem::path& path, const CSVLoggerOptions& options) {
  const std::string call = fmt::format("CSVLogger(\"{}\")", path.string());
  if (std::string_view(",;\t |").find(options.separator) == std::string_view::npos) {
    fail("{}: the separator is '{}'; expected a comma, a semicolon, a tab, a space or a bar", call,
         options.separator);
  }
  const auto log = std::make_shared<CsvLog>(path, options);
  on_train_begin = [log, call, path](Run& run) {
    if (!run.is_chief()) return;
    io::file_call(call, [&] {
      io::make_folders(path.parent_path());
      log->begin();
    });
  };
  on_epoch_end = [log, call](Run& run) {
    if (run.is_chief()) io::file_call(call, [&] { log->write(run); });
  };
  state_name = "CSVLogger";
  state = [log] {
    return TensorMap{{"columns", Tensor::copy(log->columns, {log->columns.size()})},
                     {"length", ops::index_scalar(log->length)}};
  };
  restore = [log](const TensorMap& saved) {
    log->columns = saved.at("columns").to_vector<std::string>();
    log->length = std::max<std::int64_t>(saved.at("length").item<std::int64_t>(), 0);
  };
}

}  // namespace tenrill::nn
