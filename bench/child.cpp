#include "child.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "measure.h"

namespace bench {

Child::Child(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "a socket pair");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error =
      posix_spawn(&process_, command.at(0).c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  require(error == 0, "the other program to start");
}

Child::~Child() {
  close(socket_);
  waitpid(process_, nullptr, 0);
}

void Child::tell(const std::string& line) const {
  const std::string sent = line + '\n';
  require(send(socket_, sent.data(), sent.size(), MSG_NOSIGNAL) > 0, "the other program to listen");
}

void Child::signal(int number) const { kill(process_, number); }

std::string Child::ask(const std::string& line) const {
  tell(line);
  std::string answer;
  for (char next = 0;; answer += next) {
    require(read(socket_, &next, 1) == 1, "the other program to answer");
    if (next == '\n') return answer;
  }
}

}  // namespace bench
