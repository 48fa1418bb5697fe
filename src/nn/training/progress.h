#pragma once

#include <tenrill/nn/logs.h>

#include <chrono>
#include <optional>

namespace tenrill::nn {

/// Tells the standard output how one pass is going: with a bar on a terminal, and a line at the
/// end.
class Progress {
 public:
  /// `total` steps are expected, of which `done` were made before.
  Progress(int verbose, std::optional<std::int64_t> total, std::int64_t done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Takes the bar away, if an error has left it there.
  ~Progress();

  /// Throws unless it is a level that there is.
  static void check_level(int verbose);

  /// After a step. `logs` is called only if the bar is due.
  void advance(const std::function<Logs()>& logs);
  /// Takes the bar away, so that other lines can be printed.
  void clear();
  /// The last line.
  void finish(const Logs& logs);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds_per_step() const;

  int verbose_;
  bool has_bar_;
  bool is_drawn_ = false;
  std::optional<std::int64_t> total_;
  std::int64_t first_;
  std::int64_t done_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point warm_ = start_;  // after the first step, which pays for optimising the trace
  Clock::time_point last_ = start_;
  Clock::time_point due_ = start_;
};

}  // namespace tenrill::nn
