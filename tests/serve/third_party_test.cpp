// Real models that are not part of the project, against the answers that Python gave.

#include <tenrill/tenrill.h>

#include "serve/cases.h"

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class ThirdParty : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(folder)) GTEST_SKIP() << "there is no " << folder;
  }

  const fs::path folder = TENRILL_SHARED_MODELS;
};

TEST_F(ThirdParty, EverySavedModelGivesPythonsAnswers) {
  int count = 0;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!fs::exists(entry.path() / "cases")) continue;
    support::expect_pythons_answers(entry);
    support::expect_pythons_answers(entry, {.optimize = false});
    EXPECT_FALSE(tr::inspect_model(entry.path() / "model").graphs.at(0).signatures.empty());
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(ThirdParty, NoModelNeedsACopyOfItsNumericInputs) {
  for (const char* name : {"basic-pitch", "dtln", "lstm", "mnist-mlp", "two-in-two-out"}) {
    const tr::Signature signature = tr::Model::load(folder / name / "model").signature();
    for (const tr::TensorInfo& input : signature.inputs()) {
      EXPECT_FALSE(signature.copies_input(input.name)) << name;
    }
  }
}

tr::Tensor item(const tr::Tensor& stack, std::size_t index, const tr::Shape& shape) {
  return tr::Tensor::copy(
      stack.view<float>().span().subspan(index * shape.num_elements(), shape.num_elements()),
      shape);
}

void expect_stream(const tr::Model& model, const fs::path& folder) {
  const tr::TensorMap stream = tr::load_npz(folder / "dtln/stream.npz");
  const tr::Tensor& blocks = stream.at("input_1");
  for (std::size_t i = 0; i < 64; ++i) {
    const tr::Tensor output = model(item(blocks, i, {1, 512})).only();
    ASSERT_TRUE(support::same(output, item(stream.at("conv1d_1"), i, output.shape()),
                              support::model_tolerance))
        << "block " << i;
  }
}

TEST_F(ThirdParty, ADenoiserKeepsItsStateAcrossAStream) {
  const tr::Model model = tr::Model::load(folder / "dtln/model");
  const support::TempDir scratch;
  model.warmup();
  model.save_optimized(scratch / "out");
  expect_stream(model, folder);
  expect_stream(tr::Model::load(scratch / "out"), folder);
  expect_stream(tr::Model::load(folder / "dtln/model", {.optimize = false}), folder);
}

TEST_F(ThirdParty, AnEstimatorFromTensorFlow1TakesOurExamples) {
  const tr::Model model = tr::Model::load(folder / "half-plus-two/model");
  const tr::Tensor examples = tr::serialize_examples({tr::Example().set_floats("x", {3})});
  EXPECT_EQ(model.signature("regress_x_to_y")(examples).only().item<float>(), 3.5);
}

TEST_F(ThirdParty, AGraphFrom2016Runs) {
  const tr::Model model = tr::Model::load(folder / "graphs/multiply-2016.pb");
  model.run({}, {}, {"i"});
  EXPECT_THAT(model.run({}, {"output:0"}).only().view<float>(),
              ElementsAre(0, 1, 4, 9, 16, 25, 36, 49, 64, 81));
}

TEST_F(ThirdParty, AFrozenGraphNeedsNoNames) {
  const tr::Model model = tr::Model::load(folder / "graphs/frozen-dense.pb");
  const tr::Tensor ones = tr::tensor({{1.F, 1.F, 1.F, 1.F, 1.F}});
  EXPECT_NEAR(model(ones).only().item<float>(), 0.56563216, 1e-6);
}

TEST_F(ThirdParty, MetaGraphsImportWhole) {
  EXPECT_EQ(tr::MetaGraph::load(folder / "graphs/xor.meta").graph().operations().size(), 71);
  EXPECT_EQ(tr::load_graph(folder / "graphs/cond_test.meta").operations().size(), 14);
}

TEST_F(ThirdParty, AGraphTrains) {
  const tr::Model model = tr::Model::load(folder / "graphs/regression.pb");
  std::vector<float> x;
  std::vector<float> y;
  for (int i = 0; i < 100; ++i) {
    x.push_back(static_cast<float>(i) / 99);
    y.push_back((0.1F * x.back()) + 0.3F);
  }
  model.run({}, {}, {"init"});
  for (int step = 0; step < 400; ++step) {
    model.run({{"x", tr::tensor(x)}, {"y", tr::tensor(y)}}, {}, {"train"});
  }
  const tr::TensorMap learned = model.run({}, {"w", "b"});
  EXPECT_NEAR(learned.at("w").item<float>(), 0.1, 1e-3);
  EXPECT_NEAR(learned.at("b").item<float>(), 0.3, 1e-3);
}

}  // namespace
