#include "io/event_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <tuple>

#include "base/fail.h"
#include "io/crc32c.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

// TensorBoard reads a folder's files in the order of their names, so the time comes first.
std::string event_file_name() {
  std::array<char, 65> host{};
  ::gethostname(host.data(), host.size() - 1);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
  return fmt::format("events.out.tfevents.{:010}.{:06}.{}.{}.v2", micros / 1'000'000,
                     micros % 1'000'000, host.data(), ::getpid());
}

template <class Number>
std::string little_endian(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string as_tf_record(const std::string& bytes) {
  const std::string length = little_endian(std::uint64_t{bytes.size()});
  return length + little_endian(masked_crc32c(length)) + bytes +
         little_endian(masked_crc32c(bytes));
}

}  // namespace

EventFile::EventFile(const std::filesystem::path& folder) {
  make_folders(folder);
  std::filesystem::path path;
  while (!file_) {
    path = folder / event_file_name();
    const int created =
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (created < 0 && errno != EEXIST) fail_with_errno(errno, "create the event file");
    file_ = Descriptor(created);
  }
  flush_name(path);
  append({.file_version = "brain.Event:2"});
}

void EventFile::append(proto::Event event) const {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  event.wall_time = std::chrono::duration<double>(now).count();
  const std::string record = as_tf_record(proto::serialize(event));
  for (std::string_view rest = record; !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file_.get(), rest.data(), rest.size()));
    if (count < 0) {
      const int error = errno;
      take_back(record.size() - rest.size());
      fail_with_errno(error, "write the event file");
    }
    rest.remove_prefix(static_cast<std::size_t>(count));
  }
}

// Readers stop for good at part of a record, and would miss all that came after it.
void EventFile::take_back(std::size_t bytes) const {
  const off_t end = ::lseek(file_.get(), 0, SEEK_END);
  std::ignore = ::ftruncate(file_.get(), end - static_cast<off_t>(bytes));
}

void EventFile::flush() const {
  // EINVAL is a file system that has no way to flush.
  if (::fsync(file_.get()) != 0 && errno != EINVAL) fail_with_errno(errno, "write the event file");
}

}  // namespace tenrill::io
