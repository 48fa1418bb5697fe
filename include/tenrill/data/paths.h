#pragma once

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace tenrill::data {

/// One file, or several that are read one after another.
class Paths {
 public:
  /// One file.
  template <std::convertible_to<std::filesystem::path> Path>
  Paths(Path path) : all_{std::filesystem::path(std::move(path))} {}
  /// Files in braces.
  Paths(std::initializer_list<std::filesystem::path> paths) : all_(paths) {}
  /// The files in a vector.
  Paths(std::vector<std::filesystem::path> paths) : all_(std::move(paths)) {}
  /// The files that a vector of strings names.
  Paths(const std::vector<std::string>& paths) : all_(paths.begin(), paths.end()) {}

  /// The files, in order.
  [[nodiscard]] const std::vector<std::filesystem::path>& all() const noexcept { return all_; }

 private:
  std::vector<std::filesystem::path> all_;
};

}  // namespace tenrill::data
