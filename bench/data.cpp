// Whether datasets stream in constant memory, and in a time that is linear in the data.

#include <fmt/format.h>
#include <tenrill/tenrill.h>

#include <filesystem>
#include <fstream>

#include "benchmarks.h"
#include "measure.h"
#include "python.h"

namespace tr = tenrill;

namespace bench {
namespace {

using tr::data::Dataset;
using tr::data::Item;

// The same rows in each format, for as long as this lives.
class DataFiles {
 public:
  explicit DataFiles(std::int64_t rows)
      : folder_(fmt::format("{}/data-{}", TENRILL_BENCH_MODELS, rows)) {
    std::filesystem::create_directories(folder_);
    std::ofstream table(csv());
    std::ofstream idx(folder_ / "rows.idx", std::ios::binary);
    tr::data::TFRecordWriter records(folder_ / "rows.tfrecord");
    table << "a,b,c,d,label\n";
    for (const std::int64_t word : {std::int64_t{0x0802}, rows, std::int64_t{64}}) {
      for (const int shift : {24, 16, 8, 0}) idx.put(static_cast<char>(word >> shift));
    }
    for (std::int64_t i = 0; i < rows; ++i) {
      const float x = static_cast<float>(i % 997) / 64;
      table << fmt::format("{:.4f},{:.4f},{:.4f},{:.4f},{}\n", x, x + 1, -x, x * 9, i % 10);
      idx << std::string(64, static_cast<char>(i));
      records.write(tr::Example().set_floats("x", {x, x + 1, -x, x * 9}).set_ints("y", {i % 10}));
    }
    records.close();
  }
  DataFiles(const DataFiles&) = delete;
  DataFiles& operator=(const DataFiles&) = delete;
  ~DataFiles() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::filesystem::path csv() const { return folder_ / "rows.csv"; }

  /// Each format, in batches.
  [[nodiscard]] std::vector<std::pair<const char*, Dataset>> pipelines() const {
    const auto parse = [](const tr::Tensor& records) {
      return tr::data::parse_example(records,
                                     {{.name = "x", .shape = {4}}, {"y", tr::DType::int64}});
    };
    return {
        {"CSV", tr::data::from_csv(csv(), {.label = "label"}).batch(256)},
        {"text lines", tr::data::from_text_lines(csv()).skip(1).batch(256)},
        {"TFRecords", tr::data::from_tfrecords(folder_ / "rows.tfrecord").batch(256).map(parse)},
        {"IDX", tr::data::from_idx(folder_ / "rows.idx").batch(256)}};
  }

 private:
  std::filesystem::path folder_;
};

Work reading(const Dataset& batches, std::int64_t rows, int passes = 1) {
  return [=] {
    std::int64_t seen = 0;
    for (int pass = 0; pass < passes; ++pass) {
      for (const Item& batch : batches) seen += batch[0].shape()[0];
    }
    require(seen == rows * passes, "every row");
  };
}

void report_streaming(std::string_view name, const Dataset& batches, std::int64_t rows) {
  double early = 0;
  double peak = 0;
  std::int64_t seen = 0;
  for (const Item& batch : batches) {
    seen += batch[0].shape()[0];
    double& highest = seen <= rows / 10 ? early : peak;
    highest = std::max(highest, resident_megabytes());
  }
  require(seen == rows, "every row");
  fmt::print("Peak resident memory after the first tenth of {} {}: {:+.2f} MB, from {:.0f} MB\n",
             rows, name, peak - early, early);
}

}  // namespace

void datasets() {
  constexpr std::int64_t rows = 50'000;
  const DataFiles small(rows);
  const DataFiles large(10 * rows);
  const auto of_small = small.pipelines();
  heading("Reading 500,000 rows", "one file", "ten smaller");
  for (std::size_t i = 0; const auto& [name, batches] : large.pipelines()) {
    Comparison comparison;
    comparison.add_rounds(reading(batches, 10 * rows), reading(of_small[i++].second, rows, 10), 5);
    comparison.report(name);
  }
  if (!has_python()) return;
  const Child python = start_python();
  const Dataset slices =
      tr::data::from_tensor_slices(tr::zeros({10'000, 784})).shuffle(10'000).batch(32);
  heading("A pass", "Python", "tenrill");
  compare_with(python, "slices", reading(slices, 10'000), 1, 21).report("10,000 images, shuffled");
  compare_with(python, "csv\t" + small.csv().string(), reading(of_small[0].second, rows), 1, 21)
      .report("50,000 rows of CSV");
}

void dataset_memory() {
  constexpr std::int64_t rows = 4'000'000;
  for (const DataFiles files(rows); const auto& [name, batches] : files.pipelines()) {
    report_streaming(fmt::format("rows of {}", name), batches.shuffle(40).prefetch(), rows);
  }

  const Dataset few = tr::data::range(8).shuffle(8).map([](const tr::Tensor& x) { return x * 2; });
  const Work pass = reading(few.batch(4).prefetch(), 8);
  report_growth("passes", pass, 100, 10'000);

  constexpr std::int64_t count = 50'000;
  const tr::Shape megabyte{250'000};
  const Dataset blocks = tr::data::from_generator(
      {{tr::DType::float32, megabyte}}, [&] { return tr::Buffer<float>(megabyte).freeze(); });
  const auto scale = [](const tr::Tensor& x) { return x * 2; };
  report_streaming("generated items of 1 MB",
                   blocks.take(count).map(scale).shuffle(16).batch(4).prefetch(), count);
}

}  // namespace bench
