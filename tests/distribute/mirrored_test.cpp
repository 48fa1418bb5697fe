// Replicas in one process: their devices and variables, and what happens when one fails.
#include <thread>

#include "distribute/everyone.h"

namespace {

using namespace std::chrono_literals;
using support::same;
using tr::Tensor;
using tr::distribute::MirroredStrategy;
namespace nn = tr::nn;

int index_in(const MirroredStrategy& strategy) {
  return static_cast<int>(strategy.replica_index().item<std::int64_t>());
}

void expect_to_work(const MirroredStrategy& strategy) {
  for (const Tensor& total : strategy.run([&] { return strategy.all_reduce(tr::tensor(1)); }))
    EXPECT_EQ(total.item<int>(), strategy.replica_count());
}

TEST(Mirrored, RunsEachReplicaOnItsDevice) {
  const MirroredStrategy strategy({.devices = {"cpu:2", "cpu:1"}});
  const std::vector<Tensor> made = strategy.run([] { return tr::ones({2}) + 1; });
  EXPECT_THAT(made.at(0).device(), testing::EndsWith("CPU:2"));
  EXPECT_THAT(made.at(1).device(), testing::EndsWith("CPU:1"));
  EXPECT_EQ(MirroredStrategy().replica_count(), 3);
  expect_to_work(MirroredStrategy({.devices = {"cpu:1"}}));
}

TEST(Mirrored, RefusesBadOptions) {
  EXPECT_ERROR(MirroredStrategy({.devices = {"cpu:7"}}), "MirroredStrategy", "no device");
  EXPECT_ERROR(MirroredStrategy({.devices = {"cpu:1", "CPU:1"}}), "twice");
  EXPECT_ERROR(MirroredStrategy({.timeout = 0ms}), "timeout is 0 ms");
}

TEST(Mirrored, GivesEachReplicaACopyThatFollowsWritesFromOutside) {
  const MirroredStrategy strategy;
  const tr::Variable count(tr::tensor(0.F));
  const auto add = tr::jit([&] {
    count.assign_add(1);
    return count.read();
  });
  EXPECT_TRUE(same(tr::stack(strategy.run(add)), tr::full({3}, 1.F)));
  EXPECT_TRUE(same(tr::stack(strategy.run(add)), tr::full({3}, 2.F)));
  count.assign(10);
  add();
  EXPECT_TRUE(same(tr::stack(strategy.run(add)), tr::full({3}, 12.F)));
  EXPECT_TRUE(same(tr::stack(MirroredStrategy().run(add)), tr::full({3}, 13.F)));
  EXPECT_TRUE(same(tr::stack(strategy.run(add)), tr::full({3}, 14.F)));
}

TEST(Mirrored, PassesOnAReplicasExceptionAndWorksAfterIt) {
  const MirroredStrategy strategy;
  const auto traced = tr::jit([&] { return strategy.all_reduce(tr::ones({2})); });
  for (int failing = 0; failing < 3; ++failing) {
    const auto work = [&] {
      if (index_in(strategy) == failing) throw std::range_error("mine");
      failing == 1 ? static_cast<void>(traced()) : strategy.barrier();
    };
    EXPECT_THROW(strategy.run(work), std::range_error);
    expect_to_work(strategy);
  }
}

TEST(Mirrored, GivesUpOnAReplicaThatDoesNotCome) {
  const MirroredStrategy strategy({.timeout = 3s});
  const auto work = [&] {
    if (index_in(strategy) != 1) strategy.barrier();
  };
  EXPECT_ERROR(strategy.run(work), "timeout of 3 s");
  expect_to_work(strategy);
}

TEST(Mirrored, RefusesCallsThatDiffer) {
  const MirroredStrategy strategy;
  const auto expect_refused = [&](const std::function<Tensor(bool is_odd)>& call) {
    EXPECT_ERROR(strategy.run([&] { return call(index_in(strategy) == 1); }), "another");
  };
  expect_refused([&](bool is_odd) {
    return strategy.all_reduce(is_odd ? tr::ones({2, 3}) : tr::ones({3, 2}));
  });
  expect_refused([&](bool is_odd) { return strategy.broadcast(tr::ones({2}), is_odd ? 1 : 0); });
  expect_refused([&](bool is_odd) {
    return is_odd ? strategy.all_gather(tr::ones({2})) : strategy.all_reduce(tr::ones({2}));
  });
  expect_to_work(strategy);
}

TEST(Mirrored, RefusesWhatCannotBeShared) {
  const MirroredStrategy strategy;
  const auto mean = [](const Tensor& x, const Tensor& /*y*/) { return tr::mean(x); };
  EXPECT_ERROR(strategy.run([&] { strategy.run([] {}); }), "by a replica");
  EXPECT_ERROR(tr::jit([&] { strategy.run([] {}); })(), "in a trace");
  EXPECT_ERROR(strategy.run_batch(mean, tr::ones({3}), tr::ones({4})), "3 rows");
  EXPECT_ERROR(strategy.run_batch(mean, tr::ones({0}), tr::ones({0})), "no rows");
  EXPECT_ERROR(strategy.run_batch(mean, tr::ones({}), tr::ones({})), "a row for each");

  const nn::Sequential stateful(nn::Input({2, 1}, {.batch_size = 3}),
                                nn::GRU(1, {.stateful = true}));
  stateful.compile("sgd", "mse", {.strategy = strategy});
  EXPECT_ERROR(stateful.train_on_batch(tr::ones({3, 2, 1}), tr::ones({3, 1})), "stateful");
  const nn::Sequential model(nn::Dense(1));
  EXPECT_ERROR(model.compile("sgd", "mse", {.jit_compile = true, .strategy = strategy}),
               "jit_compile");
}

TEST(Mirrored, BuildsAModelAtItsFirstStepAndSavesIt) {
  const support::TempDir folder;
  const nn::Sequential model(nn::Dense(4), nn::BatchNormalization(), nn::Dropout(0.1),
                             nn::Dense(1));
  model.compile("adam", "mse", {.strategy = MirroredStrategy()});
  const Tensor x = tr::random::normal({20, 3});
  model.fit(x, x(":, 0"), {.batch_size = 8, .verbose = 0});
  tr::keras::save(model, folder / "model.keras");
  EXPECT_TRUE(same(tr::keras::load(folder / "model.keras").predict(x), model.predict(x), 1e-6));
  model.export_saved_model(folder / "exported");
  const tr::Model served = tr::Model::load(folder / "exported");
  EXPECT_TRUE(same(served(x).begin()->second, model.predict(x), 1e-5));
}

TEST(Mirrored, CannotJoinAClusterAfterTheFirstOp) {
  const tr::distribute::Cluster cluster{.jobs = {{"worker", {"127.0.0.1:1", "127.0.0.1:2"}}}};
  EXPECT_ERROR(tr::distribute::MultiWorkerMirroredStrategy({.cluster = cluster}), "start of main");
}

}  // namespace
