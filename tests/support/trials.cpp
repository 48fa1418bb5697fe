#include "support/trials.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tenrill/core/runtime.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <iostream>

#include "support/support.h"

namespace support {
namespace {

constexpr const char* first_trial = "TENRILL_FIRST_TRIAL";
constexpr int progress = 100;  // the descriptor on which a child gives each trial's number

void limit_memory() {
  static_cast<void>(tr::runtime());
  std::array<rlim_t, 6> pages{};
  std::ifstream sizes("/proc/self/statm");
  for (rlim_t& each : pages) sizes >> each;
  const rlim_t most = (pages.back() * static_cast<rlim_t>(getpagesize())) + (rlim_t{1} << 30);
  const rlimit memory{most, most};
  const rlimit no_core{0, 0};
  if (setrlimit(RLIMIT_DATA, &memory) != 0 || setrlimit(RLIMIT_CORE, &no_core) != 0) _exit(1);
}

[[noreturn]] void run_from(std::size_t first, const std::vector<Trial>& trials) {
  limit_memory();
  for (std::size_t i = first;; ++i) {
    if (write(progress, &i, sizeof i) != sizeof i || i == trials.size()) _exit(0);
    alarm(60);
    try {
      trials[i].work();
    } catch (const tr::Error&) {  // NOLINT(bugprone-empty-catch): that is the right way to refuse
    } catch (const std::exception& error) {
      std::cerr << "it threw: " << error.what() << '\n';
      _exit(1);
    }
  }
}

struct Ending {
  std::size_t trial;
  int status = 0;
};

Ending run_child(std::size_t first) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::string program = "/proc/self/exe";
  std::string filter = std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name();
  const std::array<char*, 3> arguments{program.data(), filter.data(), nullptr};
  std::string setting = std::string(first_trial) + "=" + std::to_string(first);
  // oneDNN's own allocator waits ten seconds before it gives up.
  std::string allocator = "TF_ONEDNN_USE_SYSTEM_ALLOCATOR=1";
  std::vector<char*> environment{setting.data(), allocator.data()};
  for (char** each = environ; *each != nullptr; ++each) environment.push_back(*each);
  environment.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], progress);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  bool has_started = false;
  Ending ending{first};
  while (read(ends[0], &ending.trial, sizeof ending.trial) > 0) has_started = true;
  ::close(ends[0]);
  if (error != 0 || waitpid(child, &ending.status, 0) != child || !has_started)
    throw std::runtime_error("the child did not start");
  return ending;
}

}  // namespace

void expect_no_crash(const std::vector<Trial>& trials) {
  if (const char* first = std::getenv(first_trial)) run_from(std::stoul(first), trials);
  ASSERT_FALSE(trials.empty());
  for (Ending last = run_child(0); last.trial < trials.size(); last = run_child(last.trial + 1)) {
    ADD_FAILURE() << trials[last.trial].title << " (trial " << last.trial << "): "
                  << (WIFSIGNALED(last.status) ? strsignal(WTERMSIG(last.status)) : "it threw");
  }
  std::cout << trials.size() << " trials\n";
}

}  // namespace support
