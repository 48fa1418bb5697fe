// The time to a model's first answer, and the memory that it then holds, each in a new process.

#include <fmt/format.h>

#include <array>
#include <iostream>
#include <optional>
#include <sstream>

#include "benchmarks.h"
#include "child.h"
#include "measure.h"
#include "models.h"
#include "plain_session.h"

namespace tr = tenrill;

namespace bench {
namespace {

struct Load {
  double seconds = 0;
  double megabytes = 0;
};

Load in_new_process(const std::string& way, const std::string& model) {
  Load load;
  std::istringstream(Child({"/proc/self/exe", "one-load"}).ask(way + ' ' + model)) >>
      load.seconds >> load.megabytes;
  return load;
}

}  // namespace

void one_load() {
  std::string way;
  std::string name;
  std::cin >> way >> name;
  const TestModel each = find_models({name}).at(0);
  const tr::TensorMap inputs = each.inputs();
  const tr::ModelInfo info = tr::inspect_model(each.saved());
  std::optional<PlainSession> plain;
  std::optional<tr::Model> model;
  const Work call = [&] {
    if (plain) plain->run();
    if (model) (*model)(inputs);
  };
  const Work load = [&] {
    if (way == "plain") {
      plain.emplace(each.saved(), info, inputs);
    } else {
      model = tr::Model::load(way == "tuned" ? each.optimized() : each.saved());
    }
    call();
  };
  const double seconds = seconds_each(load, 1);
  seconds_each(call, 10);
  std::cout << seconds << ' ' << resident_megabytes() << '\n' << std::flush;
}

void loading() {
  fmt::print("\n{:<26}{:>10}{:>9}{:>9}{:>12}{:>9}{:>9}\n", "Load and first call; memory",
             "plain, ms", "default", "tuned", "plain, MB", "default", "tuned");
  std::vector<TestModel> models = served_models();
  for (const TestModel& large : find_models({"gigabyte"})) models.push_back(large);
  for (const TestModel& each : models) {
    static_cast<void>(each.optimized());
    const std::array<std::string, 3> ways{"plain", "default", "tuned"};
    std::array<std::vector<double>, 3> times;
    std::array<Load, 3> loads;
    for (std::size_t round = 0; round < 5; ++round) {
      for (std::size_t turn = round; turn < round + 3; ++turn)
        loads[turn % 3] = in_new_process(ways[turn % 3], each.name);
      times[0].push_back(loads[0].seconds * 1e3);
      for (const std::size_t way : {1U, 2U})
        times[way].push_back(loads[way].seconds / loads[0].seconds);
    }
    fmt::print("  {:<24}{:>10.0f}{:>8.2f}x{:>8.2f}x{:>12.0f}{:>9.0f}{:>9.0f}\n", each.name,
               quantile(times[0], 0.5), quantile(times[1], 0.5), quantile(times[2], 0.5),
               loads[0].megabytes, loads[1].megabytes, loads[2].megabytes);
  }
}

}  // namespace bench
