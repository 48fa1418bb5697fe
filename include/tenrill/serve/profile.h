#pragma once

#include <tenrill/base/export.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace tenrill {

/// One run of one node.
struct ProfileEvent {
  std::string node;                      ///< Its name in the graph that ran.
  std::string op;                        ///< Such as "MatMul".
  std::chrono::nanoseconds start{0};     ///< When it started, from the call's first node on.
  std::chrono::nanoseconds duration{0};  ///< How long it took.
  int thread = 0;                        ///< A number for the thread that ran it.
};

/// The time that all nodes of one op took.
struct OpTime {
  std::string op;                     ///< Such as "MatMul".
  std::size_t count = 0;              ///< How many times it ran.
  std::chrono::nanoseconds total{0};  ///< The sum of their times.
};

/// Where the time of one call went.
struct TENRILL_API Profile {
  std::vector<ProfileEvent> events;  ///< In the order in which they started.

  /// The events added up by op, dearest first.
  [[nodiscard]] std::vector<OpTime> by_op() const;
  /// Writes the events as JSON that Chrome's tracing page and Perfetto open.
  void save_chrome_trace(const std::filesystem::path& path) const;
};

}  // namespace tenrill
