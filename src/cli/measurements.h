#pragma once

#include <tenrill/core/tensor_map.h>
#include <tenrill/serve/profile.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tenrill::cli {

/// What `tenrill bench` finds.
struct Measurements {
  TensorMap inputs;
  bool made_up_inputs = false;
  double runtime_ms = 0;  ///< Loading TensorFlow itself, which a process does once.
  double load_ms = 0;
  double first_call_ms = 0;
  std::size_t calls = 0;  ///< How many followed the first. The median and p99 are of these.
  double median_us = 0;
  double p99_us = 0;
  std::uintmax_t peak_memory_bytes = 0;
  std::vector<std::string> explanation;  ///< With --explain.
  std::vector<OpTime> ops;               ///< With --profile.
};

inline double microseconds_in(const OpTime& op) {
  return std::chrono::duration<double, std::micro>(op.total).count();
}

}  // namespace tenrill::cli
