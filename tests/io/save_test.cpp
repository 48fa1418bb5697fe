// tenrill writes, and NumPy reads.

#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <tenrill/core/buffer.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>
#include <thread>

#include "io/numpy_files.h"
#include "support/file_size_limit.h"

namespace {

namespace fs = std::filesystem;
using support::read_file;
using support::same;

class Save : public testing::Test {
 protected:
  [[nodiscard]] std::ptrdiff_t file_count() const {
    return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
  }

  support::TempDir folder;
  fs::path file = folder / "données 1";
};

// Runs `work` on a thread that file permissions apply to, even when the tests run as root.
void without_privileges(const std::function<void()>& work) {
  std::thread([&] {
    __user_cap_header_struct this_thread{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> none{};
    ASSERT_EQ(syscall(SYS_capset, &this_thread, none.data()), 0);
    work();
  }).join();
}

tr::Tensor random_tensor(std::mt19937& random) {
  using enum tr::DType;
  constexpr std::array dtypes = {boolean, int8,    int16,     int32,      int64,   uint8,  uint16,
                                 uint32,  uint64,  float16,   float32,    float64, qint8,  quint8,
                                 qint16,  quint16, complex64, complex128, qint32,  string, string};
  const auto noise = [&](std::size_t size) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = random() % 4 == 0 ? '\0' : static_cast<char>(random());
    return bytes;
  };
  std::vector<std::int64_t> dims(random() % 5);
  for (std::int64_t& size : dims) size = static_cast<std::int64_t>(random() % 6);
  const tr::Shape shape(dims);
  const tr::DType dtype = dtypes[random() % dtypes.size()];
  if (dtype != string) {
    return tr::Tensor::copy(dtype, numpy::bytes(noise(shape.num_elements() * size_of(dtype))),
                            shape);
  }
  std::vector<std::string> texts(shape.num_elements());
  for (std::string& text : texts) {
    text = noise(random() % 40);
    if (text.ends_with('\0')) text += '.';
  }
  return tr::Tensor::copy(texts, shape);
}

TEST_F(Save, NpyIsByteForByteWhatNumpyWrites) {
  for (const auto& [name, tensor] : numpy::cases()) {
    tr::save_npy(file, tensor);
    EXPECT_TRUE(read_file(file) == numpy::contents("cases/" + name + ".saved")) << name;
  }
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Save, NumpyReadsOurArchives) {
  const tr::TensorMap cases = numpy::cases();
  tr::save_npz(file, cases);
  EXPECT_TRUE(numpy::peer({"same", file, numpy::path("stored.npz"), "stored"}));
  tr::save_npz(file, cases, {.compress = true});
  EXPECT_TRUE(numpy::peer({"same", file, numpy::path("stored.npz"), "compressed"}));
  tr::save_npz(file, numpy::named());
  EXPECT_TRUE(numpy::peer({"same", file, numpy::path("names.npz"), "stored"}));
  tr::save_npz(file, {});
  EXPECT_EQ(read_file(file), numpy::contents("empty.npz"));
}

TEST_F(Save, RandomTensorsComeBackAsTheyWere) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    tr::TensorMap arrays;
    for (int i = 0; i <= round % 7; ++i) arrays.emplace(std::to_string(i), random_tensor(random));
    tr::save_npz(file, arrays, {.compress = round % 2 == 0});
    EXPECT_TRUE(same(tr::load_npz(file), arrays));
    tr::save_npy(file, arrays.at("0"));
    EXPECT_TRUE(same(tr::load_npy(file), arrays.at("0")));
  }
}

TEST_F(Save, AnArchiveDoesNotDependOnTheClock) {
  tr::save_npz(file, numpy::small());
  const std::string first = read_file(file);
  // The time and the date in the zip format: midnight on its first day, 1980-01-01.
  const std::string_view epoch("\0\0\x21\0", 4);
  EXPECT_EQ(first.substr(10, 4), epoch);
  EXPECT_EQ(first.substr(first.rfind("PK\1\2") + 12, 4), epoch);
  tr::save_npz(file, numpy::small());
  EXPECT_EQ(read_file(file), first);
}

TEST_F(Save, RefusesWhatWouldNotComeBackAndKeepsTheOldFile) {
  support::write_file(file, "old");
  const std::vector<std::pair<tr::Tensor, std::string_view>> tensors = {
      {tr::Tensor::copy(std::vector<std::string>{"a", {'b', '\0'}}, {2}), "string 1 ends in a NUL"},
      {tr::ByteBuffer(tr::DType::bfloat16, {2}).freeze(), "bfloat16 has no .npy form"},
      {tr::ByteBuffer(tr::DType::float8_e5m2, {2}).freeze(), "bitcast(DType::uint8)"},
      {tr::Tensor(), "undefined"}};
  for (const auto& row : tensors) {
    EXPECT_ERROR(tr::save_npy(file, row.first), "save_npy(", row.second);
    EXPECT_ERROR(tr::save_npz(file, {{"a", tr::tensor(1)}, {"b", row.first}}), "array \"b\"",
                 row.second);
  }
  const auto save_as = [&](const std::string& name) {
    tr::save_npz(file, {{name, tr::tensor(1)}});
  };
  EXPECT_ERROR(save_as({'a', '\0', 'b'}), "control characters");
  for (const char* name : {"caf\xe9", "\x80", "\xc0\x80", "\xe0\x9f\xbf", "\xed\xa0\x80",
                           "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf5\x80\x80\x80"}) {
    EXPECT_ERROR(save_as(name), "must be UTF-8");
  }
  EXPECT_ERROR(save_as(std::string(65532, 'x')), "a zip archive allows 65535");
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Save, AWriteThatFailsAtAnyByteKeepsTheOldFile) {
  const tr::TensorMap arrays = numpy::small();
  const std::vector<std::function<void()>> saves = {
      [&] { tr::save_npy(file, arrays.at("a")); }, [&] { tr::save_npz(file, arrays); },
      [&] { tr::save_npz(file, arrays, {.compress = true}); }};
  for (const auto& save : saves) {
    save();
    const std::uintmax_t size = fs::file_size(file);
    support::write_file(file, "old");
    for (std::uintmax_t room = 0; room < size; ++room) {
      const auto save_without_room = [&] {
        const support::FileSizeLimit limit(room);
        save();
      };
      ASSERT_TRUE(support::fails(save_without_room, {"cannot write the file"})) << room;
      ASSERT_EQ(read_file(file), "old") << room;
      ASSERT_EQ(file_count(), 1) << room;
    }
  }
}

TEST_F(Save, SaysWhyAPathCannotBeWritten) {
  const tr::Tensor one = tr::tensor(1);
  EXPECT_ERROR(tr::save_npy(folder / "none/a.npy", one), "cannot create a file in", "/none\"");
  EXPECT_ERROR(tr::save_npy(folder.path(), one), "it is a folder");
  EXPECT_ERROR(tr::save_npz(folder / "new/", {}), "it is a folder");
  EXPECT_ERROR(tr::save_npy("", one), "the path is empty");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_ERROR(tr::save_npy(folder / "loop", one), "symbolic links");
  support::write_file(file, "old");
  fs::permissions(file, fs::perms::owner_read);
  without_privileges([&] { EXPECT_ERROR_CODE(tr::save_npy(file, one), permission_denied); });
  EXPECT_EQ(read_file(file), "old");
}

TEST_F(Save, FollowsLinksAndKeepsPermissions) {
  fs::create_symlink(file.filename(), folder / "link");
  const mode_t mask = umask(0027);
  tr::save_npy(folder / "link", tr::tensor(1));
  umask(mask);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms{0640});
  fs::permissions(file, fs::perms{0604});
  tr::save_npy(folder / "link", tr::tensor(2));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms{0604});
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(tr::load_npy(file).item<int>(), 2);
}

TEST_F(Save, WritesIntoAPipeAndLeavesItThere) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  std::string received;
  std::jthread reader([&] { received = read_file(file); });
  tr::save_npz(file, numpy::small());
  reader.join();
  EXPECT_TRUE(same(tr::parse_npz(numpy::bytes(received)), numpy::small()));
  EXPECT_TRUE(fs::is_fifo(file));
}

}  // namespace
