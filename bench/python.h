#pragma once

#include <string_view>

#include "child.h"
#include "measure.h"

namespace bench {

bool has_python();

/// Starts peer.py.
Child start_python();

/// Times the work of that name in peer.py against `work`, each `batch` times in a round.
Comparison compare_with(const Child& python, std::string_view name, const Work& work, int batch,
                        int rounds);

/// Prints `work` against the work of that name in peer.py, in interleaved rounds. Both sides run in
/// batches, beside which a message to Python costs little. It says so if Python is not installed.
void compare_with_python(std::string_view title, const Work& work, std::string_view name);

}  // namespace bench
