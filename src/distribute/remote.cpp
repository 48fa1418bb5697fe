#include <tenrill/distribute/remote.h>

#include <cstdlib>
#include <mutex>

#include "base/fail.h"
#include "capi/cluster.h"
#include "core/context.h"
#include "distribute/server.h"
#include "distribute/sockets.h"

namespace tenrill::distribute {
namespace {

Tasks tasks_in(const ClusterOptions& options) {
  const std::optional<Cluster> cluster =
      options.cluster ? options.cluster : cluster_from_environment();
  if (!cluster) fail("there is no cluster: set the option, or the variable TF_CONFIG");
  return Tasks(*cluster);
}

// TensorFlow waits for good for a server that is stopped or cut off. So this keeps asking one for a
// sign of life, and cuts the connections to it while none comes.
class Lifeline {
 public:
  explicit Lifeline(Task task) : task_(std::move(task)) {}

  [[noreturn]] void watch(Duration timeout) {
    const SocketAddresses addresses = resolve(parse_address(task_.address));
    const Duration pause = std::min<Duration>(timeout / 8, std::chrono::seconds(5));
    while (true) {
      auto answer = start_apart([this] { return capi::is_alive(context(), task_.name()); });
      Duration patience = is_silent_ ? pause : timeout / 2;
      for (; answer.wait_for(patience) != std::future_status::ready; patience = pause) {
        is_silent_ = true;
        cut_connections(addresses);
      }
      is_silent_ = !answer.get();
      std::this_thread::sleep_for(pause);
    }
  }

  [[nodiscard]] bool answers() const {
    return !is_silent_ && capi::is_alive(context(), task_.name());
  }

 private:
  Task task_;
  std::atomic<bool> is_silent_ = false;
};

}  // namespace

void serve(const ClusterOptions& options) {
  with_context("serve", [&] { Server(tasks_in(options), options).start({}, capi::start_server); });
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

void connect(const ClusterOptions& options) {
  with_context("connect", [&] {
    const Tasks tasks = tasks_in(options);
    // In a stream of ops, one can be lost with the connection, and its result be awaited for good.
    setenv("TF_ENABLE_EAGER_CLIENT_STREAMING_ENQUEUE", "false", 0);
    const Server server(tasks, options);
    server.wait_for(tasks.others());
    const auto lifelines = std::make_shared<std::map<std::string, Lifeline>>();
    for (const Task& task : tasks.others()) lifelines->try_emplace(task.name(), task);
    const Duration patience = std::min<Duration>(options.timeout / 4, std::chrono::seconds(1));
    const auto explain = [=, others = tasks.others()](const Error& error) {
      if (!may_come_from_peer(error)) return;
      const std::vector<Task> silent = those_not(
          others, patience, [=](const Task& task) { return lifelines->at(task.name()).answers(); });
      if (!silent.empty()) fail(ErrorCode::unavailable, "{}", silence_of(silent));
    };
    set_membership({tasks.own().name(), true, explain});
    server.start({}, [](const std::string& def) { capi::add_remote_devices(context(), def); });
    for (auto& entry : *lifelines)
      std::thread(&Lifeline::watch, &entry.second, options.timeout).detach();
  });
}

}  // namespace tenrill::distribute
