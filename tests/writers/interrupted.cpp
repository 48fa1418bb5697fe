// A killed process leaves the files as they are at that moment. So this program takes the place of
// the C library's calls that change a folder, and copies the folder before each. It also makes each
// fail in turn, as a full disk can.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "writers/interrupted.h"

namespace {

thread_local const std::function<void()>* observer = nullptr;
thread_local int calls_until_full = 0;  // 0 for never

template <class... Arguments>
int observed_call(long number, Arguments... arguments) {
  if (const auto* observe = std::exchange(observer, nullptr)) {
    (*observe)();
    observer = observe;
  }
  return static_cast<int>(syscall(number, arguments...));
}

template <class... Arguments>
int call_needing_room(long number, Arguments... arguments) {
  if (calls_until_full == 0 || --calls_until_full > 0) return observed_call(number, arguments...);
  errno = ENOSPC;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
int rename(const char* from, const char* to) noexcept {
  return call_needing_room(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}
int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  return call_needing_room(SYS_renameat2, from_folder, from, to_folder, to, flags);
}
int mkdir(const char* path, mode_t mode) noexcept {
  return call_needing_room(SYS_mkdirat, AT_FDCWD, path, mode);
}
int fsync(int file) { return call_needing_room(SYS_fsync, file); }
int unlinkat(int folder, const char* path, int flags) noexcept {
  return observed_call(SYS_unlinkat, folder, path, flags);
}
int remove(const char* path) noexcept {
  return unlinkat(AT_FDCWD, path, 0) == 0 ? 0 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

std::vector<std::filesystem::path> Interrupted::moments_of(
    const std::function<void()>& work) const {
  std::vector<std::filesystem::path> copies;
  const std::function<void()> copy = [&] {
    copies.push_back(temp / std::to_string(copies.size()));
    std::filesystem::copy(live, copies.back(), std::filesystem::copy_options::recursive);
  };
  observer = &copy;
  EXPECT_NO_THROW(work());
  observer = nullptr;
  return copies;
}

void Interrupted::run_out_of_room(const std::function<void(int)>& save,
                                  const std::function<int()>& stored) {
  save(0);
  int failures = 0;
  for (int step = 1, spare = 0; spare == 0; ++step) {
    int expected = stored();
    calls_until_full = step;
    try {
      save(step);
      expected = step;
    } catch (const tr::Error& error) {
      EXPECT_EQ(error.code(), tr::ErrorCode::resource_exhausted) << error.what();
      ++failures;
    }
    spare = std::exchange(calls_until_full, 0);
    EXPECT_EQ(stored(), expected) << "call " << step;
  }
  EXPECT_GT(failures, 0);
}
