// Tuning, saving what it found, and the file of settings.

#include <tenrill/tenrill.h>

#include "serve/call_runs.h"
#include "serve/cases.h"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using support::expect_answers;
using support::explanation;
using support::optimizer_model;
using support::recorded_calls;
using testing::HasSubstr;

TEST(Tune, KeepsTheAnswersForEveryShapeAndTheState) {
  for (const char* name : {"recurrent", "convolutions", "random-1", "random-5"}) {
    const auto calls = recorded_calls(name);
    const tr::Model model = tr::Model::load(optimizer_model(name));
    const tr::TuneReport report =
        model.tune(calls[0].inputs, {.signature = calls[0].signature, .time_each = 0ms});
    ASSERT_GT(report.candidates.size(), 2) << name;
    EXPECT_TRUE(report.candidates.front().kept) << report.candidates.front().refusal;
    EXPECT_EQ(report.candidates.back().name, "XLA");
    const support::TempDir folder;
    model.save_optimized(folder / "out");
    expect_answers(model, calls);
    expect_answers(tr::Model::load(folder / "out"), calls);
  }
}

TEST(Tune, RefusesWhatGivesOtherAnswers) {
  const tr::Model model = tr::Model::load(optimizer_model("unseeded"));
  const tr::TuneReport report = model.tune({{"x", tr::zeros({4})}}, {.time_each = 0ms});
  ASSERT_EQ(report.candidates.size(), 1);
  EXPECT_FALSE(report.candidates[0].kept);
  EXPECT_THAT(report.candidates[0].refusal, HasSubstr("output \"y\" has"));
}

TEST(Tune, AllowsForRoundingAndOtherwiseReturnsToTheSavedGraph) {
  const tr::Model model = tr::Model::load(optimizer_model("loud"));
  const tr::TensorMap inputs = recorded_calls("loud").at(0).inputs;
  EXPECT_TRUE(model.tune(inputs, {.time_each = 0ms}).candidates.at(0).kept);
  EXPECT_FALSE(model.tune(inputs, {.time_each = 0ms, .tolerance = 0}).candidates.at(0).kept);
  EXPECT_THAT(explanation(model), HasSubstr("as it was saved: tuning found"));
}

TEST(Tune, RefusesXlaWhereItWouldDropACheck) {
  const tr::Model model = tr::Model::load(optimizer_model("served-1"));
  const tr::TuneReport report = model.tune({{"x", tr::ones({1, 1})}}, {.time_each = 0ms});
  EXPECT_THAT(report.candidates.back().refusal, HasSubstr("drop the checks of Assert"));
}

TEST(Tune, ChecksItsArguments) {
  const tr::Model model = tr::Model::load(optimizer_model("unseeded"));
  EXPECT_ERROR(model.tune({{"x", tr::zeros({5})}}), "Model::tune", "float32[5]");
  EXPECT_ERROR(model.tune({{"x", tr::zeros({4})}}, {.tolerance = -1}), "tolerance is -1");
}

TEST(SaveOptimized, KeepsTablesAssetsAndDefaults) {
  for (const char* name : {"tables", "keras", "counter", "assorted", "sharded"}) {
    const support::TempDir folder;
    fs::copy(support::model_path(name) / "cases", folder / "cases");
    tr::Model::load(support::model_path(name) / "model").save_optimized(folder / "first");
    fs::rename(folder / "first", folder / "model");
    support::expect_pythons_answers(folder.path());
    support::expect_pythons_answers(folder.path(), {.optimize = false});
  }
}

TEST(SaveOptimized, MakesASavedModelOfAFrozenGraph) {
  const support::TempDir folder;
  tr::Model::load(support::model_path("frozen/graph.pb")).save_optimized(folder / "out");
  const tr::TensorMap python = tr::load_npz(support::model_path("frozen/case.npz"));
  EXPECT_TRUE(support::same(tr::Model::load(folder / "out")(python.at("x")).only(), python.at("y"),
                            support::model_tolerance));
}

TEST(SaveOptimized, ReplacesOnlyItsOwnOutput) {
  const support::TempDir folder;
  const tr::Model model = tr::Model::load(optimizer_model("dense"));
  tr::Model::load(optimizer_model("recurrent")).save_optimized(folder / "out");
  model.save_optimized(folder / "out");
  expect_answers(tr::Model::load(folder / "out"), recorded_calls("dense"));

  fs::copy(optimizer_model("recurrent"), folder / "theirs", fs::copy_options::recursive);
  EXPECT_ERROR(model.save_optimized(folder / "theirs"), "theirs");
  EXPECT_ERROR(model.save_optimized(folder / "missing/../theirs"), "did not write");
  fs::remove(folder / "theirs/fingerprint.pb");
  support::write_file(folder / "theirs/tenrill.json", R"({"version": 1})");
  EXPECT_ERROR(model.save_optimized(folder / "theirs"), "did not write");
  expect_answers(tr::Model::load(folder / "theirs"), recorded_calls("recurrent"));
  for (const std::string name : {"notes.txt", "variables/notes.txt"}) {
    support::write_file(folder / "out" / name, "mine");
    EXPECT_ERROR(model.save_optimized(folder / "out"), name);
    EXPECT_EQ(support::read_file(folder / "out" / name), "mine");
    fs::remove(folder / "out" / name);
  }
}

TEST(SaveOptimized, RefusesAModelThatRunsAsItWasSaved) {
  const support::TempDir folder;
  EXPECT_ERROR(tr::Model::load(optimizer_model("seeded")).save_optimized(folder / "out"),
               "seeded random numbers");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

tr::Model load_with(const std::string& name, std::string_view settings) {
  const support::TempDir folder;
  fs::copy(optimizer_model(name), folder / "model", fs::copy_options::recursive);
  support::write_file(folder / "model/tenrill.json", settings);
  return tr::Model::load(folder / "model");
}

TEST(Settings, NeverChangeTheAnswers) {
  for (const char* name : {"convolutions", "random-1", "random-2"}) {
    for (const std::string setting :
         {R"("calling_thread": false)", R"("grappler": true)", R"("grappler": false)",
          R"("onednn": false, "widen": false)",
          R"("one_thread": true, "shapes": {"first": {"x": [2, 4]}, "gone": {"x": [1]}})"}) {
      expect_answers(load_with(name, R"({"version": 1, )" + setting + "}"), recorded_calls(name));
    }
  }
}

TEST(Settings, CanAskForXla) {
  const tr::Model model = load_with("recurrent",
                                    R"({"version": 1, "xla": ["serving_default"],
                    "shapes": {"serving_default": {"x": [3, 7, 5]}}})");
  expect_answers(model, recorded_calls("recurrent"));
  EXPECT_THAT(explanation(model), HasSubstr("compiled by XLA"));
}

TEST(Settings, CompileOnlyTheSignaturesThatTheyName) {
  const tr::Model model = load_with("served-1", R"({"version": 1, "xla": ["centre"],
      "shapes": {"centre": {"x": [2, 1]}, "serving_default": {"x": [1, 1]}}})");
  EXPECT_THAT(explanation(model),
              HasSubstr("\"centre\" has a graph for its tuned shapes, compiled"));
  EXPECT_TRUE(support::same(model.signature("centre")(tr::tensor({{1.F}, {3.F}})).only(),
                            tr::tensor({{-1.F}, {1.F}})));
  EXPECT_ERROR(model(tr::tensor({{-1.F}})), "x is negative");
}

TEST(Settings, OpenAsAnEditorSavesThem) {
  const tr::Model model =
      load_with("dense", "\xef\xbb\xbf{\r\n\"version\": 1,\r\n\"calling_thread\": false}\r\n");
  EXPECT_THAT(explanation(model), HasSubstr("runs on TensorFlow's threads"));
}

TEST(Settings, ThatAreDamagedOrTooNewAreRefused) {
  EXPECT_ERROR(load_with("dense", R"({"version": 1, )"), "tenrill.json", "Without that file");
  EXPECT_ERROR(load_with("dense", R"({"version": 2})"), "its version is 2");
  EXPECT_ERROR(load_with("dense", R"({"version": 1, "widen": "yes"})"), "boolean");
  EXPECT_ERROR(load_with("dense", R"({"version": 1, "shapes": {"s": {"x": [-1]}}})"), "a shape");
  EXPECT_ERROR(load_with("dense", std::string(tr::limits::max_settings_bytes + 1, ' ')), "bytes");
}

}  // namespace
