// What it costs to refuse a file that is past a limit, or that claims more than it holds.

#include <fmt/format.h>
#include <tenrill/tenrill.h>

#include "benchmarks.h"
#include "measure.h"
#include "readers.h"

namespace bench {
namespace {

namespace limits = tenrill::limits;
using File = const std::filesystem::path&;

struct Excess {
  const char* reader;
  const char* what;
  std::function<void(File)> write;
};

// The rest, up to `size`, is zeros that take no room.
auto file_of(std::string bytes, std::uint64_t size = 0) {
  return [bytes = std::move(bytes), size](File file) {
    write_bytes(file, bytes);
    if (size > 0) std::filesystem::resize_file(file, size);
  };
}

auto keras_folder_of(std::string config) {
  return [config = std::move(config)](File folder) { write_keras_folder(folder, config); };
}

std::string npy_of_shape(const std::string& shape) {
  return npy_start("{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape + ")}\n");
}

std::string graph_with_nested_attributes() {
  std::string value;
  for (int depth = 0; depth < 1000; ++depth)
    value = proto_field(10, proto_field(2, proto_field(2, value)));
  return proto_field(1, proto_field(1, "x") + proto_field(5, proto_field(2, value)));
}

void write_npz_bomb(File file) {
  const std::filesystem::path zeros = file.string() + ".npy";
  std::string start = npy_of_shape("600000000,");
  start = npy_start(start.substr(12) + std::string(128 - start.size(), ' '));
  file_of(start, start.size() + 2'400'000'000)(zeros);
  tenrill::save_npz(file, {{"x", tenrill::map_npy(zeros)}}, {.compress = true});
}

std::vector<Excess> excesses() {
  const std::string deep = repeated("[", 500'000);
  return {
      {"npy", "rank 255", file_of(npy_of_shape(repeated("1,", 255)) + "1234")},
      {"npy", "claims 4 TB", file_of(npy_of_shape("1000000000000,"))},
      {"npy", "a header of 2 MB", file_of(npy_start(repeated(" ", 2'000'000)))},
      {"npy", "a deep header", file_of(npy_start("{'descr': " + deep))},
      {"npz", "unpacks to 2.4 GB", write_npz_bomb},
      {"model", "3 GB", file_of("\x08\x01", 3'000'000'000)},
      {"model", "deep attributes", file_of(graph_with_nested_attributes())},
      {"model", "50 million empty nodes", file_of(repeated({"\n\0", 2}, 50'000'000))},
      {"keras", "a config of 135 MB",
       keras_folder_of(repeated(" ", limits::max_keras_config_bytes + 1))},
      {"keras", "a deep config", keras_folder_of(deep)},
      {"keras", "10^12 units",
       keras_folder_of(sequential_config(
           R"(, {"class_name": "Dense", "config": {"name": "a", "units": 1000000000000}})"))},
      {"slices", "a million new axes", file_of(repeated("None,", 1'000'000))},
      {"literal", "a deep list", file_of(deep)},
      {"csv", "a line of 3 GB", file_of("a,b\n1,", 3'000'000'000)},
      {"csv", "a million columns", file_of(repeated("a,", 1'000'000))},
      {"csv", "a quote that never ends", file_of("a\n\"" + repeated("some text\n", 8'000'000))},
      {"lines", "a line of 3 GB", file_of("ab", 3'000'000'000)},
      {"idx", "rank 255", file_of(std::string{0, 0, 8, '\xFF'} + repeated({"\0\0\0\1", 4}, 256))},
      {"idx", "claims 1 TB", file_of({0, 0, 8, 2, 0, 16, 0, 0, 0, 16, 0, 0})},
      {"tf_config", "2 MB", file_of(repeated(" ", 2'000'000))},
      {"tf_config", "deep", file_of(deep)},
  };
}

}  // namespace

void refusals() {
  for (const auto& [reader, what, write] : excesses()) {
    const std::filesystem::path file = fresh_folder() / "file";
    write(file);
    const Reading reading = read_in_child(reader, file);
    require(!reading.error.empty(), "a refusal");
    fmt::print("  {:<34}{:6.3f} s{:6.0f} MB  {}\n", fmt::format("{}: {}", reader, what),
               reading.seconds, reading.megabytes, reading.error);
  }
  fresh_folder();
}

}  // namespace bench
