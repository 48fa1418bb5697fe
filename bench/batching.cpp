// Many clients, each of which waits for one answer before it asks for the next.

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <thread>

#include "benchmarks.h"
#include "measure.h"
#include "models.h"
#include "plain_session.h"

namespace tr = tenrill;

namespace bench {
namespace {

constexpr std::size_t clients = 32;

struct Contestant {
  const char* name;
  Work call;
  std::vector<double> rates = {};
  std::vector<double> ratios = {};
  std::vector<double> latencies = {};

  void add_round() {
    std::array<std::vector<double>, clients> times;
    const Work crowd = [&] {
      std::atomic<bool> goes_on = true;
      std::vector<std::jthread> threads;
      threads.reserve(clients);
      for (std::vector<double>& own : times) {
        threads.emplace_back([&] {
          while (goes_on) own.push_back(seconds_each(call, 1));
        });
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      goes_on = false;
      threads.clear();
    };
    const double seconds = seconds_each(crowd, 1);
    const std::size_t before = latencies.size();
    for (const auto& own : times) latencies.insert(latencies.end(), own.begin(), own.end());
    rates.push_back(static_cast<double>(latencies.size() - before) / seconds);
  }
};

}  // namespace

void batching() {
  for (const TestModel& each : find_models({"mnist-mlp"})) {
    const tr::TensorMap inputs = each.inputs();
    const PlainSession plain(each.saved(), tr::inspect_model(each.saved()), inputs);
    const tr::Model model = tr::Model::load(each.saved());
    const tr::Service service(model, {.max_batch = clients});
    std::array contestants{Contestant{"TF_SessionRun", [&] { plain.run(); }},
                           Contestant{"Model", [&] { model(inputs); }},
                           Contestant{"Service", [&] { service(inputs); }}};
    for (const Contestant& one : contestants) one.call();
    for (std::size_t round = 0; round < 15; ++round) {
      for (std::size_t turn = round; turn < round + 3; ++turn) contestants[turn % 3].add_round();
      for (Contestant& one : contestants)
        one.ratios.push_back(one.rates.back() / contestants[0].rates.back());
    }
    fmt::print("\n{} clients of {:<12}{:>12}{:>8}{:>10}{:>10}\n", clients, each.name, "calls/s",
               "ratio", "p50, us", "p99, us");
    for (const Contestant& one : contestants) {
      fmt::print("  {:<24}{:>12.0f}{:>8.2f}{:>10.0f}{:>10.0f}\n", one.name,
                 quantile(one.rates, 0.5), quantile(one.ratios, 0.5),
                 quantile(one.latencies, 0.5) * 1e6, quantile(one.latencies, 0.99) * 1e6);
    }
  }
}

}  // namespace bench
