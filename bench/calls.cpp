// What tenrill adds to a call of TF_SessionRun.

#include <tenrill/tenrill.h>

#include <set>

#include "benchmarks.h"
#include "measure.h"
#include "plain_session.h"

namespace tr = tenrill;
namespace fs = std::filesystem;

namespace bench {
namespace {

void compare(const std::string& name, const fs::path& folder, const tr::TensorMap& inputs) {
  Comparison comparison;
  // Two sessions of one model differ by a few percent, so several pairs take part.
  for (int pair = 0; pair < 8; ++pair) {
    const tr::Model model = tr::Model::load(folder, {.optimize = false});
    const PlainSession plain(folder, tr::inspect_model(folder), inputs);
    comparison.add_rounds([&] { model(inputs); }, [&] { plain.run(); }, 60);
  }
  comparison.report(name);
}

}  // namespace

void calls() {
  heading("A model call", "tenrill", "TF_SessionRun");
  compare("demo", demo_model, {{"image", tr::Buffer<float>({1, 28, 28}).freeze()}});
  std::error_code absent;
  for (const fs::path& folder : std::set<fs::path>(
           fs::directory_iterator(TENRILL_SHARED_MODELS, absent), fs::directory_iterator())) {
    const fs::path inputs = folder / "cases/serving_default.in.npz";
    if (fs::exists(inputs)) compare(folder.filename(), folder / "model", tr::load_npz(inputs));
  }
}

}  // namespace bench
