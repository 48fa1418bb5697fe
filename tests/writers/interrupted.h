#pragma once

#include "support/support.h"

/// Stops a writer at each of its calls that change a folder.
class Interrupted : public testing::Test {
 protected:
  Interrupted() { std::filesystem::create_directory(live); }

  /// Copies of `live` at each moment of `work`, as a kill would leave it.
  std::vector<std::filesystem::path> moments_of(const std::function<void()>& work) const;

  /// Calls `save(step)` with each of its calls failing in turn. `stored` gives the latest step.
  static void run_out_of_room(const std::function<void(int)>& save,
                              const std::function<int()>& stored);

  const support::TempDir temp;
  const std::filesystem::path live = temp / "live";
};
