#include "io/atomic_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <tuple>
#include <vector>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;  // Linux's own limit
  for (int links = 0; links <= most_links; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
  fail_with_errno(ELOOP, "write the file");
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

void write_all(const Descriptor& file, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file.get(), bytes.data(), bytes.size()));
    if (count < 0) fail_with_errno(errno, "write the file");
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) : target_(follow_links(path)) {
  if (path.empty()) fail("the path is empty");
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_with_errno(errno, "write the file");
  if (S_ISDIR(old.st_mode) || !target_.has_filename()) fail("it is a folder, not a file");
  if (!exists) {
    create_temporary(0666);
    return;
  }
  // Renaming asks only the folder's permission, and would defeat a read-only file.
  if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) {
    fail_with_errno(errno, "write the file");
  }
  // /dev/stdout can lead to a regular file that has no name to be renamed to.
  std::error_code no_name;
  if (S_ISREG(old.st_mode) && fs::equivalent(path, target_, no_name)) {
    create_temporary(0600);
    // Only root can give a file away, and some file systems have no owners or modes at all.
    if (::fchown(file_.get(), old.st_uid, old.st_gid) != 0) {
      std::ignore = ::fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid);
    }
    ::fchmod(file_.get(), old.st_mode & 0777);
    return;
  }
  target_ = path;
  file_ = Descriptor(::memfd_create("tenrill", MFD_CLOEXEC));
  if (!file_) fail_with_errno(errno, "buffer the output");
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

// mkstemp ignores the umask, and the umask cannot be read without racing other threads.
void AtomicFile::create_temporary(mode_t permissions) {
  const fs::path folder = folder_of(target_);
  auto number = std::chrono::steady_clock::now().time_since_epoch().count();
  while (!file_) {
    temporary_ = folder / fmt::format(".tenrill-{}-{:x}.tmp", ::getpid(), number++);
    const int created =
        ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (const int error = errno; created < 0 && error != EEXIST) {
      fail_with_errno(error, fmt::format("create a file in \"{}\"", folder.string()));
    }
    file_ = Descriptor(created);
  }
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  write_all(file_, bytes);
  position_ += bytes.size();
  size_ = std::max(size_, position_);
}

void AtomicFile::seek(std::uint64_t position) {
  if (::lseek(file_.get(), static_cast<off_t>(position), SEEK_SET) < 0) {
    fail_with_errno(errno, "write the file");
  }
  position_ = position;
}

void AtomicFile::commit() {
  if (temporary_.empty()) return copy_into_target();
  // EINVAL is a file system that has no way to flush.
  if (::fsync(file_.get()) != 0 && errno != EINVAL) fail_with_errno(errno, "write the file");
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_with_errno(errno, "replace the file");
  }
  temporary_.clear();
  flush_name(target_);
}

void AtomicFile::copy_into_target() const {
  const Descriptor target(::open(target_.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOCTTY));
  if (!target) fail_with_errno(errno, "open the file");
  std::vector<std::byte> piece(std::size_t{1} << 16);
  for (off_t offset = 0;;) {
    const ssize_t count = ::pread(file_.get(), piece.data(), piece.size(), offset);
    if (count < 0) fail_with_errno(errno, "buffer the output");
    if (count == 0) return;
    write_all(target, std::span(piece).first(static_cast<std::size_t>(count)));
    offset += count;
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(bytes)));
  file.commit();
}

}  // namespace tenrill::io
