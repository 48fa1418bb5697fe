#include "readers.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <tenrill/tenrill.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include "benchmarks.h"
#include "child.h"
#include "cli/value.h"
#include "measure.h"

namespace bench {
namespace {

namespace tr = tenrill;
using File = const std::filesystem::path&;

std::string bytes_in(File file) {
  std::string bytes(std::filesystem::file_size(file), '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

void drain(const tr::data::Dataset& items) {
  for ([[maybe_unused]] const tr::data::Item& item : items.batch(1024)) {
  }
}

void allow_two_more_gibibytes() {
  std::array<rlim_t, 6> pages{};
  std::ifstream sizes("/proc/self/statm");
  for (rlim_t& each : pages) sizes >> each;
  const rlim_t most = (pages.back() * static_cast<rlim_t>(getpagesize())) + (rlim_t{2} << 30);
  const rlimit limit{most, most};
  require(setrlimit(RLIMIT_DATA, &limit) == 0, "a limit on memory");
}

}  // namespace

void read_here(std::string_view reader, File file) {
  static const std::map<std::string_view, void (*)(File)> readers{
      {"npy", [](File f) { std::ignore = tr::load_npy(f); }},
      {"npz", [](File f) { std::ignore = tr::load_npz(f); }},
      {"model", [](File f) { tr::inspect_model(f); }},
      {"example", [](File f) { std::ignore = tr::Example::parse(bytes_in(f)); }},
      {"checkpoint", [](File f) { std::ignore = tr::load_checkpoint(f); }},
      {"keras", [](File f) { std::ignore = tr::keras::load(f); }},
      {"slices", [](File f) { std::ignore = tr::zeros({2})(bytes_in(f)); }},
      {"literal", [](File f) { tr::cli::read_value(bytes_in(f), {}); }},
      {"csv", [](File f) { std::ignore = tr::data::load_csv(f); }},
      {"lines", [](File f) { drain(tr::data::from_text_lines(f)); }},
      {"tfrecords", [](File f) { drain(tr::data::from_tfrecords(f)); }},
      {"idx", [](File f) { std::ignore = tr::data::load_idx(f); }},
      {"tf_config", [](File f) { std::ignore = tr::distribute::parse_tf_config(bytes_in(f)); }}};
  readers.at(reader)(file);
}

void one_reader() {
  std::string reader;
  std::string file;
  std::getline(std::cin >> reader >> std::ws, file);
  std::ignore = tr::zeros({1}) + 1;
  allow_two_more_gibibytes();
  const double before = peak_megabytes();
  std::string error;
  const double seconds = seconds_each(
      [&] {
        try {
          read_here(reader, file);
        } catch (const tr::Error& refusal) {
          error = refusal.what();
        }
      },
      1);
  std::ranges::replace(error, '\n', ' ');
  std::cout << seconds << ' ' << peak_megabytes() - before << ' '
            << error.substr(error.size() - std::min<std::size_t>(error.size(), 70)) << '\n'
            << std::flush;
}

Reading read_in_child(std::string_view reader, File file) {
  const Child child({std::filesystem::read_symlink("/proc/self/exe"), "one-reader"});
  std::istringstream answer(child.ask(fmt::format("{} {}", reader, file.string())));
  Reading reading{};
  std::getline(answer >> reading.seconds >> reading.megabytes >> std::ws, reading.error);
  return reading;
}

std::filesystem::path fresh_folder() {
  const std::filesystem::path folder = TENRILL_BENCH_MODELS "/readers";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  return folder;
}

void write_bytes(File file, std::string_view bytes) { tr::write_file(file, tr::tensor(bytes)); }

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::string npy_start(std::string header) {
  const auto size = static_cast<std::uint32_t>(header.size());
  header.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  return std::string("\x93NUMPY\2") + '\0' + header;
}

std::string proto_field(int number, std::string_view bytes) {
  std::string field(1, static_cast<char>(number << 3 | 2));
  std::size_t size = bytes.size();
  for (; size > 0x7F; size >>= 7) field += static_cast<char>(size | 0x80);
  return (field += static_cast<char>(size)) += bytes;
}

void write_keras_folder(File folder, std::string_view config) {
  write_bytes(folder / "config.json", config);
  write_bytes(folder / "metadata.json", R"({"keras_version": "3.9"})");
  tr::keras::save_weights(tr::nn::Sequential(tr::nn::Input({3}), tr::nn::Identity()),
                          folder / "model.weights.h5");
}

std::string sequential_config(std::string_view layers) {
  return fmt::format(R"({{"class_name": "Sequential", "config": {{"name": "model", "layers": [
      {{"class_name": "InputLayer", "config": {{"name": "x", "batch_shape": [null, 3]}}}}{}]}}}})",
                     layers);
}

}  // namespace bench
