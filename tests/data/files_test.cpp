// IDX files and lines of text.

#include <sys/stat.h>

#include "data/helpers.h"

namespace data_test {
namespace {

using namespace std::string_literals;
using Idx = WithFiles;
using Lines = WithFiles;

Strings lines_of(const data::Paths& files, const data::TextOptions& options = {}) {
  return elements<std::string>(data::from_text_lines(files, options));
}

TEST_F(Idx, GivesNumPysArrays) {
  for (const std::string dtype : {"u1", "i1", "i2", "i4", "f4", "f8"}) {
    for (const std::string extension : {".idx", ".idx.gz"}) {
      const Tensor expected = answer("idx_" + dtype);
      EXPECT_TRUE(same(data::load_idx(sample(dtype + extension)), expected));
      const Dataset rows = data::from_idx(sample(dtype + extension));
      EXPECT_EQ(rows.size(), 1500);
      EXPECT_TRUE(same((*rows.batch(2000).begin())[0], expected));
    }
  }
}

TEST_F(Idx, RefusesDamagedFiles) {
  const std::string whole = support::read_file(sample("u1.idx"));
  const std::string packed = support::read_file(sample("u1.idx.gz"));
  std::string wrong_sum = packed;
  wrong_sum[packed.size() - 6] ^= 1;
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "not an IDX file"},
      {"P5 28 28", "not an IDX file"},
      {whole.substr(0, 10), "truncated in its header"},
      {whole.substr(0, 8000), "truncated: its header promises uint8[1500,2,3]"},
      {whole + "x", "goes on after"},
      {packed.substr(0, packed.size() - 3), "compressed file is truncated"},
      {wrong_sum, "compressed file is damaged"},
      {"\0\0\x08\x02\x7f\xff\xff\xff\x7f\xff\xff\xff"s, "truncated"},
      {"version https://git-lfs.github.com/spec/v1", "Git LFS"}};
  for (const auto& [bytes, cause] : cases) {
    const std::filesystem::path path = file(bytes);
    const char* const wanted = cause;
    EXPECT_ERROR(data::load_idx(path), "data::load_idx", "données", wanted);
    EXPECT_ERROR(elements<std::uint8_t>(data::from_idx(path).batch(2000)), "data::from_idx",
                 wanted);
  }
  EXPECT_ERROR(data::from_idx(file("\0\0\x08\0x"s)), "scalar");
}

TEST_F(Lines, AreThoseThatPythonReads) {
  expect_items(data::from_text_lines(sample("lines.txt")), "lines");
  expect_items(data::from_text_lines(sample("lines.txt.gz")), "lines");
}

TEST_F(Lines, ComeFromFileAfterFile) {
  EXPECT_EQ(lines_of({file("\uFEFFa\rb"), file(""), file("\uFEFF"), file("c\n")}),
            (Strings{"a", "b", "c"}));
  EXPECT_EQ(lines_of(file("\na\n \t\nb\n\n"), {.skip_blank = true}), (Strings{"a", "b"}));
}

// Long enough for the ends of lines to fall across the ends of buffers and chunks.
TEST_F(Lines, SurviveAnyLengthAndEnding) {
  std::mt19937 random(2);
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    Strings lines{std::string(65'535, 'a'), std::string(200'000, 'b')};
    while (lines.size() < 3000) lines.emplace_back(random() % 90, 'a' + random() % 26);
    std::string text;
    for (const std::string& line : lines) text += line + end;
    EXPECT_TRUE(elements<std::string>(data::from_text_lines(file(text)).batch(500)) == lines);
  }
}

TEST_F(Lines, BeforeAnErrorAreGiven) {
  const std::filesystem::path latin = file("a\nb\ncaf\xE9\n");
  EXPECT_EQ(elements<std::string>(data::from_text_lines(latin).take(2)), (Strings{"a", "b"}));
  EXPECT_ERROR(lines_of(latin), "data::from_text_lines", "line 3 is not UTF-8");
  EXPECT_EQ(lines_of(latin, {.check_utf8 = false}).back(), "caf\xE9");
}

TEST_F(Lines, RefuseWhatIsNoTextFile) {
  EXPECT_ERROR(lines_of(file("\xFF\xFEx\0"s)), "UTF-16", "Save it as UTF-8");
  EXPECT_ERROR(lines_of(file(std::string(tr::limits::max_line_bytes + 1, 'x'))),
               "line 1 is longer");
  EXPECT_ERROR_CODE(data::from_text_lines(folder / "absent"), not_found);
  EXPECT_ERROR(data::from_text_lines(folder.path()), "a folder");
  EXPECT_ERROR(data::from_text_lines(Strings()), "no files");
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_ERROR(data::from_text_lines(folder / "pipe"), "a pipe");
}

}  // namespace
}  // namespace data_test
