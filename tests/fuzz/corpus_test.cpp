// The corpus without libFuzzer. A file whose name starts with "bad" has to be refused.

#include "fuzz/targets.h"
#include "support/support.h"

namespace {

namespace fs = std::filesystem;

class Corpus : public testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    const fs::path folder = support::source_path("tests/fuzz/corpus") / target.name;
    for (const fs::path& path : fs::directory_iterator(folder))
      files[path.filename()] = support::read_file(path);
    ASSERT_GE(files.size(), 2U);
  }

  const fuzz::Target& target = fuzz::targets()[GetParam()];
  std::map<std::string, std::string> files;
};

TEST_P(Corpus, IsReadOrRefused) {
  for (const auto& [name, bytes] : files) {
    if (name.starts_with("bad")) {
      EXPECT_FALSE(fuzz::accepts(target, bytes)) << name;
    } else {
      EXPECT_NO_THROW(target.read(bytes)) << name;
    }
  }
}

TEST_P(Corpus, FailsOnlyWithAnErrorWhenDamaged) {
  std::mt19937 chance(1);
  for (const auto& [name, bytes] : files) {
    for (int turn = 0; turn < 12 && !bytes.empty(); ++turn) {
      std::string damaged = bytes;
      damaged[chance() % bytes.size()] = static_cast<char>(chance());
      if (turn % 3 == 0) damaged.resize(chance() % bytes.size());
      if (turn > 3 && target.reads_json) damaged = fuzz::mutated_json(bytes, chance);
      EXPECT_NO_THROW(fuzz::accepts(target, damaged)) << name << ", turn " << turn;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Corpus, testing::Range<std::size_t>(0, fuzz::targets().size()),
                         [](const auto& each) {
                           return std::string(fuzz::targets()[each.param].name);
                         });

}  // namespace
