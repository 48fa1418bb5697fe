// What any release wrote opens, whole. Each folder beside this file is one release's.

#include "stored/training.h"
#include "support/support.h"

namespace {

namespace fs = std::filesystem;
using stored::stored_epochs;
using support::same;

// The line's values after so many steps, by Keras's rule for momentum.
tr::Tensor line_after(std::int64_t steps) {
  std::array<double, 2> line{};
  std::array<double, 2> velocity{};
  for (std::int64_t step = 0; step < steps; ++step) {
    for (double& each : velocity) each *= stored::momentum;
    for (std::size_t i = 0; i < stored::xs.size(); ++i) {
      const double slope = 2 * ((line[0] * stored::xs[i]) + line[1] - stored::ys[i]) / 4;
      velocity[0] -= stored::rate * slope * stored::xs[i];
      velocity[1] -= stored::rate * slope;
    }
    line = {line[0] + velocity[0], line[1] + velocity[1]};
  }
  std::vector<float> values(stored::xs.begin(), stored::xs.end());
  for (float& x : values) x = static_cast<float>((line[0] * x) + line[1]);
  return tr::Tensor::copy(values, {4, 1});
}

testing::AssertionResult has_had(const tr::nn::Layer& model, std::int64_t steps) {
  return same(model(stored::inputs()), line_after(steps), 1e-5);
}

std::vector<std::string> releases() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(support::source_path("tests/stored"))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  return names;
}

// On a copy, since some of these go on writing.
class Stored : public testing::TestWithParam<std::string> {
 protected:
  Stored() {
    fs::copy(support::source_path("tests/stored/" + GetParam()), copy.path(),
             fs::copy_options::recursive);
  }

  const support::TempDir copy;
};

TEST_P(Stored, TensorsAreTheSame) {
  const tr::TensorMap tensors{{"step", tr::tensor(7)}, {"a/words", tr::tensor({"straße", ""})}};
  EXPECT_TRUE(same(tr::load_checkpoint(copy / "tensors"), tensors));
  EXPECT_TRUE(same(tr::load_npz(copy / "tensors.npz"), tensors));
  tr::CheckpointManager manager(copy / "managed");
  EXPECT_TRUE(same(tr::load_checkpoint(manager.latest().value()), tensors));
  manager.save(tensors);
  EXPECT_EQ(manager.all().size(), 2U);
}

TEST_P(Stored, ACacheIsReadInPlaceOfItsSource) {
  const tr::data::Dataset cached = tr::data::range(5, 8).cache(copy / "cache");
  EXPECT_THAT((*cached.batch(9).begin())[0].to_vector<std::int64_t>(),
              testing::ElementsAre(0, 1, 2));
}

TEST_P(Stored, ModelsGiveTheirAnswers) {
  for (const char* name : {"saved_model", "optimized", "frozen.pb", "model.keras"}) {
    const tr::TensorMap outputs = tr::Model::load(copy / name)({{"x", stored::inputs()}});
    EXPECT_TRUE(same(outputs.only(), line_after(stored_epochs), 1e-5)) << name;
  }
  EXPECT_TRUE(has_had(tr::nn::load_saved_model(copy / "saved_model"), stored_epochs));
  EXPECT_TRUE(same(tr::Model::load(copy / "table")(tr::tensor({2L, 3L})).only(),
                   tr::tensor({"second!", "none!"})));
}

TEST_P(Stored, WeightsLoad) {
  const tr::nn::Model first = stored::untrained();
  first.load_weights(copy / "weights");
  EXPECT_TRUE(has_had(first, stored_epochs));
  const tr::nn::Model second = stored::untrained();
  tr::keras::load_weights(second, copy / "model.weights.h5");
  EXPECT_TRUE(has_had(second, stored_epochs));
}

TEST_P(Stored, TrainingGoesOnWithItsMomentum) {
  const tr::nn::Model restored = stored::untrained();
  restored.load_checkpoint(copy / "training");
  for (const tr::nn::Model& model : {restored, tr::keras::load(copy / "model.keras")}) {
    stored::fit(model, 1);
    EXPECT_TRUE(has_had(model, stored_epochs + 1));
    EXPECT_EQ(model.optimizer().iterations(), stored_epochs + 1);
  }
}

TEST_P(Stored, ABackupResumes) {
  const tr::nn::Model model = stored::untrained();
  std::vector<tr::nn::Callback> callbacks = stored::backing_up(copy / "backup");
  int steps = 0;
  callbacks.push_back({.on_train_batch_end = [&](tr::nn::Run&) { ++steps; }});
  stored::fit(model, stored_epochs + 1, callbacks);
  EXPECT_EQ(steps, 1);
  EXPECT_TRUE(has_had(model, stored_epochs + 1));
}

INSTANTIATE_TEST_SUITE_P(Release, Stored, testing::ValuesIn(releases()));

}  // namespace
