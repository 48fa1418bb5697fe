// What ten times the input costs each reader.

#include <fmt/format.h>
#include <malloc.h>
#include <tenrill/tenrill.h>

#include "benchmarks.h"
#include "measure.h"
#include "readers.h"

namespace bench {
namespace {

namespace tr = tenrill;
using File = const std::filesystem::path&;

struct Growing {
  const char* reader;
  const char* unit;
  std::size_t count;  // of the smaller input
  void (*write)(File file, std::size_t count);
};

// A piece of text for each number.
std::string numbered(std::size_t count, fmt::format_string<std::size_t&> piece) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(piece, i);
  return text;
}

tr::TensorMap many_tensors(std::size_t count) {
  tr::TensorMap tensors;
  while (tensors.size() < count) tensors.emplace(std::to_string(tensors.size()), tr::zeros({64}));
  return tensors;
}

std::string graph_of(std::size_t nodes) {
  std::string graph;
  for (std::size_t i = 0; i < nodes; ++i) {
    graph += proto_field(1, proto_field(1, fmt::format("n{}", i + 1)) + proto_field(2, "NoOp") +
                                (i > 0 ? proto_field(3, fmt::format("^n{}", i)) : ""));
  }
  return graph;
}

void write_features(File file, std::size_t count) {
  tr::Example example;
  for (std::size_t i = 0; i < count; ++i) example.set_floats(std::to_string(i), {1});
  write_bytes(file, example.serialize());
}

void write_idx(File file, std::size_t megabytes) {
  write_bytes(file, std::string{0, 0, 8, 2, 0, 0, static_cast<char>(megabytes >> 8U),
                                static_cast<char>(megabytes), 0, 16, 0, 0} +
                        std::string(megabytes << 20, 'x'));
}

void write_cluster(File file, std::size_t tasks) {
  write_bytes(file, R"({"task": {"type": "worker", "index": 0}, "cluster": {"worker": [)" +
                        numbered(tasks, R"("host{}:1", )") + R"("last:1"]}})");
}

std::vector<Growing> growing_inputs() {
  using Count = std::size_t;
  return {
      {"npy", "floats", 10'000'000, [](File f, Count n) { tr::save_npy(f, tr::ones({n})); }},
      {"npz", "floats, deflated", 10'000'000,
       [](File f, Count n) { tr::save_npz(f, {{"x", tr::ones({n})}}, {.compress = true}); }},
      {"npz", "arrays", 5000, [](File f, Count n) { tr::save_npz(f, many_tensors(n)); }},
      {"checkpoint", "tensors", 2000,
       [](File f, Count n) { tr::save_checkpoint(f, many_tensors(n)); }},
      {"model", "nodes of a SavedModel", 30'000,
       [](File f, Count n) {
         write_bytes(f, "\x08\x01" + proto_field(2, proto_field(2, graph_of(n))));
       }},
      {"model", "nodes of a frozen graph", 5000,
       [](File f, Count n) { write_bytes(f, graph_of(n)); }},
      {"example", "features", 30'000, write_features},
      {"keras", "layers", 300,
       [](File f, Count n) {
         write_keras_folder(
             f, sequential_config(
                    numbered(n, R"(, {{"class_name": "ReLU", "config": {{"name": "a{}"}}}})")));
       }},
      {"slices", "blanks", 3'000'000,
       [](File f, Count n) { write_bytes(f, repeated(" ", n) + ":"); }},
      {"literal", "numbers", 100'000,
       [](File f, Count n) { write_bytes(f, "[" + numbered(n, "{}.5, ") + "]"); }},
      {"csv", "rows", 200'000,
       [](File f, Count n) { write_bytes(f, "a,b\n" + numbered(n, "{},2.5\n")); }},
      {"csv", "columns", 6000,
       [](File f, Count n) {
         write_bytes(f, numbered(n, "c{},") + "last\n" + repeated(repeated("1,", n) + "1\n", 9));
       }},
      {"lines", "lines", 100'000,
       [](File f, Count n) { write_bytes(f, numbered(n, "line {}\n")); }},
      {"tfrecords", "records", 100'000,
       [](File f, Count n) {
         tr::data::TFRecordWriter records(f);
         while (n-- > 0) records.write("a record");
         records.close();
       }},
      {"idx", "MiB", 40, write_idx},
      {"tf_config", "tasks", 400, write_cluster},
  };
}

}  // namespace

void reader_scaling() {
  fmt::print("{:<44}{:>10}{:>8}{:>10}{:>8}\n", "The larger input, and its ratio to a tenth", "ms",
             "ratio", "MB", "ratio");
  for (const auto& [name, unit, count, write] : growing_inputs()) {
    const std::string_view reader = name;
    const std::filesystem::path folder = fresh_folder();
    write(folder / "small", count);
    write(folder / "large", 10 * count);
    Comparison times;
    // Or else only the smaller input would find its memory in place, and save the page faults.
    const auto read_and_release = [&](const char* file) {
      read_here(reader, folder / file);
      malloc_trim(0);
    };
    times.add_rounds([&] { read_and_release("large"); }, [&] { read_and_release("small"); }, 5);
    const Reading small = read_in_child(reader, folder / "small");
    const Reading large = read_in_child(reader, folder / "large");
    require(large.error.empty(), "an input that is read");
    fmt::print("  {:<42}{:>10.0f}{:>8.1f}{:>10.1f}{:>8.1f}\n",
               fmt::format("{}: {} {}", reader, 10 * count, unit),
               1e3 * times.ratio() * times.baseline_seconds(), times.ratio(), large.megabytes,
               large.megabytes / small.megabytes);
  }
  fresh_folder();
}

}  // namespace bench
