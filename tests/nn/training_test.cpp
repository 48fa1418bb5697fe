// How `fit` goes through its data, and what it refuses.
#include <numeric>

#include "nn/small.h"

namespace {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): as a script would
using testing::ElementsAre;
using Batches = std::vector<std::vector<float>>;

// The inputs of each step. Labels and weights must have stayed with them.
Batches batches_seen(const std::function<void(const Model&)>& train) {
  Batches seen;
  const auto note = [&](Step& step) {
    for (const tr::Tensor& other : step.labels())
      EXPECT_TRUE(support::same(other, -step.inputs()[0]));
    for (const tr::Tensor& other : step.sample_weights())
      EXPECT_TRUE(support::same(other, step.inputs()[0]));
    seen.push_back(step.inputs()[0].to_vector<float>());
  };
  train(small::line(1, 0, {.run_eagerly = true, .train_step = note}));
  return seen;
}

Batches shuffled_batches(int rows, FitOptions options) {
  const tr::Tensor x = small::counting(rows);
  options.verbose = 0;
  options.sample_weight = x;
  return batches_seen([&](const Model& model) { model.fit(x, -x, options); });
}

TEST(Fit, TakesEachSampleOnceInEachEpoch) {
  for (const auto& [rows, size] : {std::pair{1, 4}, {8, 4}, {9, 4}, {50, 7}, {5, 1}}) {
    const Batches seen = shuffled_batches(rows, {.epochs = 2, .batch_size = size});
    const auto steps = static_cast<std::size_t>((rows + size - 1) / size);
    ASSERT_EQ(seen.size(), 2 * steps);
    std::array<std::vector<float>, 2> epochs;
    for (std::size_t i = 0; i < seen.size(); ++i)
      std::ranges::copy(seen[i], std::back_inserter(epochs.at(i / steps)));
    for (const auto& epoch : epochs)
      EXPECT_THAT(epoch,
                  testing::UnorderedElementsAreArray(small::counting(rows).to_vector<float>()));
    EXPECT_TRUE(rows < 50 || epochs[0] != epochs[1]);
  }
}

TEST(Fit, ShufflesByItsSeed) {
  EXPECT_EQ(shuffled_batches(40, {.seed = 1}), shuffled_batches(40, {.seed = 1}));
  EXPECT_NE(shuffled_batches(40, {.seed = 1}), shuffled_batches(40, {.seed = 2}));
  EXPECT_NE(shuffled_batches(40, {}), shuffled_batches(40, {}));
  const tr::Tensor x = small::counting(40);
  EXPECT_EQ(shuffled_batches(40, {.epochs = 2, .seed = 1}), batches_seen([&](const Model& model) {
              for (int i = 0; i < 2; ++i) model.fit(x, -x, {.verbose = 0, .seed = 1});
            }));
}

TEST(Fit, NeverTrainsOnTheValidationSplit) {
  const Batches seen = shuffled_batches(10, {.epochs = 3, .validation_split = 0.25});
  for (const auto& batch : seen)
    EXPECT_THAT(batch, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6));
  EXPECT_EQ(seen.size(), 3);
}

TEST(Fit, GoesOnThroughTheDataWithStepsPerEpoch) {
  const tr::Tensor x = small::counting(5);
  const Batches expected{{0, 1}, {2, 3}, {4}, {0, 1}};
  EXPECT_EQ(
      shuffled_batches(5, {.epochs = 2, .batch_size = 2, .shuffle = false, .steps_per_epoch = 2}),
      expected);
  const tr::data::Dataset batches = tr::data::from_tensor_slices({x, -x}).batch(2);
  for (const tr::data::Dataset& dataset : {batches, batches.repeat()}) {
    EXPECT_EQ(batches_seen([&](const Model& model) {
                model.fit(dataset, {.epochs = 2, .verbose = 0, .steps_per_epoch = 2});
              }),
              expected);
  }
}

TEST(Fit, RepeatsExactlyAfterSetSeed) {
  const auto train = [](int seed) {
    tr::random::set_seed(seed);
    const Sequential model(Dense(8), Dropout(0.5), Dense(1));
    model.compile("adam", "mse");
    model.fit(small::counting(70), small::counting(70), {.epochs = 2, .verbose = 0});
    return model.state();
  };
  EXPECT_TRUE(support::same(train(1), train(1)));
  EXPECT_FALSE(support::same(train(1), train(2)));
}

TEST(Fit, ValidatesAsOftenAndAsFarAsItIsTold) {
  const tr::Tensor x = small::counting(4);
  const History history = small::line(1).fit(x, x,
                                             {.epochs = 5,
                                              .verbose = 0,
                                              .validation_data = {x, x * 0},
                                              .initial_epoch = 1,
                                              .validation_steps = 1,
                                              .validation_batch_size = 2,
                                              .validation_freq = 2});
  EXPECT_THAT(history.epochs, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(history.at("val_loss"), ElementsAre(0.5, 0.5));
  EXPECT_ERROR(history.at("accuracy"), "\"val_loss\"");
}

TEST(Fit, TakesBatchesWhoseLengthsVary) {
  const Sequential model(Embedding(9, 1, {.embeddings_initializer = "ones", .mask_zero = true}),
                         GlobalAveragePooling1D());
  model.compile(SGD(0.0), "mae");
  const auto batches = tr::data::range(1, 7)
                           .map([](const tr::Tensor& n) { return std::pair(tr::arange(n) + 1, n); })
                           .padded_batch(2);
  EXPECT_DOUBLE_EQ(model.fit(batches, {.verbose = 0}).at("loss").at(0), 2.5);
}

TEST(Fit, RunsACustomStep) {
  const tr::Variable steps(tr::zeros({}));
  const auto ascend = [&](Step& step) {
    tr::GradientTape tape;
    const auto outputs = step.model().apply(step.inputs(), {.training = true});
    step.model().optimizer().minimize(tape, -step.compute_loss(outputs),
                                      step.model().trainable_weights());
    step.update_metrics(outputs);
    step.log("input", step.inputs()[0]);
    steps.assign(steps + 1);
  };
  const Sequential model = small::line(1, 0.25, {.metrics = {"mae"}, .train_step = ascend});
  const History history = model.fit(tr::tensor({1.F, 1.F, 4.F}), tr::zeros({3}),
                                    {.batch_size = 2, .verbose = 0, .shuffle = false});
  EXPECT_EQ(history.logs.at(0), (Logs{{"input", 2}, {"loss", 38. / 3}, {"mae", 8. / 3}}));
  EXPECT_EQ(small::weight_of(model), 13.5);
  EXPECT_EQ(steps.read().item<float>(), 2);
}

// Each kind of state must change in the eager variable, whichever way the step runs.
TEST(Fit, SharesItsStateWithEagerCode) {
  const tr::Variable count(tr::zeros({2}));
  const tr::random::Generator noise(1);
  const tr::random::Generator twin(1);
  const auto step = [&](Step& each) {
    count.assign_add(2);
    count.assign_sub(1);
    count.scatter_add(tr::tensor({1}), tr::ones({1}));
    each.log("noise", tr::random::uniform({}, {.seed = noise}));
    each.log("count", count.gather(tr::tensor(0)));
  };
  const Sequential model = small::line(1, 0, {.train_step = step});
  for (const float start : {0.F, 10.F}) {
    count.assign(start);
    const tr::Tensor before = count.read();
    const Logs logs = model.train_on_batch(tr::ones({1}), tr::ones({1}));
    EXPECT_EQ(logs.at("count"), start + 1);
    EXPECT_EQ(logs.at("noise"), tr::random::uniform({}, {.seed = twin}).item<float>());
    EXPECT_THAT(count.read().to_vector<float>(), ElementsAre(start + 1, start + 2));
    EXPECT_THAT(before.to_vector<float>(), ElementsAre(start, start));
  }
}

TEST(Fit, RefusesLabelsThatDoNotFitBeforeTheFirstStep) {
  const Sequential model(Input({2}), Dense(3));
  model.compile("sgd", SparseCategoricalCrossentropy({.from_logits = true}));
  const tr::Tensor x = tr::ones({100, 2});
  const tr::Tensor y = tr::zeros({100});
  const FitOptions quiet{.verbose = 0, .shuffle = false};
  EXPECT_ERROR(model.fit(x, y.at(99).set(3), quiet), "a label is 3", "0 to 2");
  EXPECT_ERROR(model.fit(x, y.at(99).set(-1), quiet), "a label is -1");
  EXPECT_ERROR(model.fit(x, y.at(99).set(0.5), quiet), "a label is 0.5");
  EXPECT_ERROR(model.fit(x, y.at(99).set(NAN), quiet), "a label is nan");
  EXPECT_ERROR(model.fit(x, tr::zeros({99}), quiet), "100 samples", "float32[99]");
  EXPECT_ERROR(model.fit(x, tr::zeros({100, 3}), quiet), "One-hot");
  EXPECT_ERROR(model.fit(x, {y, y}, quiet), "2 tensors of labels");
  EXPECT_ERROR(model.fit(x, {}, quiet), "0 tensors of labels");
  EXPECT_ERROR(model.fit(x, y, {.validation_data = {x, y + 7}}), "validation_data", "a label is 7");
  EXPECT_ERROR(model.fit(x, y, {.validation_data = {tr::ones({100, 3}), y}}), "validation_data",
               "[?,2]");
  EXPECT_ERROR(model.fit(x, y, {.sample_weight = tr::ones({5})}), "sample weights");
  EXPECT_ERROR(model.fit(x, y, {.class_weight = {{3, 1.0}}}), "class 3");
  EXPECT_ERROR(model.fit(tr::data::from_tensor_slices({x, y + 5}).batch(8)), "a label is 5");
  EXPECT_ERROR(model.fit(tr::data::from_tensor_slices({x, y})), "a call of batch");
  model.compile(model.optimizer(), "binary_crossentropy");
  EXPECT_ERROR(model.fit(x, tr::full({100, 3}, 2.F)), "0 to 1");
  model.compile(model.optimizer(), "mse");
  EXPECT_ERROR(model.fit(x, y), "the same shape");
  EXPECT_ERROR(model.fit(x, tr::zeros({100, 1})), "the same shape");
  EXPECT_EQ(model.optimizer().iterations(), 0);
}

TEST(Fit, ChecksEachBatchOfADatasetBeforeItsStep) {
  const Sequential model(Input({1}), Dense(3));
  model.compile("sgd", SparseCategoricalCrossentropy({.from_logits = true}), {.jit_compile = true});
  const tr::Tensor x = small::counting(4);
  EXPECT_ERROR(model.fit(tr::data::from_tensor_slices({x, x}).batch(1), {.verbose = 0}),
               "a label is 3");
  EXPECT_EQ(model.optimizer().iterations(), 3);
}

TEST(Fit, RefusesOptionsThatMakeNoSense) {
  const Sequential model = small::line(1);
  const tr::Tensor x = small::counting(4);
  const tr::data::Dataset batches = tr::data::from_tensor_slices({x, x}).batch(2);
  EXPECT_ERROR(Sequential(Dense(1)).fit(x, x), "not compiled");
  EXPECT_ERROR(model.fit(x, x, {.batch_size = 0}), "batch_size");
  EXPECT_ERROR(model.fit(x, x, {.validation_split = 1}), "validation_split");
  EXPECT_ERROR(model.fit(x, x, {.validation_split = 0.9}), "no samples");
  EXPECT_ERROR(model.fit(x, x, {.verbose = 3}), "verbose");
  EXPECT_ERROR(model.fit(x(":0"), x(":0")), "no samples");
  EXPECT_ERROR(model.fit(batches, {.batch_size = 2}), "batch_size");
  EXPECT_ERROR(model.fit(batches, {.validation_split = 0.5}), "validation_split");
  EXPECT_ERROR(model.fit(batches.take(0)), "no batches");
  EXPECT_ERROR(model.fit(batches.repeat()), "steps_per_epoch");
  EXPECT_ERROR(model.fit(batches, {.validation_data = batches.repeat()}), "validation_steps");
  EXPECT_ERROR(model.evaluate(batches.repeat()), "steps");
  EXPECT_ERROR(tr::jit([&](const tr::Tensor& in) { return model.predict(in); })(x),
               "Call the model");
  model.compile("sgd");
  EXPECT_ERROR(model.fit(x, {}), "no loss");
}

TEST(ClassWeights, AreForTwoClassesUnderABinaryLoss) {
  const Sequential model(Input({1}), Dense(1, {.activation = "sigmoid"}));
  model.compile("sgd", "binary_crossentropy");
  EXPECT_ERROR(model.fit(small::counting(2), small::counting(2), {.class_weight = {{2, 50}}}),
               "class 2", "0 to 1");
}

}  // namespace
