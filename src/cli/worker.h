#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

#include "io/descriptor.h"

namespace tenrill::cli {

/// A process that `launch` has started, in a process group of its own.
class Worker {
 public:
  /// Throws if the program cannot be run.
  Worker(int index, const std::vector<std::string>& program, const std::string& tf_config);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Kills what is left of it.
  ~Worker();

  /// Those of its stdout and stderr, or -1 for one that has ended.
  [[nodiscard]] std::array<int, 2> pipes() const;
  /// Passes on the whole lines that it has written, each with its prefix.
  void forward();
  /// To it and to what it has started.
  void signal(int number) const;

  /// Whether it has ended. What it has started is then killed, and its last output passed on.
  bool has_ended();
  /// How it failed, such as "exited with status 3"; empty if it has not.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  struct Stream {
    io::Descriptor pipe;
    std::string pending;
  };

  void forward(std::size_t which, bool is_last);

  std::string prefix_;
  pid_t process_ = 0;  // 0 once it has been waited for
  std::array<Stream, 2> streams_;
  std::string failure_;
};

}  // namespace tenrill::cli
