#include "distribute/team.h"

#include <cstdlib>

#include "base/fail.h"
#include "capi/cluster.h"
#include "core/context.h"
#include "distribute/server.h"
#include "distribute/sockets.h"

namespace tenrill::distribute {
namespace {

// TensorFlow wraps a reason in more text at each hop. These mark it in there.
constexpr std::string_view reason_start = "<tenrill>";
constexpr std::string_view reason_end = "</tenrill>";

std::string waiting_flag(const Task& task) { return "tenrill/waiting" + task.name(); }

proto::ConfigProto coordination_of(const Tasks& tasks, const ClusterOptions& options) {
  proto::ConfigProto config;
  config.experimental.collective_group_leader = tasks.all.front().name();
  proto::CoordinationConfig& service = config.experimental.coordination_config.emplace();
  service.service_type = "standalone";
  service.service_leader = tasks.all.front().name();
  service.enable_health_check = true;
  // Both are later than tenrill's own deadlines, whose errors say more.
  service.cluster_register_timeout_in_ms = 2 * options.join_timeout.count();
  service.heartbeat_timeout_in_ms = 2 * options.timeout.count();
  for (const Task& task : tasks.all) {
    if (task.index == 0) service.coordinated_job_list.emplace_back().name = task.job;
    ++service.coordinated_job_list.back().num_tasks;
  }
  return config;
}

}  // namespace

Team::Team(Tasks tasks, Duration timeout)
    : tasks_(std::move(tasks)),
      timeout_(timeout),
      patience_(std::min<Duration>(timeout / 8, std::chrono::seconds(1))) {}

Team& Team::join(const Tasks& tasks, const ClusterOptions& options) {
  const Server server(tasks, options);
  if (tasks.own_position > 0) server.wait_for({tasks.all.front()});
  static Team* team = nullptr;
  team = new Team(tasks, options.timeout);
  set_membership({tasks.own().name(), false, [](const Error& error) { team->explain(error); }});
  server.start(coordination_of(tasks, options),
               [](const std::string& def) { capi::enable_collectives(context(), def); });
  std::atexit([] { team->leave(); });
  return *team;
}

void Team::note_wait(Duration waited) {
  // A flag tells the workers that wait from the one that they wait for.
  if (const bool is_long = waited > timeout_ / 4; std::exchange(is_flagged_, is_long) != is_long) {
    start_apart([key = waiting_flag(tasks_.own()), is_long] {
      capi::set_flag(context(), key, is_long);
    }).wait_for(patience_);
  }
  if (tasks_.own_position == 0) look_for_ended(waited);
  if (waited < timeout_ - (3 * patience_)) return;
  if (const std::scoped_lock lock(mutex_); failure_) return;
  give_up(reason_for_stall());
}

// A worker can wait for another with no call to it under way, and so not see it end. Only the chief
// looks, since the others see its own end through the coordination service.
void Team::look_for_ended(Duration waited) {
  if (waited < patience_) {
    ended_ = {};
  } else if (!ended_.valid()) {
    ended_ = start_apart([tasks = tasks_.others(), time = patience_]() mutable {
      std::erase_if(tasks, [&](const Task& task) {
        return !refuses_connections(parse_address(task.address), time);
      });
      return tasks;
    });
  } else if (ended_.wait_for(Duration(0)) == std::future_status::ready) {
    const std::vector<Task> ended = ended_.get();
    if (!ended.empty()) give_up({ErrorCode::unavailable, silence_of(ended)});
  }
}

std::vector<Task> Team::silent_tasks() const {
  return those_not(tasks_.others(), patience_, [time = patience_](const Task& task) {
    return capi::is_healthy(context(), task.name(), time);
  });
}

Error Team::reason_for_stall() const {
  if (const std::vector<Task> silent = silent_tasks(); !silent.empty())
    return {ErrorCode::unavailable, silence_of(silent)};
  const std::vector<Task> late =
      those_not(tasks_.others(), patience_, [time = patience_](const Task& task) {
        return capi::has_flag(context(), waiting_flag(task), time);
      });
  if (late.empty()) {
    return {ErrorCode::deadline_exceeded,
            fmt::format("no collective ended within the timeout of {}, though all workers are in "
                        "one. Their programs, models or numbers of batches differ, or the network "
                        "is too slow.",
                        seconds_text(timeout_))};
  }
  return {ErrorCode::deadline_exceeded,
          fmt::format("{} did not come to a collective within the timeout of {}", titles_of(late),
                      seconds_text(timeout_))};
}

Error Team::give_up(const Error& reason) {
  const std::scoped_lock lock(mutex_);
  if (failure_) return *failure_;
  failure_ = reason;
  failed_at_ = Clock::now();
  const Error marked(ErrorCode::aborted,
                     fmt::format("{}{}{}", reason_start, reason.what(), reason_end));
  start_apart([marked] { capi::report_to_cluster(context(), marked); });
  capi::abort_collectives(context(), marked);
  return reason;
}

void Team::require_whole() {
  const std::scoped_lock lock(mutex_);
  if (failure_) throw Error(*failure_);
}

void Team::explain(const Error& error) {
  if (!may_come_from_peer(error)) return;
  require_whole();
  const std::string text = error.what();
  const std::size_t start = text.find(reason_start);
  if (start != std::string::npos) {
    const std::string rest = text.substr(start + reason_start.size());
    throw give_up({ErrorCode::unavailable, rest.substr(0, rest.find(reason_end))});
  }
  if (const std::vector<Task> silent = silent_tasks(); !silent.empty())
    throw give_up({ErrorCode::unavailable, silence_of(silent)});
}

// The others may still be reading the last collective's data from here, or be looking for the task
// that has failed, which this one would then seem to be.
void Team::leave() {
  if (capi::in_forked_child()) return;
  const Duration linger = 2 * patience_;
  std::unique_lock lock(mutex_);
  const bool has_failed = failure_.has_value();
  lock.unlock();
  if (has_failed) return std::this_thread::sleep_until(failed_at_ + linger);
  start_apart([linger] {
    capi::wait_at_barrier(context(), "tenrill_exit", linger);
  }).wait_for(linger);
}

}  // namespace tenrill::distribute
