#include "io/atomic_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>

#include "base/fail.h"
#include "io/files.h"

namespace tenrill::io {

namespace fs = std::filesystem;

AtomicFolder::AtomicFolder(const fs::path& target) {
  if (target.empty()) fail("the path is empty");
  target_ = fs::weakly_canonical(fs::absolute(target));
  if (!target_.has_filename()) target_ = target_.parent_path();
  fs::create_directories(target_.parent_path());
  auto number = std::chrono::steady_clock::now().time_since_epoch().count();
  do {
    temporary_ = target_.parent_path() / fmt::format(".tenrill-{}-{:x}.tmp", ::getpid(), number++);
  } while (!fs::create_directory(temporary_));
}

AtomicFolder::~AtomicFolder() {
  std::error_code ignored;
  fs::remove_all(temporary_, ignored);
}

void AtomicFolder::commit() const {
  for (const fs::path& file : fs::recursive_directory_iterator(temporary_)) flush_to_disk(file);
  if (std::rename(temporary_.c_str(), target_.c_str()) == 0) return;
  // The old folder ends up under the temporary name, and goes with it.
  if ((errno != ENOTEMPTY && errno != EEXIST) ||
      ::renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) != 0) {
    fail_with_errno(errno, "replace the folder");
  }
}

}  // namespace tenrill::io
