// Optimised models against Python's answers, and what the passes do to get there.

#include <tenrill/tenrill.h>

#include <cfenv>

#include "serve/call_runs.h"
#include "serve/cases.h"

namespace {

using namespace std::chrono_literals;
using support::expect_answers;
using support::explanation;
using support::optimizer_model;
using support::recorded_calls;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr int random_models = 24;

tr::Model load(const std::string& name, const tr::ModelOptions& options = {}) {
  return tr::Model::load(optimizer_model(name), options);
}

class RandomGraph : public testing::TestWithParam<int> {
 protected:
  const std::string name = "random-" + std::to_string(GetParam());
  const std::vector<support::RecordedCall> calls = recorded_calls(name);
};

TEST_P(RandomGraph, GivesPythonsAnswersOptimisedOrNot) {
  const tr::Model model = load(name);
  model.warmup();
  expect_answers(model, calls);
  EXPECT_THAT(explanation(model), Not(HasSubstr("as it was saved")));
  expect_answers(load(name, {.optimize = false}), calls);
}

TEST_P(RandomGraph, IsSavedWithTheStateThatItHas) {
  const support::TempDir folder;
  const tr::Model model = load(name);
  expect_answers(model, std::span(calls).first(2));
  model.save_optimized(folder / "out");
  for (const bool optimize : {true, false}) {
    expect_answers(tr::Model::load(folder / "out", {.optimize = optimize}),
                   std::span(calls).subspan(2));
  }
}

TEST_P(RandomGraph, KeepsItsStateWhenItMovesToTheSavedGraph) {
  const tr::Model model = load(name, {.session = {.timeout = 10min}});
  expect_answers(model, std::span(calls).first(2));
  model.run({}, {}, {"NoOp"});
  EXPECT_THAT(explanation(model), StartsWith("runs as it was saved"));
  expect_answers(model, std::span(calls).subspan(2));
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomGraph, testing::Range(0, random_models));

// Its explanation after it has given Python's answers.
std::string checked(const std::string& name, const tr::ModelOptions& options = {}) {
  const tr::Model model = load(name, options);
  expect_answers(model, recorded_calls(name));
  return explanation(model);
}

TEST(Optimizer, FoldsNormalisationAndPaddingIntoConvolutions) {
  const std::string done = checked("convolutions");
  EXPECT_THAT(done, HasSubstr("variables frozen: 3"));
  EXPECT_THAT(done, HasSubstr("scales and biases folded"));
  EXPECT_THAT(done, HasSubstr("paddings absorbed: 1"));
}

TEST(Optimizer, ConvolvesImagesOfAnySizeAndEmptyBatches) {
  for (const char* name : {"convolutions", "open"}) {
    const tr::Model model = load(name);
    expect_answers(model, recorded_calls(name));
    const support::RecordedCall call = recorded_calls(name).at(0);
    EXPECT_EQ(model(call.inputs.only()[":0"]).at("y").shape(), call.outputs.at("y")[":0"].shape());
  }
  // Four rows are one too few for a filter of three that is dilated by two.
  EXPECT_EQ(load("open").signature("first")(tr::zeros({1, 4, 9, 3})).only().shape(),
            tr::Shape({1, 0, 6, 8}));
}

TEST(Optimizer, WidensNarrowConvolutions) {
  EXPECT_THAT(checked("narrow"), HasSubstr("convolutions widened"));
}

TEST(Optimizer, WorksOnWholeRowsOfImagesWithFewChannels) {
  EXPECT_THAT(checked("thin"), HasSubstr("short last axes lengthened: 6"));
}

TEST(Optimizer, UnrollsAShortLoop) {
  const std::string done = checked("recurrent");
  EXPECT_THAT(done, HasSubstr("loops unrolled: 1"));
  EXPECT_THAT(done, HasSubstr("products moved out of loops: 7"));
}

TEST(Optimizer, KeepsBroadcastProductsFromOneDnn) { checked("broadcast_products"); }

TEST(Optimizer, KeepsLargeWeightsInVariablesAndChoosesThreadsForEachCall) {
  const std::string done = checked("dense");
  EXPECT_THAT(done, HasSubstr("large constants kept as variables: 1"));
  EXPECT_THAT(done, HasSubstr("one thread for each op, and every core once"));
}

TEST(Optimizer, LeavesThreadsToAUserWhoSetsThem) {
  const std::string done =
      checked("dense", {.session = {.intra_op_threads = 2, .inter_op_threads = 2}});
  EXPECT_THAT(done, Not(HasSubstr("for each op")));
  EXPECT_THAT(done, HasSubstr("runs on TensorFlow's threads"));
}

TEST(Optimizer, CanBeTurnedOff) {
  EXPECT_EQ(checked("dense", {.optimize = false}), "runs as it was saved: optimize is off\n");
}

TEST(Optimizer, LeavesSeededRandomNumbersAlone) {
  const tr::Model model = load("seeded");
  const tr::Model plain = load("seeded", {.optimize = false});
  EXPECT_THAT(explanation(model), HasSubstr("seeded random numbers"));
  model.warmup();
  const tr::Tensor x = tr::zeros({4});
  for (int call = 0; call < 3; ++call) EXPECT_TRUE(support::same(model(x), plain(x)));
}

TEST(Optimizer, DoesNotFreezeRandomNumbers) {
  const tr::Model model = load("unseeded");
  const tr::Tensor x = tr::zeros({4});
  EXPECT_FALSE(support::same(model(x), model(x)));
}

TEST(Optimizer, KeepsAssertions) {
  const tr::Model model = load("served-1");
  EXPECT_ERROR(model(tr::tensor({{-1.F}})), "x is negative");
  EXPECT_THAT(explanation(model), Not(HasSubstr("as it was saved")));
}

TEST(Optimizer, KeepsTheChecksOfSizes) {
  const tr::Model model = load("served-1");
  for (const char* name : {"rows", "squeezed", "unstacked"})
    EXPECT_THROW(model.signature(name)(tr::zeros({1, 8})), tr::Error) << name;
  EXPECT_EQ(model.signature("rows")(tr::zeros({2, 4})).only().shape(), tr::Shape({2, 4}));
  EXPECT_THAT(explanation(model), Not(HasSubstr("as it was saved")));
}

TEST(Optimizer, MultipliesByALargeTransposeWithoutMakingIt) {
  const tr::Model model = load("tied");
  const auto calls = recorded_calls("tied");
  expect_answers(model, calls);
  for (const tr::OpTime& op : model.signature().profile(calls[0].inputs).by_op())
    EXPECT_THAT(op.op, Not(HasSubstr("Transpose")));
}

TEST(FloatMode, IsTensorFlowsInACallAndTheCallersAfterIt) {
  const tr::Model model = load("served-1");
  ASSERT_THAT(explanation(model), HasSubstr("runs on the calling thread"));
  const support::RecordedCall call = recorded_calls("served-1").at(0);
  ASSERT_EQ(call.outputs.only().view<float>()[0], 0) << "Python flushes the denormal";

  std::fesetround(FE_UPWARD);
  const tr::TensorMap outputs = model.signature(call.signature)(call.inputs);
  EXPECT_ERROR(model(tr::tensor({{-1.F}})), "x is negative");
  const volatile float one = 1;
  const volatile float sum = one + 1e-20F;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(sum, 1);
  const volatile float small = 1e-20F;
  EXPECT_GT(small * small, 0);
  EXPECT_TRUE(support::same(outputs, call.outputs));
}

TEST(Profile, TimesEachOpAndChangesNoState) {
  const tr::Model model = load("random-1");
  const auto calls = recorded_calls("random-1");
  EXPECT_FALSE(model.signature(calls[0].signature).profile(calls[0].inputs).events.empty());
  expect_answers(model, calls);

  const tr::Profile profile = load("dense").signature().profile(recorded_calls("dense")[0].inputs);
  std::size_t products = 0;
  for (const tr::OpTime& op : profile.by_op()) {
    if (op.op.find("MatMul") != std::string::npos) products += op.count;
  }
  EXPECT_EQ(products, 2);
}

}  // namespace
