#include "serve/call_runs.h"

#include <tenrill/io/npy.h>

#include <set>

#include "serve/cases.h"

namespace support {

std::vector<RecordedCall> recorded_calls(const std::string& name) {
  namespace fs = std::filesystem;
  std::vector<RecordedCall> calls;
  for (const fs::path& path :
       std::set<fs::path>(fs::directory_iterator(optimizer_model(name).parent_path() / "calls"),
                          fs::directory_iterator())) {
    if (path.stem().extension() != ".in") continue;
    const fs::path step = path.stem().stem();
    calls.push_back({step.extension().string().substr(1), tr::load_npz(path),
                     tr::load_npz(path.parent_path() / (step.string() + ".out.npz"))});
  }
  return calls;
}

void expect_answers(const tr::Model& model, std::span<const RecordedCall> calls) {
  EXPECT_FALSE(calls.empty());
  for (int step = 0; const RecordedCall& call : calls) {
    EXPECT_TRUE(same(model.signature(call.signature)(call.inputs), call.outputs, model_tolerance))
        << "step " << step << " of " << explanation(model);
    ++step;
  }
}

std::string explanation(const tr::Model& model) {
  std::string text;
  for (const std::string& line : model.explain()) text += line + '\n';
  return text;
}

}  // namespace support
