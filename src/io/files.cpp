#include "io/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/fail.h"
#include "io/descriptor.h"

namespace tenrill::io {

void fail_with_errno(int error, const std::string& action) {
  ErrorCode code = ErrorCode::failed_precondition;
  if (error == ENOENT || error == ENOTDIR) code = ErrorCode::not_found;
  if (error == EACCES || error == EPERM || error == EROFS) code = ErrorCode::permission_denied;
  if (error == ENOSPC || error == EDQUOT || error == ENOMEM || error == EMFILE || error == EFBIG) {
    code = ErrorCode::resource_exhausted;
  }
  fail(code, "cannot {}: {}", action, std::generic_category().message(error));
}

std::string read_start(const std::filesystem::path& path, std::size_t limit) {
  const std::string action = fmt::format("read \"{}\"", path.string());
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) fail_with_errno(errno, action);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail_with_errno(error.value(), action);
  std::string bytes(std::min<std::uintmax_t>(size, limit), '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get()) != 0) fail_with_errno(errno, action);
  return bytes;
}

std::vector<std::string> list_folder(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  if (error) fail_with_errno(error.value(), fmt::format("list \"{}\"", folder.string()));
  std::ranges::sort(names);
  return names;
}

void flush_to_disk(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // EINVAL is a file system that has no way to flush.
  if (!file || (::fsync(file.get()) != 0 && errno != EINVAL))
    fail_with_errno(errno, "write the folder");
}

void flush_name(const std::filesystem::path& path) {
  const std::filesystem::path above = path.has_parent_path() ? path.parent_path() : ".";
  const Descriptor folder(::open(above.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder) ::fsync(folder.get());
}

void make_folders(const std::filesystem::path& folder) {
  std::filesystem::path made;
  for (const std::filesystem::path& part : folder) {
    made /= part;
    if (!std::filesystem::is_directory(made) && std::filesystem::create_directory(made)) {
      flush_name(made);
    }
  }
}

}  // namespace tenrill::io
