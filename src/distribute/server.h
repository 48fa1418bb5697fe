#pragma once

#include <sys/socket.h>
#include <tenrill/base/error.h>

#include <functional>

#include "distribute/asking.h"
#include "proto/config.h"

namespace tenrill::distribute {

/// Throws unless the option is from 100 ms to 30 days.
void check_timeout(const char* name, Duration timeout);
/// As messages show it: "1.5 s".
std::string seconds_text(Duration time);

/// Whether an error is of a kind that a lost peer can cause.
bool may_come_from_peer(const Error& error);
/// What to say of tasks that do not answer.
std::string silence_of(const std::vector<Task>& tasks);

/// This process's server, from the checks before it listens until the others have joined it.
class Server {
 public:
  /// Throws if it could not listen, or not only where it is to.
  Server(Tasks tasks, const ClusterOptions& options);

  /// Waits until those tasks listen. TensorFlow would wait too, but ever longer between tries.
  void wait_for(const std::vector<Task>& tasks) const;
  /// Calls `start` with the serialized ServerDef, which has `extra` beside the context's options.
  /// Throws once that takes too long.
  void start(const proto::ConfigProto& extra, std::function<void(const std::string&)> start) const;

 private:
  [[noreturn]] void fail_to_join(const std::vector<Task>& absent) const;

  Tasks tasks_;
  Duration join_timeout_;
  Clock::time_point deadline_;
  sockaddr_storage address_{};
  bool is_narrow_ = false;
};

}  // namespace tenrill::distribute
