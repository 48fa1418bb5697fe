#pragma once

#include <tenrill/tenrill.h>

#include <filesystem>
#include <string>
#include <vector>

namespace bench {

/// A third-party model, or one that make_models.py wrote.
struct TestModel {
  std::string name;
  std::filesystem::path folder;

  [[nodiscard]] std::filesystem::path saved() const { return folder / "model"; }
  /// Only make_models.py writes one.
  [[nodiscard]] std::filesystem::path keras_file() const { return folder / "model.keras"; }
  [[nodiscard]] tenrill::TensorMap inputs() const;
  /// What `tenrill optimize` makes of it. It is tuned once, and kept.
  [[nodiscard]] std::filesystem::path optimized() const;
  /// Its TensorFlow Lite file; empty if it does not convert.
  [[nodiscard]] std::filesystem::path lite() const;
};

/// Those of the names that are there. It says which are not.
std::vector<TestModel> find_models(const std::vector<std::string>& names);

/// The seven that the figures for serving are about, or those in the variable BENCH_MODELS.
std::vector<TestModel> served_models();

}  // namespace bench
