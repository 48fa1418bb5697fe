// What TensorBoard makes of the files is checked in training_files_test.py.

#include <tenrill/io/events.h>

#include "io/training_files.h"

namespace {

TEST(EventWriter, SaysWhatIsWrong) {
  const support::TempDir temp;
  support::write_file(temp / "file", "mine");
  EXPECT_ERROR(tr::EventWriter(""), "path is empty");
  EXPECT_ERROR(tr::EventWriter(temp / "file"), "EventWriter(", "file");
  const tr::EventWriter log(temp.path());
  EXPECT_ERROR(log.scalar("", 1, 0), "not empty");
  EXPECT_ERROR(log.text("\xff", "", 0), R"(.text('\xff'))", "UTF-8");
  EXPECT_ERROR(log.histogram("w", tr::tensor({"a"}), 0), "string[1]", "expected floats");
  EXPECT_ERROR(log.histogram("w", {}, 0), ".histogram('w')");
  log.scalar("w", 1, 0);
  EXPECT_ERROR(log.text("w", "", 1), "in use for scalars");
}

TEST(EventWriter, AFullDiskLeavesNoPartOfARecord) {
  const support::TempDir temp;
  const tr::EventWriter log(temp.path());
  const std::filesystem::path file = temp / training::names_in(temp.path()).at(0);
  const std::string before = support::read_file(file);
  EXPECT_ERROR_CODE(training::with_room(before.size() + 20, [&] { log.scalar("loss", 1, 0); }),
                    resource_exhausted);
  EXPECT_EQ(support::read_file(file), before);
  log.scalar("loss", 1, 0);
  EXPECT_THAT(support::read_file(file).substr(before.size()), testing::HasSubstr("loss"));
}

}  // namespace
