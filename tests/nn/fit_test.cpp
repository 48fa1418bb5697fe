// The scripts of reference/networks/runs.py, ported line by line.
#include <tenrill/tenrill.h>

#include "nn/arguments.h"

namespace {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): as a script would
using described::agree;
using described::Json;

void expect_logs(const Logs& actual, const Json& expected) {
  EXPECT_EQ(actual.size(), expected.size())
      << Json(std::map<std::string, double>(actual.begin(), actual.end())) << expected;
  for (const auto& [name, value] : expected.items()) {
    EXPECT_NEAR(actual.at(name), value, 1e-5 * std::max(1.0, std::abs(value.get<double>())))
        << name;
  }
}

struct Script {
  std::function<Model()> model;
  std::function<Optimizer()> optimizer;
  Losses loss;
  CompileOptions compile = {};
  FitOptions fit = {};
};

enum class Way : std::uint8_t { traced, eager, dataset, xla };

void check_run(const Json& run, Script script, Way way) {
  const Model model = script.model();
  model.set_weights(described::tensors(run["first"]));
  script.compile.run_eagerly = way == Way::eager;
  script.compile.jit_compile = way == Way::xla;
  model.compile(script.optimizer(), script.loss, script.compile);
  const std::vector<tr::Tensor> x = described::tensors(run["x"]);
  const std::vector<tr::Tensor> y = described::tensors(run["y"]);
  const tr::data::Dataset samples =
      tr::data::zip({tr::data::from_tensor_slices(x), tr::data::from_tensor_slices(y)});
  script.fit.verbose = 0;
  script.fit.shuffle = false;
  const bool uses_dataset = way == Way::dataset;
  History history;
  if (uses_dataset) {
    tr::data::Dataset all = samples;
    if (!run["sample_weight"].is_null())
      all = tr::data::zip(
          {all, tr::data::from_tensor_slices(described::tensor(run["sample_weight"]))});
    const auto kept = static_cast<std::int64_t>(static_cast<double>(all.size().value()) *
                                                (1 - script.fit.validation_split));
    if (std::exchange(script.fit.validation_split, 0) > 0)
      script.fit.validation_data = all.skip(kept).batch(5);
    history = model.fit(all.take(kept).batch(5), script.fit);
  } else {
    if (!run["sample_weight"].is_null())
      script.fit.sample_weight = described::tensor(run["sample_weight"]);
    script.fit.batch_size = 5;
    history = model.fit(x, y, script.fit);
  }
  ASSERT_EQ(history.logs.size(), run["history"]["loss"].size());
  for (std::size_t epoch = 0; epoch < history.logs.size(); ++epoch) {
    Json logs;
    for (const auto& [name, values] : run["history"].items()) logs[name] = values[epoch];
    expect_logs(history.logs[epoch], logs);
  }
  EXPECT_TRUE(agree(model.get_weights(), run["last"]));
  expect_logs(
      uses_dataset ? model.evaluate(samples.batch(7)) : model.evaluate(x, y, {.batch_size = 7}),
      run["evaluation"]);
  EXPECT_TRUE(agree(
      (uses_dataset ? model.predict_all(samples.batch(4)) : model.predict_all(x, {.batch_size = 9}))
          .tensors(),
      run["predictions"]));
}

void expect_keras_run(const char* name, const Script& script,
                      const std::vector<Way>& ways = {Way::traced, Way::eager, Way::dataset}) {
  for (const Way way : ways) {
    SCOPED_TRACE(static_cast<int>(way));
    check_run(described::suite("runs")[name], script, way);
  }
}

std::function<Model()> small_model(int outputs, const char* activation = "linear") {
  return [=] {
    return Sequential(Input({4}), Dense(6, {.activation = "tanh"}),
                      Dense(outputs, {.activation = activation}));
  };
}

TEST(FitAsKeras, AClassifierWithAValidationSplitAndAPartialBatch) {
  expect_keras_run("classifier",
                   {small_model(3),
                    [] { return Adam(0.05); },
                    SparseCategoricalCrossentropy({.from_logits = true}),
                    {.metrics = {"accuracy"}},
                    {.epochs = 3, .validation_split = 0.3}},
                   {Way::traced, Way::eager, Way::dataset, Way::xla});
}

TEST(FitAsKeras, SampleWeightsAndWeightedMetrics) {
  expect_keras_run("weighted", {small_model(1, "sigmoid"),
                                [] { return "rmsprop"; },
                                "binary_crossentropy",
                                {.metrics = {"accuracy", metrics::AUC()},
                                 .weighted_metrics = {"accuracy", "mae"}},
                                {.epochs = 2, .validation_split = 0.2}});
}

TEST(FitAsKeras, ClassWeights) {
  expect_keras_run("class_weights", {small_model(3, "softmax"),
                                     [] { return "sgd"; },
                                     "categorical_crossentropy",
                                     {.metrics = {"accuracy"}},
                                     {.epochs = 2, .class_weight = {{0, 3.0}, {2, 0.25}}}});
}

TEST(FitAsKeras, RegularizersConstraintsDropoutAndFrozenLayers) {
  const auto model = [] {
    const Dense dense(5, {.kernel_regularizer = regularizers::l2(0.1),
                          .activity_regularizer = regularizers::l1(0.05),
                          .kernel_constraint = constraints::max_norm(0.8),
                          .bias_constraint = "non_neg"});
    const Sequential frozen(Dense(4, {.kernel_regularizer = "l2"}), BatchNormalization());
    frozen.set_trainable(false);
    return Sequential(Input({4}), dense, BatchNormalization({.momentum = 0.8}),
                      Dropout(0.3, {.seed = 1}), frozen, Dense(1));
  };
  expect_keras_run("regularized", {model,
                                   [] { return SGD({.learning_rate = 0.05, .momentum = 0.5}); },
                                   "mse",
                                   {},
                                   {.epochs = 2}});
}

TEST(FitAsKeras, SeveralInputsAndOutputsAndASharedLayer) {
  const auto model = [] {
    const Input left({4}, {.name = "left"});
    const Input right({4}, {.name = "right"});
    const Dense shared(3, {.activation = "tanh"});
    const Symbol a = shared(left);
    const Symbol b = shared(Dense(4)(right));
    const Symbol both = Concatenate()({(a * 2.0) + b, a});
    return Model({left, right}, {Dense(1, {.name = "price"})(both),
                                 Dense(3, {.activation = "softmax", .name = "kind"})(both)});
  };
  expect_keras_run("two_towers", {model,
                                  [] { return Adam(0.005); },
                                  {"mse", "sparse_categorical_crossentropy"},
                                  {.loss_weights = {0.5, 2},
                                   .output_metrics = {{"price", {"mae"}}, {"kind", {"accuracy"}}}},
                                  {.epochs = 2}});
}

TEST(FitAsKeras, AMaskedTagger) {
  const auto model = [] {
    return Sequential(Input({6}, {.dtype = tr::DType::int32}), Embedding(5, 3, {.mask_zero = true}),
                      Bidirectional(LSTM(2, {.return_sequences = true})),
                      Dense(3, {.activation = "softmax"}));
  };
  expect_keras_run("tagger",
                   {model,
                    [] { return SGD(0.5); },
                    "sparse_categorical_crossentropy",
                    {.metrics = {"accuracy"}}},
                   {Way::traced, Way::eager});
}

TEST(FitAsKeras, Convolutions) {
  const auto model = [] {
    return Sequential(Input({11, 12, 1}), Conv2D(3, 3, {.activation = "relu"}), MaxPooling2D(),
                      Conv2D(4, 2, {.activation = "relu"}), MaxPooling2D(), Flatten(), Dense(3));
  };
  expect_keras_run("convolutional", {model,
                                     [] { return SGD(0.1); },
                                     SparseCategoricalCrossentropy({.from_logits = true}),
                                     {},
                                     {.epochs = 2}});
}

TEST(FitAsKeras, LargeAndGroupedConvolutions) {
  const auto model = [] {
    return Sequential(Input({32, 32, 3}), Conv2D(8, 3, {.activation = "relu"}), MaxPooling2D(),
                      Conv2D(12, 3, {.padding = "same", .groups = 2}),
                      Conv2D(6, 3, {.strides = 2, .activation = "tanh"}), GlobalAveragePooling2D());
  };
  expect_keras_run("large_convolutional", {model, [] { return SGD(0.02); }, "mse"}, {Way::traced});
}

TEST(FitAsKeras, ALearningRateForEachEpoch) {
  const LearningRateScheduler scheduler(
      [](std::int64_t epoch, double rate) { return rate / static_cast<double>(epoch + 1); });
  expect_keras_run("scheduled", {small_model(1),
                                 [] { return SGD(0.1); },
                                 "mae",
                                 {},
                                 {.epochs = 3, .callbacks = {scheduler}}});
}

TEST(FitAsKeras, PatienceRunsOutInTheSameEpoch) {
  const Sequential model(Input({1}), Dense(1, {.use_bias = false}));
  model.compile(SGD(), "mse");
  described::for_each_case(described::suite("runs")["patience"], "stopping", [&](const Json& test) {
    model.optimizer().set_learning_rate(1);
    std::vector<double> rates;
    const Callback before{.on_epoch_end = [&](tr::nn::Run& run) {
      model.set_weights({tr::full({1, 1}, run.epoch(), tr::DType::float32)});
      run.logs()["score"] = test["scores"][rates.size()];
    }};
    const Callback after{.on_epoch_end = [&](tr::nn::Run& /*run*/) {
      rates.push_back(model.optimizer().learning_rate());
    }};
    const EarlyStopping stopping(described::options_from<EarlyStoppingOptions>(test["stopping"]));
    const ReduceLROnPlateau plateau(
        described::options_from<ReduceLROnPlateauOptions>(test["plateau"]));
    model.fit(tr::zeros({1, 1}), tr::zeros({1}),
              {.epochs = 12, .verbose = 0, .callbacks = {before, stopping, plateau, after}});
    EXPECT_EQ(Json(rates), test["rates"]);
    EXPECT_EQ(model.get_weights()[0].item<float>(), test["weight"]);
  });
}

}  // namespace
