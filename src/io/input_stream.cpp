#include "io/input_stream.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "base/fail.h"
#include "io/descriptor.h"
#include "io/file_kind.h"
#include "io/files.h"
#include "io/zlib_library.h"

namespace tenrill::io {
namespace {

constexpr std::size_t input_buffer_bytes = std::size_t{1} << 16;

class Inflater {
 public:
  explicit Inflater(InputStream packed) : packed_(std::move(packed)) {
    constexpr int either_header = 32;
    if (zlib().inflateInit2_(&state_, MAX_WBITS + either_header, ZLIB_VERSION, sizeof state_) !=
        Z_OK) {
      fail(ErrorCode::resource_exhausted, "zlib cannot start");
    }
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { zlib().inflateEnd(&state_); }

  std::size_t read(std::span<char> target) {
    state_.next_out = reinterpret_cast<Bytef*>(target.data());
    state_.avail_out = static_cast<uInt>(target.size());
    while (state_.avail_out == target.size()) {
      const std::string_view bytes = packed_.peek();
      if (std::exchange(has_ended_, bytes.empty() && has_ended_)) {
        if (bytes.empty()) break;
        zlib().inflateReset(&state_);  // `cat a.gz b.gz` is a gzip file too
      }
      state_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
      state_.avail_in = static_cast<uInt>(bytes.size());
      const int result = zlib().inflate(&state_, Z_NO_FLUSH);
      packed_.skip(bytes.size() - state_.avail_in);
      has_ended_ = result == Z_STREAM_END;
      if (result == Z_BUF_ERROR) fail(ErrorCode::data_loss, "the compressed file is truncated");
      if (result != Z_OK && !has_ended_) {
        fail(ErrorCode::data_loss, "the compressed file is damaged: {}",
             state_.msg == nullptr ? "zlib cannot unpack it" : state_.msg);
      }
    }
    return target.size() - state_.avail_out;
  }

 private:
  InputStream packed_;
  z_stream state_{};
  bool has_ended_ = false;
};

}  // namespace

InputStream::InputStream(const std::filesystem::path& path) {
  auto file = std::make_shared<Descriptor>(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!*file) fail_with_errno(errno, "open the file");
  source_ = [file](std::span<char> target) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file->get(), target.data(), target.size()));
    if (count < 0 && errno == EISDIR) fail("it is a folder, not a file");
    if (count < 0) fail_with_errno(errno, "read the file");
    return static_cast<std::size_t>(count);
  };
  refuse_lfs_pointer(peek());
}

void InputStream::inflate() {
  auto inflater = std::make_shared<Inflater>(*this);
  source_ = [inflater](std::span<char> target) { return inflater->read(target); };
  next_ = end_ = 0;
}

void InputStream::inflate_if_gzip() {
  if (peek(2).starts_with("\x1f\x8b")) inflate();
}

void InputStream::fill(std::size_t least) {
  std::memmove(buffer_.data(), buffer_.data() + next_, end_ - next_);
  end_ -= std::exchange(next_, 0);
  buffer_.resize(std::max({buffer_.size(), least, input_buffer_bytes}));
  while (end_ < least) {
    const std::size_t count = source_(std::span(buffer_).subspan(end_));
    if (count == 0) return;
    end_ += count;
  }
}

std::size_t InputStream::read(std::span<std::byte> target) {
  std::size_t done = 0;
  while (done < target.size()) {
    const std::string_view bytes = peek().substr(0, target.size() - done);
    if (bytes.empty()) break;
    std::memcpy(target.data() + done, bytes.data(), bytes.size());
    skip(bytes.size());
    done += bytes.size();
  }
  return done;
}

}  // namespace tenrill::io
