// One request at a time: tenrill against a plain TF_SessionRun, Python and TensorFlow Lite.

#include <fmt/format.h>

#include <cmath>

#include "benchmarks.h"
#include "measure.h"
#include "models.h"
#include "plain_session.h"
#include "python.h"

namespace tr = tenrill;

namespace bench {
namespace {

void against_plain(std::string_view title, bool is_tuned) {
  heading(title, "TF_SessionRun", "tenrill");
  const std::vector<TestModel> models = served_models();
  double logarithms = 0;
  for (const TestModel& each : models) {
    const tr::TensorMap inputs = each.inputs();
    Comparison comparison;
    // Two sessions of one model differ by a few percent, so several pairs take part.
    for (int pair = 0; pair < 3; ++pair) {
      const tr::Model model = tr::Model::load(is_tuned ? each.optimized() : each.saved());
      const PlainSession plain(each.saved(), tr::inspect_model(each.saved()), inputs);
      comparison.add_rounds([&] { plain.run(); }, [&] { model(inputs); }, 40);
    }
    comparison.report(each.name);
    logarithms += std::log(comparison.ratio());
  }
  fmt::print("  geometric mean {:.2f}\n",
             std::exp(logarithms / static_cast<double>(models.size())));
}

// In rounds of about 20 ms, beside which a message to Python costs little.
Comparison against(const Child& python, const std::string& name, const Work& work) {
  work();
  return compare_with(python, name, work, 1 + static_cast<int>(0.02 / seconds_each(work, 3)), 30);
}

}  // namespace

void serving() { against_plain("With default options", false); }

void tuned_serving() { against_plain("After optimize", true); }

void serving_peers() {
  if (!has_python()) return fmt::print("`make test` installs the Python to compare with\n");
  heading("Against others", "the other", "tenrill");
  for (const TestModel& each : served_models()) {
    const Child python = start_python();
    const tr::TensorMap inputs = each.inputs();
    const tr::Model model = tr::Model::load(each.saved());
    const std::string folder = each.folder;
    against(python, "model\t" + folder, [&] { model(inputs); }).report(each.name + ", Python");
    if (each.lite().empty()) continue;
    const tr::Model tuned = tr::Model::load(each.optimized());
    for (const int threads : {1, 2}) {
      against(python, fmt::format("lite\t{}\t{}\t{}", folder, each.lite().string(), threads), [&] {
        tuned(inputs);
      }).report(fmt::format("{}, Lite on {}", each.name, threads));
    }
  }
}

}  // namespace bench
