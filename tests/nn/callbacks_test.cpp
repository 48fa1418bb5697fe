#include "nn/small.h"

namespace {

namespace nn = tr::nn;
using testing::ElementsAre;

nn::History fit_ones(const nn::Model& model, nn::FitOptions options) {
  options.verbose = 0;
  options.batch_size = 1;
  return model.fit(tr::ones({2}), tr::zeros({2}), options);
}

TEST(Callbacks, AreCalledInKerasOrder) {
  std::string calls;
  const auto note = [&](const std::string& what) {
    return [&calls, what](nn::Run& run) {
      calls += what + std::to_string(run.epoch()) + std::to_string(run.step()) + ' ';
    };
  };
  fit_ones(small::line(1),
           {.epochs = 2,
            .callbacks = {{note("T"), note("E"), note("B"), note("b"), note("e"), note("t")}}});
  EXPECT_EQ(calls, "T00 E00 B00 b01 B01 b02 e02 E10 B10 b11 B11 b12 e12 t20 ");
}

TEST(Callbacks, StopAtTheFirstLossThatIsNotFinite) {
  const nn::Sequential model = small::line(1, 1e30);
  const nn::History history = fit_ones(model, {.epochs = 5, .callbacks = {nn::TerminateOnNaN()}});
  EXPECT_THAT(history.at("loss"), ElementsAre(INFINITY));
  EXPECT_EQ(model.optimizer().iterations(), 2);
}

TEST(Callbacks, RefuseToWatchWhatIsNotThere) {
  EXPECT_ERROR(fit_ones(small::line(1), {.callbacks = {nn::EarlyStopping()}}), "EarlyStopping",
               "\"val_loss\"", "\"loss\"");
  const nn::Callback scores{.on_epoch_end = [](nn::Run& run) { run.logs()["score"] = 1; }};
  EXPECT_ERROR(
      fit_ones(small::line(1), {.callbacks = {scores, nn::EarlyStopping({.monitor = "score"})}}),
      "which way");
  const nn::Sequential model = small::line(1);
  model.compile(nn::SGD(nn::schedules::CosineDecay(1, 5)), "mse");
  EXPECT_ERROR(fit_ones(model, {.callbacks = {nn::ReduceLROnPlateau()}}), "schedule");
}

TEST(Callbacks, CountOnlyValidatedEpochsAgainstThePatience) {
  const nn::History history =
      fit_ones(small::line(1), {.epochs = 20,
                                .callbacks = {nn::EarlyStopping({.patience = 2})},
                                .validation_split = 0.5,
                                .validation_freq = 3});
  EXPECT_EQ(history.epochs.size(), 9);
}

TEST(Callbacks, KeepTheBestCheckpointByAMetricsOwnDirection) {
  const support::TempDir folder;
  const std::array weights{0.F, 1.F, 0.F};  // the accuracy is the weight
  const nn::Callback set{.on_epoch_begin = [&](nn::Run& run) {
    run.model().set_weights({tr::full({1, 1}, weights.at(static_cast<std::size_t>(run.epoch())))});
  }};
  const nn::Sequential model = small::line(0, 0, {.metrics = {"accuracy"}});
  const nn::ModelCheckpoint best(folder / "best", {.monitor = "accuracy", .save_best_only = true});
  const nn::ModelCheckpoint last(folder / "last", {.save_freq = 1, .max_to_keep = 2});
  model.fit(tr::ones({1}), tr::ones({1}),
            {.epochs = 3, .verbose = 0, .callbacks = {set, best, last}});
  model.load_checkpoint(folder / "best");
  EXPECT_EQ(small::weight_of(model), 1);
  EXPECT_EQ(model.optimizer().iterations(), 2);
  EXPECT_EQ(tr::CheckpointManager(folder / "last").all().size(), 2);
}

TEST(Callbacks, WriteAndContinueACsvFile) {
  const support::TempDir folder;
  const auto path = folder / "new" / "log.csv";
  fit_ones(small::line(2), {.epochs = 2,
                            .callbacks = {nn::CSVLogger(path)},
                            .validation_split = 0.5,
                            .validation_freq = 2});
  EXPECT_EQ(support::read_file(path), "epoch,loss,val_loss\n0,4,NA\n1,4,4\n");
  const std::string from_spreadsheet =
      "\xEF\xBB\xBF"
      "epoch;loss\r\n0;1";
  support::write_file(path, from_spreadsheet);
  const nn::CSVLogger appends(path, {.separator = ';', .append = true});
  fit_ones(small::line(0.5), {.callbacks = {appends}});
  EXPECT_ERROR(fit_ones(small::line(1), {.callbacks = {appends}, .validation_split = 0.5}),
               "log.csv", "epoch;loss;val_loss");
  EXPECT_EQ(support::read_file(path), from_spreadsheet + "\n0;0.25\n");
}

struct Interruption {};

// A run with every kind of state. It is cut off before the callback call of that number.
tr::TensorMap interrupted_run(const std::filesystem::path& folder, bool uses_dataset, int cut_at) {
  tr::random::set_seed(3);
  const tr::Tensor x = tr::random::normal({10, 2});
  const tr::Tensor y = tr::random::normal({10});
  const nn::Lambda noise([](const tr::Tensor& in) { return in + tr::random::normal({}); });
  const nn::Sequential model(nn::Dense(4), noise, nn::BatchNormalization(), nn::Dropout(0.3),
                             nn::Dense(1));
  model.compile(nn::Adam(0.3), "mse", {.metrics = {"mae"}, .run_eagerly = true});
  const auto tick = [&](nn::Run& /*run*/) {
    if (cut_at-- == 0) throw Interruption();
  };
  const nn::FitOptions options{
      .epochs = 20,
      .verbose = 0,
      .callbacks = {nn::BackupAndRestore(folder / "backup", {.save_freq = 2}),
                    nn::CSVLogger(folder / "log.csv"),
                    nn::ReduceLROnPlateau({.patience = 1}),
                    nn::EarlyStopping({.patience = 2, .restore_best_weights = true}),
                    {.on_epoch_begin = tick,
                     .on_train_batch_end = tick,
                     .on_epoch_end = tick,
                     .on_train_end = tick}},
      .validation_data = {x, -y},
      .steps_per_epoch = uses_dataset ? std::nullopt : std::optional(3)};
  nn::FitOptions in_fives = options;
  in_fives.batch_size = 5;
  const nn::History history =
      uses_dataset ? model.fit(tr::data::from_tensor_slices({x, y}).shuffle(10).batch(4), options)
                   : model.fit(x, y, in_fives);
  tr::TensorMap result = model.state();
  result["losses"] = tr::Tensor::copy(history.at("loss"), {history.logs.size()});
  result["log"] = tr::tensor(support::read_file(folder / "log.csv"));
  return result;
}

TEST(BackupAndRestore, EndsAsARunLeftAloneWhereverItIsCutOff) {
  for (const bool uses_dataset : {false, true}) {
    const tr::TensorMap expected = interrupted_run(support::TempDir().path(), uses_dataset, -1);
    const auto calls = static_cast<int>(expected.at("losses").size() * 5) + 1;
    ASSERT_LT(calls, 100) << "it should stop early";
    for (int cut_at = 0; cut_at < calls; cut_at += cut_at > 5 && cut_at < calls - 8 ? 7 : 1) {
      const support::TempDir folder;
      EXPECT_THROW(interrupted_run(folder.path(), uses_dataset, cut_at), Interruption);
      EXPECT_TRUE(support::same(interrupted_run(folder.path(), uses_dataset, -1), expected))
          << cut_at;
      EXPECT_FALSE(tr::CheckpointManager(folder / "backup").latest());
    }
  }
}

TEST(BackupAndRestore, RefusesTheBackupOfAnotherRun) {
  const support::TempDir folder;
  const nn::BackupAndRestore backup(folder.path(), {.delete_checkpoint = false});
  fit_ones(small::line(1), {.callbacks = {backup}, .steps_per_epoch = 1});
  EXPECT_ERROR(small::line(1).fit(tr::ones({2}), tr::ones({2}), {.callbacks = {backup}}),
               "batch size");
  EXPECT_ERROR(fit_ones(small::line(1), {.callbacks = {backup, nn::EarlyStopping()}}), "callbacks");
  const nn::Sequential wider(nn::Input({1}), nn::Dense(1));
  wider.compile("sgd", "mse");
  EXPECT_ERROR(fit_ones(wider, {.callbacks = {backup}}), "BackupAndRestore", "0/bias");
}

TEST(Callbacks, StopOnANaNThatTheLossHides) {
  const nn::Sequential model(nn::Input({1}), nn::Dense(1), nn::Lambda([](const tr::Tensor& y) {
                               return tr::where(tr::isnan(y), 0, y);
                             }));
  model.compile("sgd", "mse");
  const nn::History history =
      model.fit(tr::full({2, 1}, NAN, tr::DType::float32), tr::ones({2}),
                {.epochs = 3, .verbose = 0, .callbacks = {nn::TerminateOnNaN()}});
  EXPECT_THAT(history.at("loss"), testing::ElementsAre(1));
}

TEST(Callbacks, RefuseWhatWouldNotTakeEffect) {
  const nn::Callback compiling{
      .on_epoch_end = [](nn::Run& run) { run.model().compile("adam", "mae"); }};
  EXPECT_ERROR(small::line(1).fit(small::counting(2), small::counting(2),
                                  {.verbose = 0, .callbacks = {compiling}}),
               "a callback compiled the model");
  EXPECT_ERROR(nn::ModelCheckpoint("best.keras"), "Keras file");
  EXPECT_ERROR(nn::ModelCheckpoint("run-{epoch:02d}"), "not a pattern");
}

}  // namespace
