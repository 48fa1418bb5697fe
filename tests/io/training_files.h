#pragma once

#include <sys/resource.h>
#include <tenrill/core/literal.h>
#include <tenrill/io/checkpoint.h>

#include <algorithm>
#include <csignal>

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
  struct Restore {
    rlimit limit{};
    sighandler_t handler = std::signal(SIGXFSZ, SIG_IGN);
    ~Restore() {
      setrlimit(RLIMIT_FSIZE, &limit);
      std::signal(SIGXFSZ, handler);
    }
  } before;
  getrlimit(RLIMIT_FSIZE, &before.limit);
  const rlimit small{bytes, before.limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  work();
}

}  // namespace training
