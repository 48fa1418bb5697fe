#include "models.h"

#include <fmt/format.h>

#include <cstdlib>
#include <iterator>
#include <sstream>

namespace tr = tenrill;
namespace fs = std::filesystem;

namespace bench {

tr::TensorMap TestModel::inputs() const {
  return tr::load_npz(folder / "cases/serving_default.in.npz");
}

fs::path TestModel::optimized() const {
  fs::path output = fs::path(TENRILL_BENCH_MODELS) / "optimized" / name;
  if (!fs::exists(output)) {
    const tr::Model model = tr::Model::load(saved());
    model.tune(inputs());
    model.save_optimized(output);
  }
  return output;
}

fs::path TestModel::lite() const {
  const fs::path file = fs::path(TENRILL_BENCH_MODELS) / (name + ".tflite");
  return fs::exists(file) && !fs::is_empty(file) ? file : fs::path();
}

std::vector<TestModel> find_models(const std::vector<std::string>& names) {
  std::vector<TestModel> models;
  for (const std::string& name : names) {
    const fs::path made = fs::path(TENRILL_BENCH_MODELS) / name;
    const fs::path folder = fs::exists(made) ? made : fs::path(TENRILL_SHARED_MODELS) / name;
    if (fs::exists(folder)) {
      models.push_back({name, folder});
    } else {
      fmt::print("There is no model {}.\n", name);
    }
  }
  return models;
}

std::vector<TestModel> served_models() {
  const char* chosen = std::getenv("BENCH_MODELS");
  std::istringstream names(chosen != nullptr
                               ? chosen
                               : "mnist-mlp lstm dtln transformer guesslang basic-pitch mobilenet");
  return find_models({std::istream_iterator<std::string>(names), {}});
}

}  // namespace bench
