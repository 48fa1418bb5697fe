#include "io/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;

bool is_still_at(const Descriptor& folder, const fs::path& path) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(folder.get(), &opened) == 0 && ::lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

Workspace::Workspace(fs::path path, IfBusy if_busy) : path_(std::move(path)) {
  const std::string action = fmt::format("write in \"{}\"", path_.parent_path().string());
  const int mode = if_busy == IfBusy::wait ? LOCK_EX : LOCK_EX | LOCK_NB;
  while (!lock_) {
    if (::mkdir(path_.c_str(), 0777) != 0 && errno != EEXIST) fail_with_errno(errno, action);
    Descriptor folder(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!folder && errno == ENOENT) continue;
    if (!folder) fail_with_errno(errno, action);
    // Any other error is a file system without locks, where a lone writer must still work.
    if (TEMP_FAILURE_RETRY(::flock(folder.get(), mode)) != 0 && errno == EWOULDBLOCK) return;
    // The writer that we waited for has removed the folder that we opened.
    if (is_still_at(folder, path_)) lock_ = std::move(folder);
  }
  for (const std::string& left_over : list_folder(path_)) fs::remove_all(path_ / left_over);
}

Workspace::~Workspace() {
  if (!lock_) return;
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  // Closing would not unlock it while a forked child has the descriptor.
  ::flock(lock_.get(), LOCK_UN);
}

void publish_draft(const fs::path& draft, const fs::path& target) {
  if (fs::is_directory(draft)) {
    for (const std::string& name : list_folder(draft)) flush_to_disk(draft / name);
  }
  flush_to_disk(draft);
  fs::rename(draft, target);
  flush_name(target);
}

}  // namespace tenrill::io
