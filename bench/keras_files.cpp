// Keras's files: the way to a first prediction, how loading scales, and how fast the model then is.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <iostream>
#include <optional>
#include <sstream>

#include "benchmarks.h"
#include "child.h"
#include "measure.h"
#include "models.h"

namespace tr = tenrill;

namespace bench {
namespace {

struct FirstAnswer {
  double seconds = 0;
  double largest = 0;
  double peak = 0;
};

FirstAnswer first_answer(const std::vector<std::string>& command, const std::string& request) {
  FirstAnswer answer;
  std::optional<Child> child;
  answer.seconds = seconds_each(
      [&] {
        std::istringstream(child.emplace(command).ask(request)) >> answer.largest >> answer.peak;
      },
      1);
  return answer;
}

void report_first_prediction(const TestModel& model) {
  const std::vector<std::string> self{"/proc/self/exe", "one-keras-file"};
  const std::vector<std::string> python{TENRILL_PYTHON, "-B",
                                        TENRILL_SOURCE_DIR "/bench/first_prediction.py"};
  const std::array<std::string, 2> ways{"keras::load", "Model::load"};
  std::array<std::vector<double>, 2> ratios;
  std::array<FirstAnswer, 2> ours;
  FirstAnswer theirs;
  for (int round = 0; round < 5; ++round) {
    theirs = first_answer(python, model.folder);
    for (const std::size_t way : {0U, 1U}) {
      ours[way] = first_answer(self, ways[way] + ' ' + model.name);
      require(std::abs(ours[way].largest / theirs.largest - 1) < 1e-3, "Keras's answer");
      ratios[way].push_back(theirs.seconds / ours[way].seconds);
    }
  }
  const double runtime = first_answer(self, "demo " + model.name).peak;
  const double weights = static_cast<double>(file_size(model.keras_file())) / 1e6;
  fmt::print("\nFrom start to first prediction, {} ({:.0f} MB). Python: {:.2f} s and {:.0f} MB\n",
             model.name, weights, theirs.seconds, theirs.peak);
  for (const std::size_t way : {0U, 1U}) {
    fmt::print("  {}: {:.2f} s, {:.2f}x as fast; peak {:.0f} MB, or {:.0f} + {:.2f}x the weights\n",
               ways[way], ours[way].seconds, quantile(ratios[way], 0.5), ours[way].peak, runtime,
               (ours[way].peak - runtime) / weights);
  }
}

std::filesystem::path saved_stack(std::int64_t depth, std::int64_t rows, std::int64_t width) {
  const tr::nn::Input input({rows});
  tr::nn::Symbol x = input;
  for (std::int64_t i = 0; i < depth; ++i) x = tr::nn::Dense(width)(x);
  auto path = std::filesystem::path(TENRILL_BENCH_MODELS) / fmt::format("{}x{}.keras", depth, rows);
  tr::keras::save(tr::nn::Model(input, x), path);
  return path;
}

void report_scaling(std::string_view name, const std::filesystem::path& large,
                    const std::filesystem::path& small) {
  const auto load = [](const auto& path) { static_cast<void>(tr::keras::load(path)); };
  Comparison comparison;
  comparison.add_rounds([&] { load(large); }, [&] { seconds_each([&] { load(small); }, 10); }, 5);
  comparison.report(name);
}

void report_speed(const TestModel& model) {
  const tr::Tensor x = model.inputs().at("x");
  const tr::Model exported = tr::Model::load(model.saved());
  const tr::Model served = tr::Model::load(model.keras_file());
  const tr::nn::Model loaded = tr::keras::load(model.keras_file());
  const auto report = [&](std::string_view way, const Work& work) {
    Comparison comparison;
    comparison.add_rounds(work, [&] { exported(x); }, 60);
    comparison.report(fmt::format("{}, {}", model.name, way));
  };
  report("Model::load", [&] { served(x); });
  report("keras::load", [&] { static_cast<void>(loaded.predict(x)); });
}

}  // namespace

void one_keras_file() {
  std::string way;
  std::string name;
  std::cin >> way >> name;
  const TestModel model = find_models({name}).at(0);
  const tr::Tensor x = model.inputs().at("x");
  const tr::Tensor y = [&] {
    if (way == "demo") return tr::Model::load(demo_model)(tr::zeros({1, 28, 28})).only();
    if (way == "Model::load") return tr::Model::load(model.keras_file())(x).only();
    return tr::keras::load(model.keras_file()).predict(x);
  }();
  std::cout << tr::max(y).item<float>() << ' ' << peak_megabytes() << '\n' << std::flush;
}

void keras_files() {
  for (const TestModel& model : find_models({"resnet"})) report_first_prediction(model);
  std::filesystem::create_directories(TENRILL_BENCH_MODELS);
  heading("Loading a .keras file", "one", "ten tenths");
  report_scaling("2,000 layers", saved_stack(2000, 8, 8), saved_stack(200, 8, 8));
  report_scaling("400 MB", saved_stack(1, 100'000, 1000), saved_stack(1, 10'000, 1000));
  heading("A prediction", ".keras", "its export");
  for (const TestModel& model : find_models({"transformer", "mobilenet", "resnet"}))
    report_speed(model);
}

}  // namespace bench
