#pragma once

#include <tenrill/base/error.h>

#include <mutex>
#include <optional>

#include "distribute/asking.h"

namespace tenrill::distribute {

/// The workers that this process does collectives with. The first failure ends that for all.
class Team {
 public:
  /// Starts the server and waits for the others. The team then lasts as long as the process.
  static Team& join(const Tasks& tasks, const ClusterOptions& options);

  [[nodiscard]] const Tasks& tasks() const { return tasks_; }

  /// Is told how long the present collective has waited, and gives up on it in time.
  void note_wait(Duration waited);
  /// Fails the collectives of every worker, unless they have failed. Gives the first reason.
  Error give_up(const Error& reason);
  /// Throws that reason, if there is one.
  void require_whole();

 private:
  Team(Tasks tasks, Duration timeout);

  void look_for_ended(Duration waited);
  void explain(const Error& error);
  [[nodiscard]] std::vector<Task> silent_tasks() const;
  [[nodiscard]] Error reason_for_stall() const;
  void leave();

  Tasks tasks_;
  Duration timeout_;
  Duration patience_;  // with one question to the others
  bool is_flagged_ = false;
  std::future<std::vector<Task>> ended_;  // while the chief is looking for those
  std::mutex mutex_;
  std::optional<Error> failure_;
  Clock::time_point failed_at_;
};

}  // namespace tenrill::distribute
