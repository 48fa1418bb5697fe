// Workers of one core each on loopback, beside a lone one and beside Python's.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netinet/in.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <future>
#include <iostream>
#include <random>
#include <thread>

#include "benchmarks.h"
#include "python.h"
#include "trainer.h"

namespace tr = tenrill;

namespace bench {
namespace {

constexpr std::int64_t samples_per_round = 16384;
constexpr std::chrono::seconds timeout{10};

std::vector<std::string> free_addresses(std::size_t count) {
  std::vector<int> held;
  std::vector<std::string> addresses;
  while (addresses.size() < count) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int trial = held.emplace_back(socket(AF_INET, SOCK_STREAM, 0));
    require(trial >= 0 && bind(trial, any, size) == 0 && getsockname(trial, any, &size) == 0,
            "a free port");
    addresses.push_back(fmt::format("\"127.0.0.1:{}\"", ntohs(address.sin_port)));
  }
  for (const int trial : held) close(trial);
  return addresses;
}

std::vector<std::size_t> usable_cores() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<std::size_t> cores;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

// Processes that each have a core. `program` can start with assignments to variables.
class Workers {
 public:
  Workers(std::size_t count, const std::vector<std::string>& program, bool are_a_cluster = true) {
    const std::vector<std::string> addresses = free_addresses(count);
    for (std::size_t index = 0; index < count; ++index) {
      std::vector<std::string> command{"/usr/bin/taskset",
                                       "-c",
                                       std::to_string(usable_cores().at(index)),
                                       "env",
                                       "TF_CPP_MIN_LOG_LEVEL=3",
                                       "no_proxy=127.0.0.1"};
      if (are_a_cluster) {
        command.push_back(fmt::format(
            R"(TF_CONFIG={{"cluster": {{"worker": [{}]}}, "task": {{"type": "worker", "index": {}}}}})",
            fmt::join(addresses, ", "), index));
      }
      command.insert(command.end(), program.begin(), program.end());
      children_.emplace_back(command);
    }
  }

  // The first one's answer.
  double ask(const std::string& line) const {  // NOLINT(modernize-use-nodiscard)
    std::vector<std::future<std::string>> answers;
    answers.reserve(children_.size());
    for (const Child& child : children_)
      answers.push_back(std::async(std::launch::async, [&] { return child.ask(line); }));
    return std::stod(answers.front().get());
  }

  // Comes before the first fit.
  void make_model(std::int64_t batch_size) const { ask(fmt::format("batch {}", batch_size)); }

  void fit(std::int64_t samples = samples_per_round) const {
    require(ask(fmt::format("fit {}", samples)) < 2, "a model that learns");
  }

  // How long the other of two takes to fail, once one that is training gets that signal.
  [[nodiscard]] double seconds_to_notice(std::size_t lost, int signal, double after) const {
    make_model(128);
    fit();
    children_.at(lost).tell("outlast 0");
    auto failed = std::async(std::launch::async, [&] { children_.at(1 - lost).ask("outlast 0"); });
    std::this_thread::sleep_for(std::chrono::duration<double>(after));
    children_.at(lost).signal(signal);
    const double seconds = seconds_each([&] { failed.wait(); }, 1);
    children_.at(lost).signal(SIGKILL);
    failed.get();
    return seconds;
  }

 private:
  std::deque<Child> children_;
};

double seconds_to_reduce(const tr::distribute::Strategy& strategy, std::int64_t bytes) {
  const tr::Tensor x = tr::ones({bytes / 4});
  const auto average = tr::jit([&](const tr::Tensor& gradient) {
    return strategy.average_gradients({gradient})[0].values();
  });
  require(tr::min(average(x)).item<float>() == 1, "the mean of ones");
  std::vector<double> times(bytes < (1 << 22) ? 201 : 11);
  for (double& time : times) time = seconds_each([&] { average(x); }, 1);
  return quantile(times, 0.5);
}

// Trains until the other worker is lost.
double outlast(const Trainer& trainer) {
  try {
    while (true) trainer.fit(samples_per_round);
  } catch (const tr::Error& error) {
    require(std::string_view(error.what()).find("no answer from /job:worker/task:") !=
                std::string_view::npos,
            "an error that names the lost task");
    return 0;
  }
}

std::vector<std::string> own_worker() {
  return {std::filesystem::read_symlink("/proc/self/exe"), "one-worker"};
}

void compare_at(std::int64_t batch_size, const Workers& two) {
  // Each of the other's processes takes one of that many parts of a batch.
  const auto compare = [&](const std::string& name, const Workers& other, std::int64_t parts = 1) {
    other.make_model(batch_size / parts);
    Comparison comparison(static_cast<int>(samples_per_round / batch_size));
    comparison.add_rounds([&] { other.fit(samples_per_round / parts); }, [&] { two.fit(); }, 7);
    comparison.report(name.c_str());
  };
  two.make_model(batch_size);
  heading(fmt::format("A step of the CNN, batch of {}", batch_size), "other", "two workers");
  compare("one worker", Workers(1, own_worker(), false));
  // The most that this machine allows, where its cores slow each other down.
  compare("two that exchange nothing", Workers(2, own_worker(), false), 2);
  if (!has_python()) return;
  const char* script = TENRILL_SOURCE_DIR "/bench/cluster_worker.py";
  for (const char* setting : {"TF_ENABLE_ONEDNN_OPTS=0", "TF_ENABLE_ONEDNN_OPTS=1"}) {
    compare(fmt::format("Python's two, {}", setting),
            Workers(2, {setting, TENRILL_PYTHON, "-B", script}));
  }
}

}  // namespace

void one_worker() {
  const tr::distribute::MultiWorkerMirroredStrategy strategy({.timeout = timeout});
  std::optional<Trainer> trainer;
  std::string what;
  for (std::int64_t count = 0; std::cin >> what >> count;) {
    if (what == "batch") {
      trainer.emplace(Network{"cnn", count, samples_per_round / count},
                      strategy.worker_count() > 1 ? std::optional(strategy) : std::nullopt);
      std::cout << count;
    }
    if (what == "fit" && trainer) std::cout << trainer->fit(count);
    if (what == "reduce") std::cout << seconds_to_reduce(strategy, count);
    if (what == "outlast" && trainer) std::cout << outlast(*trainer);
    std::cout << '\n' << std::flush;
  }
}

void cluster() {
  require(usable_cores().size() >= 2, "two cores");
  const Workers two(2, own_worker());
  for (const std::int64_t batch_size : {128, 256}) compare_at(batch_size, two);
  fmt::print("Averaging a gradient between two workers\n");
  for (std::int64_t bytes = 16; bytes <= (1 << 26); bytes *= bytes < (1 << 20) ? 16 : 4)
    fmt::print("  {:>10} bytes  {:8.3f} ms\n", bytes,
               1e3 * two.ask(fmt::format("reduce {}", bytes)));
}

void lost_workers() {
  require(usable_cores().size() >= 2, "two cores");
  fmt::print(
      "From a signal to one of two workers until the other's error, with a timeout of {} s\n",
      timeout.count());
  std::mt19937 chance(1);
  for (const auto& [name, signal, count] :
       {std::tuple("SIGKILL", SIGKILL, 10), {"SIGSTOP", SIGSTOP, 4}}) {
    std::vector<double> times;
    for (std::size_t turn = 0; std::cmp_less(turn, count); ++turn) {
      const double after = std::uniform_real_distribution(0.2, 0.8)(chance);
      times.push_back(Workers(2, own_worker()).seconds_to_notice(turn % 2, signal, after));
    }
    fmt::print("  {}, {} times: median {:.2f} s, at most {:.2f} s\n", name, count,
               quantile(times, 0.5), std::ranges::max(times));
  }
}

}  // namespace bench
