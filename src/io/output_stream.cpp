#include "io/output_stream.h"

#include <array>

#include "base/fail.h"
#include "io/zlib_library.h"

namespace tenrill::io {
namespace {

constexpr std::size_t output_buffer_bytes = std::size_t{1} << 16;

}  // namespace

struct OutputStream::Deflater {
  Deflater() {
    constexpr int gzip_header = 16;
    constexpr int default_memory_level = 8;
    if (zlib().deflateInit2_(&state, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_header,
                             default_memory_level, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
                             sizeof state) != Z_OK) {
      fail(ErrorCode::resource_exhausted, "zlib cannot start");
    }
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { zlib().deflateEnd(&state); }

  z_stream state{};
  std::array<std::byte, output_buffer_bytes> packed{};
};

OutputStream::OutputStream(const std::filesystem::path& path, bool gzip)
    : file_(path), deflater_(gzip ? std::make_unique<Deflater>() : nullptr) {}

OutputStream::~OutputStream() = default;

void OutputStream::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, output_buffer_bytes - buffer_.size());
    buffer_ += part;
    bytes.remove_prefix(part.size());
    if (buffer_.size() == output_buffer_bytes) drain(false);
  }
}

void OutputStream::commit() {
  drain(true);
  file_.commit();
}

void OutputStream::drain(bool is_last) {
  if (deflater_) {
    auto& [state, packed] = *deflater_;
    state.next_in = reinterpret_cast<Bytef*>(buffer_.data());
    state.avail_in = static_cast<uInt>(buffer_.size());
    do {
      state.next_out = reinterpret_cast<Bytef*>(packed.data());
      state.avail_out = output_buffer_bytes;
      zlib().deflate(&state, is_last ? Z_FINISH : Z_NO_FLUSH);
      file_.write(std::span(packed).first(packed.size() - state.avail_out));
    } while (state.avail_out == 0);
  } else {
    file_.write(std::as_bytes(std::span(buffer_)));
  }
  buffer_.clear();
}

}  // namespace tenrill::io
