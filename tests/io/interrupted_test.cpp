// A killed process leaves the files as they are at that moment. So this program takes the place of
// the C library's calls that change a folder, and copies the folder before each. It also makes each
// fail in turn, as a full disk can.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <set>
#include <utility>

#include "io/training_files.h"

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

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using training::names_in;
using training::step_of;
using training::weights_at;

class Interrupted : public testing::Test {
 protected:
  Interrupted() { fs::create_directory(live); }

  // Copies of `live` at each moment of `work`.
  std::vector<fs::path> moments_of(const std::function<void()>& work) const {
    std::vector<fs::path> copies;
    const std::function<void()> copy = [&] {
      copies.push_back(temp / std::to_string(copies.size()));
      fs::copy(live, copies.back(), fs::copy_options::recursive);
    };
    observer = &copy;
    EXPECT_NO_THROW(work());
    observer = nullptr;
    return copies;
  }

  // Calls `save(step)` with each of its calls failing in turn. `stored` gives the latest step.
  static void run_out_of_room(const std::function<void(int)>& save,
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

  const support::TempDir temp;
  const fs::path live = temp / "live";
};

TEST_F(Interrupted, ASaveLeavesNothingOrTheOldOrTheNew) {
  std::set<int> steps;
  for (const fs::path& left : moments_of([&] {
         tr::save_checkpoint(live / "best", weights_at(1));
         tr::save_checkpoint(live / "best", weights_at(2));
       })) {
    const int step = fs::exists(left / "best") ? step_of(left / "best") : 0;
    EXPECT_TRUE(steps.upper_bound(step) == steps.end()) << left;
    steps.insert(step);
    tr::save_checkpoint(left / "best", weights_at(3));
    EXPECT_EQ(step_of(left / "best"), 3);
    EXPECT_THAT(names_in(left), ElementsAre("best"));
    EXPECT_EQ(names_in(left / "best").size(), 3);
  }
  EXPECT_THAT(steps, ElementsAre(0, 1, 2));
}

TEST_F(Interrupted, AManagerLeavesTheOldOrTheNewAndTheNextOneTidies) {
  tr::CheckpointManager manager(live, {.max_to_keep = 1});
  manager.save(weights_at(1));
  std::set<int> steps;
  for (const fs::path& left : moments_of([&] { manager.save(weights_at(2)); })) {
    steps.insert(step_of(left));
    tr::CheckpointManager later(left, {.max_to_keep = 1});
    EXPECT_EQ(names_in(left).size(), later.all().size() + 1);
    EXPECT_EQ(step_of(later.latest().value()), step_of(left));
    const fs::path next = later.save(weights_at(3));
    EXPECT_THAT(names_in(left), ElementsAre("checkpoint", next.filename().string()));
  }
  EXPECT_THAT(steps, ElementsAre(1, 2));
}

TEST_F(Interrupted, ASaveThatFindsNoRoomLeavesTheOld) {
  run_out_of_room([&](int step) { tr::save_checkpoint(live, weights_at(step)); },
                  [&] { return step_of(live); });
  EXPECT_EQ(names_in(live).size(), 3);
}

TEST_F(Interrupted, AManagerThatFindsNoRoomLeavesTheOld) {
  tr::CheckpointManager manager(live, {.max_to_keep = 1});
  run_out_of_room([&](int step) { manager.save(weights_at(step)); },
                  [&] {
                    EXPECT_EQ(step_of(manager.latest().value()), step_of(live));
                    return step_of(live);
                  });
  EXPECT_EQ(names_in(live).size(), 2);
}

TEST_F(Interrupted, ClearingLeavesTheLatestOrNone) {
  tr::CheckpointManager manager(live);
  manager.save(weights_at(1));
  manager.save(weights_at(2));
  std::set<int> steps;
  for (const fs::path& left : moments_of([&] { manager.clear(); })) {
    const std::optional<fs::path> latest = tr::CheckpointManager(left).latest();
    steps.insert(latest ? step_of(left) : 0);
    EXPECT_EQ(fs::is_empty(left), !latest);
  }
  EXPECT_THAT(steps, ElementsAre(0, 2));
}

}  // namespace
