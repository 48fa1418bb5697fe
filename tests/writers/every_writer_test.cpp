// Whatever stops a writer, what was there before is still whole.

#include <csignal>
#include <set>

#include "support/file_size_limit.h"
#include "writers/interrupted.h"
#include "writers/writers.h"

namespace {

namespace fs = std::filesystem;

std::set<fs::path> everything_in(const fs::path& folder) {
  return {fs::recursive_directory_iterator(folder), {}};
}

class EveryWriter : public Interrupted, public testing::WithParamInterface<std::size_t> {
 protected:
  const writers::Writer& writer = writers::all()[GetParam()];
  const fs::path path = live / writer.file;
};

TEST_P(EveryWriter, LeavesTheOldOrTheNewAtEachMoment) {
  writer.write(path, 1);
  const std::vector<fs::path> moments = moments_of([&] { writer.write(path, 2); });
  ASSERT_FALSE(moments.empty());
  EXPECT_EQ(writer.read(moments.front() / writer.file), 1);
  for (const fs::path& left : moments)
    EXPECT_THAT(writer.read(left / writer.file), testing::AnyOf(1, 2));
  EXPECT_EQ(writer.read(path), 2);
}

TEST_P(EveryWriter, LeavesTheOldWhenKilledInTheMiddleOfAFile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The child starts this test again, and has to write to the parent's folder.
  constexpr const char* shared = "TENRILL_KILLED_WRITER";
  if (std::getenv(shared) == nullptr) {
    setenv(shared, path.c_str(), 1);
    writer.write(path, 1);
  } else {
    fs::remove_all(temp.path());
  }
  const auto write_until_killed = [&] {
    const support::FileSizeLimit limit(100'000, [](int) { std::raise(SIGKILL); });
    writer.write(std::getenv(shared), 2);
  };
  EXPECT_EXIT(write_until_killed(), testing::KilledBySignal(SIGKILL), "");
  unsetenv(shared);
  EXPECT_EQ(writer.read(path), 1);
  writer.write(path, 3);
  EXPECT_EQ(writer.read(path), 3);
}

TEST_P(EveryWriter, LeavesOnlyTheOldWhenAWriteFails) {
  writer.write(path, 1);
  const std::set<fs::path> before = everything_in(live);
  for (const rlim_t bytes : {0U, 100U, 100'000U}) {
    const support::FileSizeLimit limit(bytes);
    EXPECT_THROW(writer.write(path, 2), tr::Error);
  }
  EXPECT_EQ(writer.read(path), 1);
  EXPECT_EQ(everything_in(live), before);
}

// small_disk.sh mounts one. The room that is left grows until the new version fits.
TEST_P(EveryWriter, LeavesOnlyTheOldOnAFullDisk) {
  const char* disk = std::getenv("TENRILL_SMALL_DISK");
  if (disk == nullptr) GTEST_SKIP() << "there is no small disk";
  const fs::path folder = fs::path(disk) / writer.name;
  fs::create_directory(folder);
  writer.write(folder / writer.file, 1);
  constexpr std::size_t page = 4096;
  support::write_file(folder / "ballast", std::string(fs::space(folder).available, 'x'));
  const std::set<fs::path> before = everything_in(folder);
  int failures = 0;
  for (bool fits = false; !fits;) {
    try {
      writer.write(folder / writer.file, 2);
      fits = true;
    } catch (const tr::Error& error) {
      EXPECT_EQ(error.code(), tr::ErrorCode::resource_exhausted) << error.what();
      EXPECT_EQ(everything_in(folder), before);
      const std::size_t pages = ++failures == 3 ? 53 : 1;  // the middle is all alike
      fs::resize_file(folder / "ballast", fs::file_size(folder / "ballast") - (pages * page));
    }
    EXPECT_EQ(writer.read(folder / writer.file), fits ? 2 : 1);
  }
  EXPECT_GE(failures, 3);
  fs::remove_all(folder);
}

INSTANTIATE_TEST_SUITE_P(, EveryWriter, testing::Range<std::size_t>(0, writers::all().size()),
                         [](const auto& each) { return writers::all()[each.param].name; });

}  // namespace
