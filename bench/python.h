#pragma once

#include <string_view>

#include "measure.h"

namespace bench {

/// Prints `work` against the work of that name in peer.py, in interleaved rounds. Both sides run in
/// batches, beside which a message to Python costs little. It says so if Python is not installed.
void compare_with_python(std::string_view title, const Work& work, std::string_view name);

}  // namespace bench
