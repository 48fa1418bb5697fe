#include "data/file_source.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "io/file_call.h"

namespace tenrill::data {
namespace {

class StringRows : public FileRows {
 public:
  explicit StringRows(std::function<bool(std::string&)> read) : read_(std::move(read)) {}

  std::optional<std::size_t> gather() override {
    std::string row;
    if (!read_(row)) return std::nullopt;
    return rows_.emplace_back(std::move(row)).size();
  }

  Item take(std::size_t count) override { return Tensor::copy(std::exchange(rows_, {}), {count}); }

 private:
  std::function<bool(std::string&)> read_;
  std::vector<std::string> rows_;
};

struct FileSource {
  const char* call;
  std::vector<std::filesystem::path> paths;
  std::function<std::unique_ptr<FileRows>(const std::filesystem::path&)> open;
};

class FileChunks {
 public:
  explicit FileChunks(std::shared_ptr<const FileSource> source) : source_(std::move(source)) {}

  std::optional<Item> operator()() {
    while (!failure_ && position_ < source_->paths.size()) {
      if (std::optional<Item> chunk = next_chunk(source_->paths[position_])) return chunk;
    }
    if (failure_) std::rethrow_exception(failure_);
    return std::nullopt;
  }

 private:
  std::optional<Item> next_chunk(const std::filesystem::path& path) {
    std::size_t count = 0;
    bool has_ended = false;
    try {
      io::file_call(source_->call, path, [&] {
        if (!file_) file_ = source_->open(path);
        for (std::size_t bytes = 0; count < chunk_rows && bytes < chunk_bytes; ++count) {
          const std::optional<std::size_t> more = file_->gather();
          has_ended = !more;
          if (has_ended) break;
          bytes += *more;
        }
      });
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    std::optional<Item> chunk;
    if (count > 0) chunk = io::file_call(source_->call, path, [&] { return file_->take(count); });
    if (has_ended) {
      file_.reset();
      ++position_;
    }
    return chunk;
  }

  std::shared_ptr<const FileSource> source_;
  std::size_t position_ = 0;
  std::shared_ptr<FileRows> file_;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<FileRows> string_rows(std::function<bool(std::string&)> read) {
  return std::make_unique<StringRows>(std::move(read));
}

void require_files(const char* call, const Paths& paths) {
  if (paths.all().empty()) fail("{}: got no files; expected one or more", call);
  for (const std::filesystem::path& path : paths.all()) {
    io::file_call(call, path, [&] {
      struct stat status{};
      if (::stat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0) {
        io::fail_with_errno(errno, "open the file");
      }
      if (S_ISDIR(status.st_mode)) fail("it is a folder, not a file");
      if (!S_ISREG(status.st_mode)) {
        fail("it is a pipe or a device, which a second pass could not read. Use from_generator.");
      }
    });
  }
}

Dataset read_files(const char* call, Stage stage, const Paths& paths,
                   std::function<std::unique_ptr<FileRows>(const std::filesystem::path&)> open) {
  require_files(call, paths);
  auto source = std::make_shared<const FileSource>(FileSource{call, paths.all(), std::move(open)});
  return read_rows(std::move(stage),
                   [source](const Opening& /*any*/) { return FileChunks(source); });
}

}  // namespace tenrill::data
