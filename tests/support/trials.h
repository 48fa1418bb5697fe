#pragma once

#include <tenrill/core/tensor.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Calls that may well be refused, but must not end the process.
namespace support {

struct Trial {
  std::string title;
  std::function<void()> work;
};

/// Runs them in child processes, each of which has 1 GiB to spare. The test fails for each that
/// crashes, hangs or throws anything but a tr::Error. A child runs the current test again up to
/// this call, so the trials have to be the same each time.
void expect_no_crash(const std::vector<Trial>& trials);

/// What to put in the place of an input.
struct WrongInput {
  std::string title;
  std::function<tenrill::Tensor(const tenrill::Tensor&)> of;
  bool changes_one_size = false;
};

/// Other ranks, dtypes and values, empty shapes, and shapes that are both empty and huge.
const std::vector<WrongInput>& wrong_inputs();

/// Sizes, counts and axes that are wrong, or overflow something.
const std::vector<std::int64_t>& wrong_integers();

}  // namespace support
