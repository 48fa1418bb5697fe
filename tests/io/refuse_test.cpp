// Files that are damaged, that lie about their size, or that hold something else.

#include <tenrill/base/limits.h>

#include "io/numpy_files.h"

namespace {

using numpy::header;
using numpy::parse;
using numpy::with_header;
using Rows = std::vector<std::pair<std::string, std::string_view>>;

// A copy of exactly this size, so that ASan sees a read past its end.
std::vector<std::byte> first_bytes(const std::string& file, std::size_t count) {
  const std::span start = numpy::bytes(file).first(count);
  return {start.begin(), start.end()};
}

TEST(RefuseNpy, NamesWhatNumpyWroteThatNoTensorHolds) {
  const Rows rows = {{"object", "object array, which is pickled"},
                     {"structured", R"(structured, with the fields "x", "inner")"},
                     {"structured-unicode", "structured"},
                     {"datetime", "datetime64"},
                     {"timedelta", "timedelta64"},
                     {"longdouble", "is longdouble"},
                     {"clongdouble", "is clongdouble"},
                     {"bfloat16", "how NumPy saves bfloat16"},
                     {"float8_e5m2", "how NumPy saves float8"},
                     {"float8_e4m3fn", "how NumPy saves float8"},
                     {"void", "raw bytes of no known type"},
                     {"surrogate", "string 1 holds U+D800"},
                     {"beyond-unicode", "string 0 holds U+110000"},
                     {"pickle", "a Python pickle"},
                     {"gzip", "compressed with gzip"},
                     {"crlf", "CRLF"}};
  for (const auto& row : rows) {
    const std::string file = numpy::path("refused/" + row.first + ".npy");
    EXPECT_ERROR(tr::load_npy(file), "load_npy(\"" + file + "\"): ", row.second);
    EXPECT_ERROR(tr::map_npy(file, {.allow_copy = true}), "map_npy(", row.second);
  }
}

TEST(RefuseNpy, SaysWhatIsWrongWithAHeader) {
  const Rows rows = {
      {"", "expected a value at the end"},
      {"[1, 2]", "not a dictionary"},
      {"{'descr", "closing quote"},
      {"{'descr' '<f4'}", "expected ':'"},
      {header("'<f4'", "()") + " x", "expected nothing more"},
      {header("'<f4'", "(2 3)"), "expected ',' or ')'"},
      {header("np.dtype('f4')", "()"), "expected a value at \"np.dtype"},
      {std::string(900, '('), "levels deep"},
      {"{'descr': '<f4', 'shape': ()}", "no 'fortran_order'"},
      {"{'descr': '<f4', 'shape': (), 'fortran_order': 1}", "not True or False"},
      {header("'<f4'", "(), 'extra': None"), "more keys"},
      {header("4", "()"), "'descr' is not a dtype"},
      {header("'<i3'", "()"), "dtype '<i3'"},
      {header("''", "()"), "dtype ''"},
      {header("'|S-1'", "()"), "dtype '|S-1'"},
      {header("'<U99999999999'", "()"), "dtype '<U99999999999'"},
      {header("[('qint8', '<f4')]", "()"), "structured"},
      {header("'<f4'", "(2)"), "not a tuple of sizes"},
      {header("'<f4'", "(-1,)"), "not a tuple of sizes"},
      {header("'<f4'", "(True,)"), "not a tuple of sizes"},
  };
  for (const auto& row : rows) EXPECT_ERROR(parse(with_header(row.first)), row.second) << row.first;
  EXPECT_ERROR(parse({"\x93NUMPY\4\0\0\0", 10}), "version is 4.0");
}

// No machine has 2^50 bytes: allocating first would end in another message.
TEST(RefuseNpy, ChecksClaimsBeforeAllocating) {
  const auto file = numpy::path("refused/huge.npy");
  EXPECT_ERROR(tr::load_npy(file), "needs 1125899906842624 bytes, but 0 follow");
  EXPECT_ERROR(tr::map_npy(file), "needs 1125899906842624 bytes, but 0 follow");
  std::string ones;
  for (std::size_t axis = 0; axis <= tr::limits::max_rank; ++axis) ones += "1,";
  const Rows rows = {
      {header("'<U1000000000'", "(1000000,)"), "needs 4000000000000000 bytes"},
      {header("'|S0'", "(1125899906842624,)"), "strings of width 0"},
      {header("'|S0'", "(4294967296, 4294967296)"), "too large"},
      {header("'<f4'", "(4611686018427387904,)"), "too large"},
      {header("'<f4'", "(4294967296, 4294967296, 0)"), "too large"},
      {header("'<f4'", "(18446744073709551617,)"), "fits in 63 bits"},
      {header("'<f4'", "(" + ones + ")"), "255 dimensions"},
  };
  for (const auto& row : rows) EXPECT_ERROR(parse(with_header(row.first)), row.second) << row.first;
  EXPECT_ERROR(parse({"\x93NUMPY\2\0\xff\xff\xff\xff", 12}), "claims to be 4294967295 bytes");
  EXPECT_ERROR(parse({"\x93NUMPY\1\0\xff\xff", 10}), "needs 65535 more bytes, but 0 follow");
}

TEST(RefuseNpz, SaysWhatIsWrongWithAnArchive) {
  const Rows rows = {
      {"huge-header", "needs 1125899906842624 bytes, but 0 follow"},
      {"huge-stored", "claims 1125899906842752 bytes of an archive"},
      {"huge-unpacked", "unpack to 1125899906842752, which they cannot"},
      {"huge-deflated", "unpack to 1125899906842752, which they cannot"},
      {"huge-count", "damaged"},
      {"overlapping", "entries overlap"},
      {"shorter", "array \"a\": the archive is damaged"},
      {"longer", "array \"a\": the archive is damaged"},
      {"bad-crc", "array \"a\": the archive is damaged: the data does not match its CRC"},
      {"bad-crc-deflated", "CRC"},
      {"bad-crc-after-array", "CRC"},
      {"renamed", "its index lists \"b.npy\", but there is no such entry"},
      {"twice", "two arrays of that name"},
      {"encrypted", "is encrypted"},
      {"bzip2", "compressed with bzip2"},
      {"lzma", "compressed with LZMA"},
      {"not-arrays", "array \"config.json\": not an .npy file"},
      {"object", "array \"labels\": dtype '|O' is an object array, which is pickled"}};
  for (const auto& row : rows) {
    const std::string file = numpy::path("refused/" + row.first + ".npz");
    EXPECT_ERROR(tr::load_npz(file), "load_npz(\"" + file + "\"): ", row.second);
  }
}

TEST(Refuse, TruncationAtEveryLength) {
  for (const std::string name : {"int16-little-C-v1", "int16-big-F-v2", "unicode-little-C-v3"}) {
    const std::string file = numpy::contents("cases/" + name + ".npy");
    for (std::size_t size = 1; size < file.size(); ++size) {
      EXPECT_ERROR(tr::parse_npy(first_bytes(file, size)), "truncated") << name << ' ' << size;
    }
  }
  for (const std::string name : {"small", "small-compressed", "small-zip64", "empty"}) {
    const std::string file = numpy::contents(name + ".npz");
    for (std::size_t size = 1; size < file.size(); ++size) {
      EXPECT_ERROR(tr::parse_npz(first_bytes(file, size)), "truncated") << name << ' ' << size;
    }
  }
}

TEST(Refuse, TruncationAfterElementsThatLookLikeTheEndOfAnArchive) {
  const std::string file = numpy::contents("nested.npz");
  for (std::size_t size = 1; size < file.size(); ++size) {
    EXPECT_ERROR_CODE(tr::parse_npz(first_bytes(file, size)), data_loss) << size;
  }
}

TEST(Refuse, ADamagedByteNeverChangesWhatAnArchiveHolds) {
  const tr::TensorMap expected = numpy::small();
  for (const std::string name : {"small", "small-compressed", "small-zip64"}) {
    const std::string file = numpy::contents(name + ".npz");
    for (std::size_t at = 0; at < file.size(); ++at) {
      for (const std::byte change : {std::byte{0x01}, std::byte{0x02}, std::byte{0xff}}) {
        std::vector<std::byte> damaged = first_bytes(file, file.size());
        damaged[at] ^= change;
        try {
          const tr::TensorMap arrays = tr::parse_npz(damaged);
          EXPECT_TRUE(arrays.contains("a") && arrays.contains("b") &&
                      support::same(arrays, expected))
              << name << ' ' << at;
        } catch (const tr::Error& error) {
          EXPECT_NE(error.code(), tr::ErrorCode::resource_exhausted) << name << ' ' << at;
        }
      }
    }
  }
}

TEST(Refuse, SaysWhatAnotherKindOfFileIs) {
  const Rows rows = {
      {"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "git lfs pull"},
      {"", "it is empty"},
      {"<!DOCTYPE html><title>404</title>", "a web page"},
      {"\x89HDF\r\n\x1a\n", "an HDF5 file"},
      {"1,2\n3,4", R"(it starts with "1,2\x0a3,4")"}};
  const support::TempDir folder;
  for (const auto& row : rows) {
    support::write_file(folder / "file", row.first);
    EXPECT_ERROR(tr::load_npy(folder / "file"), row.second);
    EXPECT_ERROR(tr::map_npy(folder / "file"), row.second);
    EXPECT_ERROR(tr::load_npz(folder / "file"), row.second);
  }
  EXPECT_ERROR(tr::load_npy(numpy::path("small.npz")), "Read it with load_npz");
  EXPECT_ERROR(tr::load_npy(numpy::path("empty.npz")), "Read it with load_npz");
  EXPECT_ERROR(tr::load_npz(numpy::path("cases/many-numbers.npy")), "Read it with load_npy");
}

TEST(Refuse, APathThatIsNoFile) {
  const support::TempDir folder;
  EXPECT_ERROR(tr::load_npy(folder / "none.npy"), "none.npy", "No such file");
  EXPECT_ERROR_CODE(tr::load_npz(folder / "none.npz"), not_found);
  EXPECT_ERROR(tr::map_npy(folder.path()), "it is a folder");
}

}  // namespace
