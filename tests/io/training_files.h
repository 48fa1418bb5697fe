#pragma once

#include <tenrill/core/literal.h>
#include <tenrill/io/checkpoint.h>

#include <algorithm>

#include "support/file_size_limit.h"
#include "support/support.h"

namespace training {

inline tr::TensorMap weights_at(int step) {
  return {{"step", tr::tensor(step)}, {"w", tr::Tensor::copy(std::vector(500, step), {500})}};
}

/// The step of a checkpoint of `weights_at`, which must be whole.
inline int step_of(const std::filesystem::path& path) {
  const tr::TensorMap loaded = tr::load_checkpoint(path);
  const int step = loaded.at("step").item<int>();
  EXPECT_TRUE(support::same(loaded, weights_at(step)));
  return step;
}

inline std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

/// Runs `work` as if the disk were full once a file has that many bytes.
inline void with_room(rlim_t bytes, const std::function<void()>& work) {
  const support::FileSizeLimit limit(bytes);
  work();
}

}  // namespace training
