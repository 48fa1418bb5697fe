// `fit` on Fashion-MNIST, beside Keras's in trainer.py.

#include <fmt/format.h>

#include <iostream>
#include <sstream>

#include "benchmarks.h"
#include "measure.h"
#include "python.h"
#include "trainer.h"

namespace bench {
namespace {

constexpr std::int64_t all_samples = 60'000;

std::vector<Network> networks() { return {{"mlp", 32, 960}, {"cnn", 64, 128}}; }

// `setting` is an assignment to an environment variable, or empty.
Child start_keras(const Network& network, int steps_per_execution, const std::string& setting) {
  std::vector<std::string> command{"/usr/bin/env", "TF_CPP_MIN_LOG_LEVEL=3"};
  if (!setting.empty()) command.push_back(setting);
  const char* script = TENRILL_SOURCE_DIR "/bench/trainer.py";
  command.insert(command.end(),
                 {TENRILL_PYTHON, "-B", script, network.name, std::to_string(steps_per_execution)});
  return Child(command);
}

struct Footprint {
  double peak = 0;
  double resident = 0;  // Keras's side does not tell
};

// After so many more epochs, of a process that answers as trainer.py does.
Footprint footprint_after(const Child& trainer, int epochs) {
  Footprint footprint;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    double loss = 0;
    std::istringstream(trainer.ask(std::to_string(all_samples))) >> loss >> footprint.peak >>
        footprint.resident;
    require(loss > 0 && loss < 1, "a model that learns");
  }
  return footprint;
}

}  // namespace

void training() {
  for (const Network& network : networks()) {
    const Trainer trainer(network);
    const std::int64_t samples = network.steps_per_round * network.batch_size;
    heading(fmt::format("A step of fit, {}", network.name), "Keras", "tenrill");
    for (const auto& [steps, setting] :
         {std::pair{1, ""}, {64, "TF_ENABLE_ONEDNN_OPTS=0"}, {64, "TF_ENABLE_ONEDNN_OPTS=1"}}) {
      if (!has_python()) break;
      const Child keras = start_keras(network, steps, setting);
      Comparison comparison(static_cast<int>(network.steps_per_round));
      comparison.add_rounds([&] { keras.ask(std::to_string(samples)); },
                            [&] { trainer.fit(samples); }, 5);
      comparison.report(steps == 1 ? "default" : fmt::format("{} steps, {}", steps, setting));
    }
  }
  const Trainer trainer(networks().front());
  heading("Fitting 60,000 samples, mlp", "at once", "in tenths");
  Comparison scaling;
  scaling.add_rounds([&] { trainer.fit(all_samples); },
                     [&] {
                       for (int i = 0; i < 10; ++i) trainer.fit(all_samples / 10);
                     },
                     5);
  scaling.report("one epoch");
}

void one_trainer() {
  std::size_t network = 0;
  std::cin >> network;
  const Trainer trainer(networks().at(network));
  std::cout << "ready\n" << std::flush;
  for (std::int64_t samples = 0; std::cin >> samples;) {
    const double loss = trainer.fit(samples);
    std::cout << loss << ' ' << peak_megabytes() << ' ' << resident_megabytes() << '\n'
              << std::flush;
  }
}

void training_memory() {
  for (std::size_t index = 0; const Network& network : networks()) {
    const Child ours({"/proc/self/exe", "one-trainer"});
    ours.ask(std::to_string(index++));
    const Footprint early = footprint_after(ours, 2);
    const Footprint late = footprint_after(ours, 2);
    fmt::print(
        "Memory of fit, {}: a peak of {:.0f} MB; from epoch 2 to 4, peak {:+.2f} MB and resident "
        "{:+.2f} MB\n",
        network.name, late.peak, late.peak - early.peak, late.resident - early.resident);
    if (!has_python()) continue;
    const double theirs = footprint_after(start_keras(network, 1, ""), 2).peak;
    fmt::print("  Keras's peak is {:.0f} MB, and ours is {:.2f} of that\n", theirs,
               late.peak / theirs);
  }
}

}  // namespace bench
