#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace tenrill::io {

/// A file that is read from start to end through a small buffer, and unpacked on the way if asked.
class InputStream {
 public:
  /// Refuses a folder and a Git LFS pointer.
  explicit InputStream(const std::filesystem::path& path);

  /// Unpacks the rest, which is in the format of gzip or of zlib.
  void inflate();
  /// Does that if the rest starts as gzip does.
  void inflate_if_gzip();

  /// The next bytes, until the next call. Fewer than `least` only at the end.
  std::string_view peek(std::size_t least = 1) {
    if (end_ - next_ < least) fill(least);
    return {buffer_.data() + next_, end_ - next_};
  }
  /// Moves past bytes that `peek` gave.
  void skip(std::size_t count) noexcept { next_ += count; }

  /// Fills `target` as far as there are bytes, and gives their number.
  std::size_t read(std::span<std::byte> target);

  /// Makes a string or vector the next `size` bytes, if there are that many. It grows as they come,
  /// because a damaged file can claim any size.
  template <class Bytes>
  bool read_into(Bytes& bytes, std::size_t size) {
    constexpr std::size_t first_step = std::size_t{1} << 24;
    bytes.clear();
    while (bytes.size() < size) {
      const std::size_t had = bytes.size();
      // Room that is not touched costs nothing, and saves moving what has come.
      if (bytes.capacity() == had) bytes.reserve(std::min(size, 32 * had));
      bytes.resize(std::min(size, std::max(2 * had, first_step)));
      const auto rest = std::as_writable_bytes(std::span(bytes)).subspan(had);
      if (read(rest) < rest.size()) return false;
    }
    return true;
  }

 private:
  void fill(std::size_t least);

  std::function<std::size_t(std::span<char>)> source_;  // gives 0 only at the end
  std::string buffer_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace tenrill::io
