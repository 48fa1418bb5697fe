// NumPy writes, and tenrill loads or maps.

#include <sys/stat.h>

#include <cstdint>
#include <fstream>
#include <thread>

#include "io/numpy_files.h"

namespace {

namespace fs = std::filesystem;
using numpy::header;
using numpy::parse;
using numpy::with_header;
using support::same;

constexpr tr::BorrowOptions may_copy{.allow_copy = true};

// The kernel's line about the mapping that holds `address`: its permissions and its file.
std::string mapping_at(const void* address) {
  std::ifstream maps("/proc/self/maps");
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  for (std::string line; std::getline(maps, line);) {
    const std::uintptr_t first = std::stoull(line, nullptr, 16);
    const std::uintptr_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    if (first <= wanted && wanted < end) return line;
  }
  return "";
}

// Runs `read` on a pipe that carries `contents`.
template <class Read>
auto through_pipe(const std::string& contents, const Read& read) {
  const support::TempDir folder;
  EXPECT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { support::write_file(folder / "pipe", contents); });
  return read(folder / "pipe");
}

TEST(LoadNpy, ReadsEveryDtypeVersionByteOrderAndLayout) {
  for (const auto& [name, expected] : numpy::cases()) {
    SCOPED_TRACE(name);
    const std::string file = "cases/" + name + ".npy";
    const tr::Tensor loaded = tr::load_npy(numpy::path(file));
    EXPECT_TRUE(same(loaded, expected));
    EXPECT_TRUE(same(parse(numpy::contents(file)), expected));
    EXPECT_TRUE(same(tr::map_npy(numpy::path(file), may_copy), expected));
    // `same` takes any NaN for any other.
    if (expected.dtype() != tr::DType::string) {
      EXPECT_TRUE(std::ranges::equal(loaded.bytes(), expected.bytes()));
    }
  }
}

TEST(LoadNpy, ReadsTheHeadersOfPython2AndOtherWriters) {
  const tr::Tensor expected = tr::tensor<std::uint8_t>({'a', 'b'});
  for (const char* text : {
           "{u'descr': u'|u1', u'fortran_order': False, u'shape': (2L,), }",
           R"({"shape":(2,),"fortran_order":True,"descr":"<u1"})",
           "{ 'descr' : 'uint8' ,\n\t'fortran_order' : False , 'shape' : ( 2 , ) }",
           "{'descr': ('u1'), 'fortran_order': False, 'shape': ((2,))}",
       }) {
    EXPECT_TRUE(same(parse(with_header(text, "ab", 96)), expected)) << text;
  }
}

TEST(LoadNpy, ReadsTheFirstOfSeveralArraysSavedToOneFile) {
  const std::string first = with_header(header("'|u1'", "()"), "a");
  EXPECT_EQ(parse(first + with_header(header("'|u1'", "()"), "b")).item<std::uint8_t>(), 'a');
}

TEST(LoadNpy, ReadsStringsOfWidthZero) {
  EXPECT_TRUE(same(parse(with_header(header("'|S0'", "(2,)"))), tr::tensor({"", ""})));
  EXPECT_TRUE(same(parse(with_header(header("'>U0'", "(2,)"))), tr::tensor({"", ""})));
}

TEST(LoadNpy, ReadsAPipe) {
  const std::string file = numpy::contents("cases/many-numbers.npy");
  EXPECT_TRUE(same(through_pipe(file, tr::load_npy), parse(file)));
  EXPECT_TRUE(same(through_pipe(numpy::contents("small.npz"), tr::load_npz), numpy::small()));
  EXPECT_ERROR(through_pipe(file, [](const fs::path& pipe) { return tr::map_npy(pipe); }),
               "a pipe");
}

TEST(LoadNpy, AnyNonZeroByteIsTrue) {
  const support::TempDir folder;
  support::write_file(folder / "a.npy", with_header(header("'|b1'", "(3,)"), {"\0\1\7", 3}));
  const tr::Tensor expected = tr::tensor({false, true, true});
  EXPECT_TRUE(same(tr::load_npy(folder / "a.npy"), expected));
  EXPECT_TRUE(same(tr::map_npy(folder / "a.npy", may_copy), expected));
  EXPECT_ERROR(tr::map_npy(folder / "a.npy"), "bool element 2 is the byte 7", "allow_copy");
}

TEST(MapNpy, UsesTheFilesOwnPagesUntilTheLastViewHasGone) {
  const fs::path file = numpy::path("cases/many-numbers.npy");
  const void* address = nullptr;
  {
    const auto view = tr::map_npy(file).reshape({1, -1}).view<std::int64_t>();
    address = view.data();
    EXPECT_THAT(mapping_at(address), testing::HasSubstr(" r--p "));
    EXPECT_THAT(mapping_at(address), testing::EndsWith("many-numbers.npy"));
  }
  EXPECT_THAT(mapping_at(address), testing::Not(testing::HasSubstr("many-numbers.npy")));
}

TEST(MapNpy, SharesEveryFileThatIsLaidOutAsATensor) {
  for (const auto& [name, expected] : numpy::cases()) {
    if (name.find("-little-C") == std::string::npos) continue;
    if (expected.dtype() == tr::DType::string) continue;
    const tr::Tensor mapped = tr::map_npy(numpy::path("cases/" + name + ".npy"));
    EXPECT_TRUE(mapped.is_borrowed()) << name;
    EXPECT_TRUE(same(mapped, expected)) << name;
  }
}

TEST(MapNpy, CopiesOnlyWhenAllowed) {
  const support::TempDir folder;
  support::write_file(folder / "old.npy", with_header(header("'|u1'", "(2,)"), "ab", 80));
  const std::vector<std::pair<fs::path, std::string_view>> files = {
      {numpy::path("cases/int32-little-F-v1.npy"), "Fortran order"},
      {numpy::path("cases/int32-big-C-v1.npy"), "byte order"},
      {numpy::path("cases/bytes-little-C-v1.npy"), "strings"},
      {folder / "old.npy", "start at byte 80"}};
  for (const auto& file : files) {
    EXPECT_ERROR(tr::map_npy(file.first), "map_npy(", file.second, "allow_copy");
    EXPECT_FALSE(tr::map_npy(file.first, may_copy).is_borrowed());
  }
}

TEST(MapNpy, OutlivesTheFileBeingReplacedOrDeleted) {
  const support::TempDir folder;
  tr::save_npy(folder / "a.npy", tr::tensor({1, 2, 3, 4}));
  const tr::Tensor first = tr::map_npy(folder / "a.npy");
  tr::save_npy(folder / "a.npy", first.reshape({2, 2}));
  const tr::Tensor second = tr::map_npy(folder / "a.npy");
  tr::save_npy(folder / "a.npy", tr::tensor(0));
  fs::remove(folder / "a.npy");
  EXPECT_TRUE(same(first, tr::tensor({1, 2, 3, 4})));
  EXPECT_TRUE(same(second, tr::tensor({{1, 2}, {3, 4}})));
}

TEST(LoadNpz, ReadsStoredCompressedStreamedAndZip64Archives) {
  const tr::TensorMap expected = numpy::cases();
  for (const std::string name : {"stored", "compressed", "streamed", "zip64", "zip64-compressed"}) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(same(tr::load_npz(numpy::path(name + ".npz")), expected));
    EXPECT_TRUE(same(tr::parse_npz(numpy::bytes(numpy::contents(name + ".npz"))), expected));
  }
  EXPECT_TRUE(tr::load_npz(numpy::path("empty.npz")).empty());
}

TEST(LoadNpz, ReadsArchivesThatOtherToolsZipped) {
  EXPECT_TRUE(same(tr::load_npz(numpy::path("small-rezipped.npz")), numpy::small()));
  EXPECT_TRUE(same(tr::load_npz(numpy::path("small-no-suffix.npz")), numpy::small()));
}

TEST(LoadNpz, KeepsNamesAsTheyAre) {
  EXPECT_TRUE(same(tr::load_npz(numpy::path("names.npz")), numpy::named()));
  EXPECT_TRUE(same(tr::load_npz(numpy::path("control-names.npz")),
                   {{"a\tb\n", tr::tensor(0)}, {"a\1b", tr::tensor(1)}}));
}

TEST(LoadNpz, ElementsThatLookLikeAnArchiveAreOnlyElements) {
  const tr::TensorMap arrays = tr::load_npz(numpy::path("nested.npz"));
  EXPECT_TRUE(same(arrays.at("end"), tr::tensor({101010256, 0, 0, 0, 0, 0})));
  EXPECT_TRUE(same(tr::load_npz(numpy::path("decoy.npz")).at("end"), arrays.at("end")));
  EXPECT_TRUE(same(tr::parse_npz(arrays.at("zip").bytes().span()), numpy::small()));
}

}  // namespace
