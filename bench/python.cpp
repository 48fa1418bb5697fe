#include "python.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <string>

namespace bench {
namespace {

class Peer {
 public:
  Peer() {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "a socket pair");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
      posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    std::array<std::string, 3> words{TENRILL_PYTHON, "-B", TENRILL_SOURCE_DIR "/bench/peer.py"};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         nullptr};
    const int error =
        posix_spawn(&process_, TENRILL_PYTHON, &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    require(error == 0, "Python to start");
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() {
    close(socket_);
    waitpid(process_, nullptr, 0);
  }

  void run(const std::string& line) const {
    char answer = 0;
    require(
        send(socket_, line.data(), line.size(), MSG_NOSIGNAL) > 0 && read(socket_, &answer, 1) == 1,
        "Python to answer");
  }

 private:
  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace

void compare_with_python(std::string_view title, const Work& work, std::string_view name) {
  if (!std::filesystem::exists(TENRILL_PYTHON)) {
    fmt::print("  {}: `make test` installs the Python to compare with\n", title);
    return;
  }
  constexpr int batch = 100;
  const Peer python;
  const std::string line = fmt::format("{} {}\n", name, batch);
  Comparison comparison(batch);
  comparison.add_rounds([&] { python.run(line); },
                        [&] {
                          for (int i = 0; i < batch; ++i) work();
                        },
                        100);
  comparison.report(title);
}

}  // namespace bench
