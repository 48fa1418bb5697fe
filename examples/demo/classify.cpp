// Classifies pictures of clothes with a SavedModel, from Keras or from train.cpp.

#include <tenrill/tenrill.h>

#include <cstdint>
#include <cstdio>
#include <exception>
#include <iostream>
#include <string>

namespace tr = tenrill;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: classify MODEL SAMPLES.npz\n";
    return 2;
  }
  const tr::Model model = tr::Model::load(argv[1]);
  const tr::TensorMap samples = tr::load_npz(argv[2]);
  const tr::TensorMap outputs = model({{"image", samples.at("image")}});

  const auto probabilities = outputs.at("probabilities").view<float>();
  const auto labels = samples.at("label").view<std::int32_t>();
  const auto names = samples.at("class_names").to_vector<std::string>();

  std::printf("%-12s %10s   %s\n", "label", "confidence", "truth");
  std::size_t right = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    std::size_t best = 0;
    for (std::size_t j = 1; j < names.size(); ++j) {
      if (probabilities(i, j) > probabilities(i, best)) best = j;
    }
    const auto truth = static_cast<std::size_t>(labels(i));
    std::printf("%-12s %9.1f%%   %s\n", names[best].c_str(), 100.0 * probabilities(i, best),
                names.at(truth).c_str());
    if (best == truth) ++right;
  }
  std::printf("%zu of %zu right, on TensorFlow %s\n", right, labels.size(),
              tr::runtime().version.c_str());
} catch (const std::exception& error) {
  std::cerr << "classify: " << error.what() << '\n';
  return 1;
}
