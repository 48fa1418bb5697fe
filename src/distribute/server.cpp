#include "distribute/server.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/fail.h"
#include "capi/binding.h"
#include "core/context.h"
#include "distribute/sockets.h"

namespace tenrill::distribute {
namespace {

constexpr Duration between_tries{20};

std::vector<Task> not_listening(const std::vector<Task>& tasks) {
  constexpr Duration patience{2000};
  return those_not(tasks, patience, [=](const Task& task) {
    return accepts_connections(parse_address(task.address), patience);
  });
}

bool is_elsewhere(const Task& task) {
  const SocketAddresses addresses = resolve(parse_address(task.address));
  return !addresses.empty() && !is_loopback(addresses.front());
}

proto::ServerDef server_def_of(const Tasks& tasks) {
  proto::ServerDef def;
  for (const Task& task : tasks.all) {
    if (task.index == 0) def.cluster.job.emplace_back().name = task.job;
    def.cluster.job.back().tasks.push_back({{}, task.index, task.address});
  }
  def.job_name = tasks.own().job;
  def.task_index = tasks.own().index;
  def.protocol = "grpc";
  return def;
}

}  // namespace

void check_timeout(const char* name, Duration timeout) {
  if (timeout < Duration(100) || timeout > std::chrono::days(30))
    fail("{} is {} ms; expected 100 ms to 30 days", name, timeout.count());
}

std::string seconds_text(Duration time) {
  return fmt::format("{} s", std::chrono::duration<double>(time).count());
}

bool may_come_from_peer(const Error& error) {
  using enum ErrorCode;
  const ErrorCode code = error.code();
  const auto says = [&](const char* words) { return std::strstr(error.what(), words) != nullptr; };
  return code == unavailable || code == aborted || code == deadline_exceeded || code == cancelled ||
         says("Collective ops is aborted") || says("poisoned");
}

std::string silence_of(const std::vector<Task>& tasks) {
  return fmt::format("no answer from {}, which may have ended, been stopped or lost the network",
                     titles_of(tasks));
}

Server::Server(Tasks tasks, const ClusterOptions& options)
    : tasks_(std::move(tasks)), join_timeout_(options.join_timeout) {
  check_timeout("timeout", options.timeout);
  check_timeout("join_timeout", options.join_timeout);
  deadline_ = Clock::now() + join_timeout_;
  require_unused_context();
  Address own = parse_address(tasks_.own().address);
  if (!options.listen_on.empty()) own.host = options.listen_on;
  is_narrow_ = own.host != "0.0.0.0" && own.host != "::";
  const auto refuse = [&](ErrorCode code, std::string_view reason) {
    fail(code, "{} cannot listen on {}, port {}: {}", tasks_.own().title(), own.host, own.port,
         reason);
  };
  const SocketAddresses addresses = resolve(own);
  if (addresses.empty()) refuse(ErrorCode::not_found, "the host is unknown");
  address_ = addresses.front();
  // Debian gives a machine's own name such an address.
  if (options.listen_on.empty() && is_loopback(address_) &&
      std::ranges::any_of(tasks_.others(), is_elsewhere)) {
    refuse(ErrorCode::invalid_argument,
           "here that is a loopback address, which tasks on other machines cannot reach. Set "
           "listen_on to this machine's address in the cluster's network.");
  }
  const int error = why_not_listen(address_);
  if (error == EADDRINUSE) refuse(ErrorCode::already_exists, "the port is in use");
  if (error == EADDRNOTAVAIL) {
    refuse(ErrorCode::invalid_argument,
           "that is not an address of this machine. Check the task's index, or set listen_on.");
  }
  if (error != 0) refuse(ErrorCode::unavailable, std::strerror(error));
  // gRPC would send the workers' traffic to a proxy that is meant for the web.
  setenv("TF_GRPC_DEFAULT_OPTIONS", "grpc.enable_http_proxy=0", 0);
  capi::api();
  if (is_narrow_ && !capi::is_bind_replaced()) {
    refuse(ErrorCode::unimplemented,
           "in this process, as under a sanitizer, TensorFlow can only listen on every interface. "
           "To accept that, set listen_on to \"0.0.0.0\".");
  }
}

void Server::fail_to_join(const std::vector<Task>& absent) const {
  const std::string time = seconds_text(join_timeout_);
  if (absent.empty()) {
    fail(ErrorCode::deadline_exceeded,
         "every task listens, but they did not join within {}. Do all have the same cluster, and "
         "were all started anew?",
         time);
  }
  fail(ErrorCode::deadline_exceeded, "{} did not start to listen within {}", titles_of(absent),
       time);
}

void Server::wait_for(const std::vector<Task>& tasks) const {
  for (auto absent = not_listening(tasks); !absent.empty(); absent = not_listening(absent)) {
    if (Clock::now() > deadline_) fail_to_join(absent);
    std::this_thread::sleep_for(between_tries);
  }
}

void Server::start(const proto::ConfigProto& extra,
                   std::function<void(const std::string&)> start) const {
  proto::ServerDef def = server_def_of(tasks_);
  def.default_session_config = context_config() + proto::serialize(extra);
  if (is_narrow_) capi::narrow_binds_to(address_);
  // The coordination service takes SIGTERM over, and the process would then outlive it.
  struct sigaction on_term{};
  sigaction(SIGTERM, nullptr, &on_term);
  auto started = start_apart([start = std::move(start), def] { start(proto::serialize(def)); });
  bool is_done = false;
  while (!is_done && Clock::now() < deadline_) {
    is_done = started.wait_for(between_tries) == std::future_status::ready;
    sigaction(SIGTERM, &on_term, nullptr);
  }
  if (!is_done) fail_to_join(not_listening(tasks_.others()));
  started.get();
  if (is_narrow_ && !capi::was_bind_narrowed()) {
    stop_listening(parse_address(tasks_.own().address).port);
    fail(ErrorCode::unimplemented,
         "this TensorFlow listened on every interface, and has been stopped. To accept that, set "
         "listen_on to \"0.0.0.0\".");
  }
}

}  // namespace tenrill::distribute
