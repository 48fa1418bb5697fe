#include "cli/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/fail.h"
#include "cli/console.h"

namespace tenrill::cli {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      fail(ErrorCode::resource_exhausted, "cannot make a pipe: {}", std::strerror(errno));
    reading = io::Descriptor(ends[0]);
    writing = io::Descriptor(ends[1]);
  }

  io::Descriptor reading;
  io::Descriptor writing;
};

// In the child. It returns only if the program cannot be run.
void become(std::vector<std::string> program, const std::string& tf_config, pid_t launcher) {
  setpgid(0, 0);
  // Even a launcher that is killed outright leaves no worker behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launcher) return;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  setenv("TF_CONFIG", tf_config.c_str(), 1);
  std::vector<char*> words(program.size() + 1);
  for (std::size_t i = 0; i < program.size(); ++i) words[i] = program[i].data();
  execvp(words.front(), words.data());
}

}  // namespace

Worker::Worker(int index, const std::vector<std::string>& program, const std::string& tf_config)
    : prefix_(fmt::format("[worker {}] ", index)) {
  std::array<Pipe, 2> outputs;
  Pipe start;
  const pid_t launcher = getpid();
  const pid_t child = fork();
  if (child == 0) {
    dup2(outputs[0].writing.get(), STDOUT_FILENO);
    dup2(outputs[1].writing.get(), STDERR_FILENO);
    become(program, tf_config, launcher);
    const int error = errno;
    _exit(write(start.writing.get(), &error, sizeof error) < 0 ? 1 : 2);
  }
  int error = errno;
  start.writing = {};
  if (child < 0 || read(start.reading.get(), &error, sizeof error) > 0) {
    if (child > 0) waitpid(child, nullptr, 0);
    fail(ErrorCode::not_found, "cannot run {}: {}", excerpt(program.front()), std::strerror(error));
  }
  process_ = child;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    streams_[i].pipe = std::move(outputs[i].reading);
    fcntl(streams_[i].pipe.get(), F_SETFL, O_NONBLOCK);
  }
}

Worker::~Worker() {
  signal(SIGKILL);
  if (process_ != 0) waitpid(process_, nullptr, 0);
}

std::array<int, 2> Worker::pipes() const {
  return {streams_[0].pipe.get(), streams_[1].pipe.get()};
}

void Worker::signal(int number) const {
  if (process_ != 0) kill(-process_, number);
}

void Worker::forward(std::size_t which, bool is_last) {
  constexpr std::size_t longest_line = 1 << 20;
  auto& [pipe, pending] = streams_[which];
  if (!pipe) return;
  std::string block(static_cast<std::size_t>(fcntl(pipe.get(), F_GETPIPE_SZ)), '\0');
  const ssize_t count = read(pipe.get(), block.data(), block.size());
  if (count > 0) pending.append(block, 0, static_cast<std::size_t>(count));
  if (count == 0 || is_last) pipe = {};
  if (!pending.empty() && pending.back() != '\n' && (!pipe || pending.size() > longest_line))
    pending += '\n';
  std::string lines;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = pending.find('\n', start)) != pending.npos; start = end + 1)
    lines.append(prefix_).append(pending, start, end + 1 - start);
  pending.erase(0, start);
  if (which == 0) return print(lines);
  std::fwrite(lines.data(), 1, lines.size(), stderr);
}

void Worker::forward() {
  for (std::size_t which = 0; which < streams_.size(); ++which) forward(which, false);
}

bool Worker::has_ended() {
  if (process_ == 0) return true;
  // Until it is waited for, no other group can get its number.
  siginfo_t end{};
  waitid(P_PID, static_cast<id_t>(process_), &end, WEXITED | WNOHANG | WNOWAIT);
  if (end.si_pid == 0) return false;
  signal(SIGKILL);
  waitpid(std::exchange(process_, 0), nullptr, 0);
  if (end.si_code != CLD_EXITED) {
    failure_ = fmt::format("was ended by signal {} ({})", end.si_status, strsignal(end.si_status));
  } else if (end.si_status != 0) {
    failure_ = fmt::format("exited with status {}", end.si_status);
  }
  for (std::size_t which = 0; which < streams_.size(); ++which) forward(which, true);
  return true;
}

}  // namespace tenrill::cli
