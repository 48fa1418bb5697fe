#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/signalfd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <deque>

#include "base/fail.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/worker.h"

namespace tenrill::cli {
namespace {

// All are held until the last is chosen, so that they differ.
std::vector<std::string> free_addresses(int count) {
  std::vector<io::Descriptor> held;
  std::vector<std::string> addresses;
  while (std::ssize(addresses) < count) {
    sockaddr_in address{.sin_family = AF_INET, .sin_port = 0, .sin_addr = {}, .sin_zero = {}};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int trial = held.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
    if (trial < 0 || bind(trial, any, size) != 0 || getsockname(trial, any, &size) != 0)
      fail(ErrorCode::unavailable, "cannot find a free port: {}", std::strerror(errno));
    addresses.push_back(fmt::format("\"127.0.0.1:{}\"", ntohs(address.sin_port)));
  }
  return addresses;
}

// The signals that end the job, and those of ended workers, as a file to wait on.
io::Descriptor watch_signals() {
  sigset_t watched;
  sigemptyset(&watched);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&watched, number);  // as under nohup
  }
  std::signal(SIGCHLD, SIG_DFL);
  sigaddset(&watched, SIGCHLD);
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  return io::Descriptor(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
}

// One start of all workers.
class Job {
 public:
  Job(const LaunchCommand& command, int signals) : signals_(signals) {
    const std::vector<std::string> addresses = free_addresses(command.workers);
    for (int index = 0; index < command.workers; ++index) {
      workers_.emplace_back(
          index, command.program,
          fmt::format(
              R"({{"cluster": {{"worker": [{}]}}, "task": {{"type": "worker", "index": {}}}}})",
              fmt::join(addresses, ", "), index));
    }
  }

  void run_to_end() {
    while (is_running()) {
      wait_for_news();
      read_signals();
      if (kill_at_ && Clock::now() > *kill_at_) signal_all(SIGKILL);
    }
  }

  std::string failure;  // the first
  int interruption = 0;

 private:
  using Clock = std::chrono::steady_clock;

  bool is_running() {
    bool has_live_one = false;
    for (int index = 0; Worker & worker : workers_) {
      worker.forward();
      if (!worker.has_ended()) has_live_one = true;
      if (!worker.failure().empty() && !kill_at_) {
        failure = fmt::format("worker {} {}", index, worker.failure());
        stop(SIGTERM);
      }
      ++index;
    }
    return has_live_one;
  }

  void wait_for_news() const {
    constexpr int milliseconds_while_stopping = 100;
    std::vector<pollfd> files{{signals_, POLLIN, 0}};
    for (const Worker& worker : workers_) {
      for (const int pipe : worker.pipes()) files.push_back({pipe, POLLIN, 0});
    }
    poll(files.data(), files.size(), kill_at_ ? milliseconds_while_stopping : -1);
  }

  void read_signals() {
    for (signalfd_siginfo got{}; read(signals_, &got, sizeof got) > 0;) {
      const auto number = static_cast<int>(got.ssi_signo);
      if (number == SIGCHLD) continue;
      // A second Ctrl-C does not wait.
      stop(std::exchange(interruption, number) == 0 ? number : SIGKILL);
    }
  }

  void stop(int number) {
    if (!kill_at_) kill_at_ = Clock::now() + std::chrono::seconds(5);
    signal_all(number);
    signal_all(SIGCONT);  // or one that is suspended would not get it
  }

  void signal_all(int number) const {
    for (const Worker& worker : workers_) worker.signal(number);
  }

  int signals_;
  std::deque<Worker> workers_;
  std::optional<Clock::time_point> kill_at_;
};

// As a program that the signal ended, so that a shell's loop around it ends too.
void end_by_signal(int number) {
  sigset_t none;
  sigemptyset(&none);
  raise(number);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace

void execute(const LaunchCommand& command) {
  const io::Descriptor signals = watch_signals();
  for (int restarts = 0;; ++restarts) {
    Job job(command, signals.get());
    job.run_to_end();
    if (job.interruption != 0) end_by_signal(job.interruption);
    if (job.failure.empty()) return;
    if (restarts == command.restarts) fail(ErrorCode::aborted, "{}", job.failure);
    note(fmt::format("{}; restart {} of {}", job.failure, restarts + 1, command.restarts));
  }
}

}  // namespace tenrill::cli
