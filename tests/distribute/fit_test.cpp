// Training on several replicas, against the same training in one.
#include "distribute/everyone.h"

namespace {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): as a script would
using everyone::own_rows;
using everyone::strategy;
using support::same;
using tr::Tensor;

// 41 rows, so that the last batch has one, which leaves replicas without any.
constexpr int rows = 41;
constexpr int batch_size = 10;
constexpr double tolerance = 1e-5;

struct Trial {
  std::function<Model()> model;
  std::function<Optimizer()> optimizer = [] {
    return SGD({.learning_rate = 0.05, .momentum = 0.9});
  };
  Loss loss = "mse";
  CompileOptions options = {};
  tr::Tensor x;
  tr::Tensor y;
  tr::Tensor weights = {};
};

// Sharded, the batches are cut first, so that the workers' together are the same as one process's.
// The last has no rows for most workers, whose data then ends early.
tr::data::Dataset own_batches(const std::vector<Tensor>& columns) {
  const auto rows_of = tr::data::from_tensor_slices(columns);
  const int workers = strategy().worker_count();
  return everyone::data_is_sharded() ? rows_of.shard(workers, strategy().worker_index()).batch(4)
                                     : rows_of.batch(4 * workers);
}

void expect_same_logs(const Logs& actual, const Logs& expected) {
  EXPECT_EQ(actual.size(), expected.size());
  for (const auto& [name, value] : expected)
    EXPECT_NEAR(actual.at(name), value, tolerance * (1 + std::abs(value))) << name;
}

void expect_same_weights(const Model& actual, const Model& expected) {
  for (std::size_t i = 0; i < expected.weights().size(); ++i)
    EXPECT_TRUE(same(actual.get_weights()[i], expected.get_weights()[i], tolerance)) << i;
}

void expect_as_alone(const Trial& trial) {
  std::vector<Tensor> columns{trial.x, trial.y};
  if (trial.weights.defined()) columns.push_back(trial.weights);
  const auto train = [&](bool together) {
    // The other workers start from other weights, and must take the chief's.
    tr::random::set_seed(together ? strategy().worker_index() : 0);
    const Model model = trial.model();
    const Tensor before = model.trainable_weights().front().read();
    CompileOptions options = trial.options;
    if (together) options.strategy = strategy();
    model.compile(trial.optimizer(), trial.loss, options);
    const tr::data::Dataset batches =
        together ? own_batches(columns)
                 : tr::data::from_tensor_slices(columns).batch(4 * strategy().worker_count());
    std::vector<Logs> logs =
        model.fit(batches, {.epochs = 2, .verbose = 0, .validation_data = batches}).logs;
    logs.push_back(model.evaluate(batches));
    EXPECT_FALSE(same(model.trainable_weights().front().read(), before, 1e-3));
    return std::pair(model, logs);
  };
  const auto [alone, alone_logs] = train(false);
  const auto [together, logs] = train(true);
  expect_same_weights(together, alone);
  for (std::size_t i = 0; i < logs.size(); ++i) expect_same_logs(logs[i], alone_logs.at(i));
}

class EveryoneFits : public testing::Test {
 protected:
  static Tensor seeded_normal(const tr::Shape& shape) {
    tr::random::set_seed(7);
    return tr::random::normal(shape);
  }

  static Model small_network() {
    return Sequential(
        Input({4}), Dense(8, {.activation = "tanh", .kernel_regularizer = regularizers::l2(0.01)}),
        Dense(1));
  }

  Tensor features = seeded_normal({rows, 4});
  Tensor targets = tr::sum(features, {.axis = 1}) + 1;
};

TEST_F(EveryoneFits, AClassifierWithClippingAndMetrics) {
  const Tensor images = seeded_normal({rows, 6, 6, 1});
  expect_as_alone(
      {.model =
           [] {
             return Sequential(Input({6, 6, 1}), Conv2D(3, 3, {.activation = "tanh"}), Flatten(),
                               Dense(1, {.activation = "sigmoid"}));
           },
       .optimizer = [] { return Adam({.learning_rate = 0.01, .global_clipnorm = 0.5}); },
       .loss = "binary_crossentropy",
       .options = {.metrics = {"accuracy", "auc", "precision"}},
       .x = images,
       .y = tr::cast(targets > 1, tr::DType::float32)});
}

TEST_F(EveryoneFits, WithSampleWeightsAndEachReduction) {
  for (const char* reduction : {"sum_over_batch_size", "sum", "mean_with_sample_weight"}) {
    SCOPED_TRACE(reduction);
    expect_as_alone({.model = small_network,
                     .optimizer = [] { return SGD(0.005); },
                     .loss = MeanSquaredError({.reduction = reduction}),
                     .options = {.weighted_metrics = {"mae"}},
                     .x = features,
                     .y = targets,
                     .weights = tr::abs(features(":, 0"))});
  }
}

TEST_F(EveryoneFits, SparseGradientsAndMaskedSteps) {
  const Tensor tokens = tr::cast(tr::abs(features) * 3, tr::DType::int32);
  expect_as_alone(
      {.model =
           [] { return Sequential(Input({4}), Embedding(20, 3, {.mask_zero = true}), Dense(1)); },
       .optimizer = [] { return Adam(0.01); },
       .x = tokens,
       .y = features.reshape({rows, 4, 1})});
}

TEST_F(EveryoneFits, LossesThatSumOverTheBatch) {
  for (const Loss& loss :
       std::vector<Loss>{Dice(), Tversky({.alpha = 0.3}), Dice({.axis = 0}), Dice({.axis = 1})}) {
    expect_as_alone(
        {.model = [] { return Sequential(Input({4}), Dense(4, {.activation = "sigmoid"})); },
         .loss = loss,
         .x = features,
         .y = tr::cast(features > 0.5, tr::DType::float32)});
  }
}

TEST_F(EveryoneFits, TextsPaddedToTheLongestOfTheWholeBatch) {
  std::vector<std::string> texts(rows);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = i % 5 == 0 ? "a b c d e" : "b c";
  const Tensor x = Tensor::copy(texts, {rows});
  const auto make = [&] {
    const TextVectorization words;
    words.adapt(x);
    Sequential model(words, Embedding(9, 3), GlobalAveragePooling1D(), Dense(1));
    model(x);
    return model;
  };
  expect_as_alone({.model = make, .x = x, .y = targets});
}

class Forbidding : public Layer {
 public:
  explicit Forbidding(bool assigns) : assigns_(assigns) {
    mask_.assign(tr::tensor({0.F, 0.F, 0.F, -std::numeric_limits<float>::infinity()}));
  }

 private:
  [[nodiscard]] Tensor call(const Tensor& x, const CallOptions& /*options*/) const override {
    if (assigns_) mask_.assign_add(tr::zeros({4}));
    return tr::softmax(x + mask_);
  }

  bool assigns_;
  tr::Variable mask_ = add_weight("mask", {4}, {.initializer = "zeros", .trainable = false});
};

TEST_F(EveryoneFits, AndLeavesAnInfiniteWeightAsItIs) {
  for (const bool assigns : {false, true}) {
    expect_as_alone(
        {.model = [=] { return Sequential(Input({4}), Dense(4), Forbidding(assigns), Dense(1)); },
         .x = features,
         .y = targets});
  }
}

TEST_F(EveryoneFits, SynchronizedBatchStatistics) {
  expect_as_alone({.model =
                       [] {
                         return Sequential(
                             Input({4}), Dense(3, {.use_bias = false}),
                             BatchNormalization({.momentum = 0.5, .synchronized = true}), Dense(1));
                       },
                   .x = features,
                   .y = targets});
}

TEST_F(EveryoneFits, WithAStepOfItsOwnTracedOrNot) {
  const auto step = [](Step& each) {
    tr::GradientTape tape;
    const std::vector<Tensor> outputs = each.model().apply(each.inputs(), {.training = true});
    const Tensor size = tr::mean(tr::abs(outputs[0]));
    each.model().optimizer().minimize(tape, each.compute_loss(outputs) + (0.1 * size),
                                      each.model().trainable_weights());
    each.log("size", size);
  };
  for (const bool run_eagerly : {false, true}) {
    expect_as_alone({.model = small_network,
                     .options = {.run_eagerly = run_eagerly, .train_step = step},
                     .x = features,
                     .y = targets});
  }
}

TEST_F(EveryoneFits, InALoopOfItsOwn) {
  const auto train = [&](bool together) {
    tr::random::set_seed(1);
    const Model model = small_network();
    const Adam optimizer(0.01);
    const Metric error = "mae";
    const metrics::Mean mean_loss;
    const auto step = tr::jit([&](const Tensor& x, const Tensor& y) {
      tr::GradientTape tape;
      const Tensor predicted = model(x, {.training = true});
      const Tensor loss = MeanSquaredError()(y, predicted);
      optimizer.minimize(tape, loss, model.trainable_weights());
      error.update_state(y, predicted);
      mean_loss.update_state(loss);
      return loss;
    });
    std::vector<Tensor> seen;
    for (const char* part : {":10", "10:17", "17:18", "18:"}) {
      seen.push_back(
          together ? strategy().run_batch(step, own_rows(features(part)), own_rows(targets(part)))
                   : step(features(part), targets(part)));
    }
    seen.push_back(error.result());
    seen.push_back(mean_loss.result());
    return std::pair(model, tr::stack(seen));
  };
  const auto [alone, alone_seen] = train(false);
  const auto [together, seen] = train(true);
  expect_same_weights(together, alone);
  EXPECT_TRUE(same(seen, alone_seen, tolerance));
}

TEST_F(EveryoneFits, ShuffledTensorsWithCallbacksThatChangeTheRun) {
  const auto train = [&](bool together) {
    tr::random::set_seed(1);
    const Model model = small_network();
    model.compile(SGD(0.05), "mse",
                  {.strategy = together ? std::optional(strategy()) : std::nullopt});
    // Only the last worker asks to stop.
    const bool asks = !together || strategy().worker_index() == strategy().worker_count() - 1;
    const Callback stopper{.on_train_batch_end = [asks](tr::nn::Run& run) {
      if (asks && run.total_steps() == 10) run.stop();
    }};
    const LearningRateScheduler halving(
        [](std::int64_t /*epoch*/, double rate) { return rate / 2; });
    const History history = model.fit(features, targets,
                                      {.epochs = 5,
                                       .batch_size = batch_size,
                                       .verbose = 0,
                                       .callbacks = {stopper, halving},
                                       .validation_split = 0.1});
    EXPECT_EQ(history.logs.size(), 3);
    return std::pair(model, history.logs.back());
  };
  // Workers that bring the same rows as their own make each batch of copies, with the same mean.
  const auto [alone, alone_logs] = train(false);
  const auto [together, logs] = train(true);
  expect_same_weights(together, alone);
  expect_same_logs(logs, alone_logs);
}

TEST_F(EveryoneFits, AndEndsWithTheWeightsThatTheChiefRestores) {
  const Model model = small_network();
  model.compile(SGD(0.05), "mse", {.strategy = strategy()});
  const Tensor best = strategy().broadcast(model.get_weights().front());
  std::vector<Callback> callbacks;
  if (strategy().is_chief())
    callbacks.push_back(
        {.on_train_end = [&](tr::nn::Run& /*run*/) { model.weights().front().assign(best); }});
  model.fit(features, targets, {.verbose = 0, .callbacks = callbacks});
  EXPECT_TRUE(same(model.get_weights().front(), best));
}

TEST_F(EveryoneFits, BatchByBatchFromTheChiefsOptimizer) {
  const auto train = [&](bool together) {
    tr::random::set_seed(1);
    const Model model = small_network();
    const Adam optimizer(0.01);
    model.compile(optimizer, "mse");
    if (!together || strategy().is_chief()) model.train_on_batch(features, -targets);
    if (together) model.compile(optimizer, "mse", {.strategy = strategy()});
    const auto own = [&](const Tensor& x) { return together ? own_rows(x) : x; };
    model.evaluate(own(features), own(targets));
    for (int step = 0; step < 12; ++step) model.train_on_batch(own(features), own(targets));
    return model;
  };
  const Model alone = train(false);
  expect_same_weights(train(true), alone);
}

TEST_F(EveryoneFits, AndEvaluatesEachShuffledRowOnce) {
  const Sequential model(Input({4}), Dense(1));
  model.compile(SGD(), "mse", {.strategy = strategy()});
  if (strategy().is_chief()) static_cast<void>(tr::random::normal({3}));
  auto shuffled = tr::data::from_tensor_slices(std::vector{features, targets}).shuffle(rows);
  if (everyone::data_is_sharded())
    shuffled = shuffled.shard(strategy().worker_count(), strategy().worker_index());
  const double loss = model.evaluate(shuffled.batch(4)).at("loss");
  const Tensor errors = tr::flatten(model.predict(features)) - targets;
  EXPECT_NEAR(loss, tr::mean(errors * errors).item<float>(), tolerance * loss);
}

TEST_F(EveryoneFits, AndResumesTheCallbacksThatEachWorkerHas) {
  const Model model = small_network();
  model.compile(SGD(0.04), "mse", {.strategy = strategy()});
  tr::TensorMap saved;
  const auto fit = [&](int epochs) {
    std::vector<Callback> callbacks;
    if (strategy().is_chief())
      callbacks.push_back(EarlyStopping({.monitor = "loss", .patience = 9}));
    callbacks.push_back(
        ReduceLROnPlateau({.monitor = "loss", .factor = 0.5, .patience = 2, .min_delta = 1e9}));
    callbacks.push_back({.on_train_begin =
                             [&](tr::nn::Run& run) {
                               if (run.is_chief() && !saved.empty()) run.resume(saved);
                             },
                         .on_epoch_end = [&](tr::nn::Run& run) { saved = run.state(); },
                         .comes_last = true});
    model.fit(features, targets, {.epochs = epochs, .verbose = 0, .callbacks = callbacks});
  };
  fit(2);
  fit(4);
  EXPECT_NEAR(model.optimizer().learning_rate(), 0.02, 1e-8);
}

TEST_F(EveryoneFits, AndAveragesEachReplicasOwnBatchStatistics) {
  const Sequential model(Input({4}), BatchNormalization({.momentum = 0}));
  model.compile(SGD(0), "mse", {.strategy = strategy()});
  model.train_on_batch(own_rows(features), own_rows(features));
  EXPECT_TRUE(
      same(model.weight("0/moving_mean").read(), tr::mean(features, {.axis = 0}), tolerance));
}

}  // namespace
