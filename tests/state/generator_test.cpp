#include <tenrill/function/control_flow.h>
#include <tenrill/function/jit.h>
#include <tenrill/graph/graph.h>
#include <tenrill/graph/session.h>
#include <tenrill/io/npy.h>
#include <tenrill/ops/creation.h>
#include <tenrill/state/generator.h>

#include "support/support.h"

namespace {

namespace rng = tr::random;
using support::same;
using tr::Tensor;
using tr::TensorMap;

TensorMap python() { return tr::load_npz(support::reference_path("state/answers.npz")); }

TensorMap draw_each(const rng::Seed& seed) {
  TensorMap all;
  all["normal"] = rng::normal({2, 3}, {.mean = 1, .stddev = 2, .seed = seed});
  all["uniform"] =
      rng::uniform({5}, {.minval = -1, .maxval = 3, .dtype = tr::DType::float64, .seed = seed});
  all["truncated_normal"] = rng::truncated_normal({4}, {.seed = seed});
  all["randint"] = rng::randint({6}, -5, 90, {.seed = seed});
  return all;
}

void expect_pythons(const TensorMap& drawn) {
  for (const auto& [name, values] : drawn)
    EXPECT_TRUE(same(values, python().at(name), 1e-6)) << name;
}

TEST(Generators, GivePythonsNumbersEagerlyAndCompiled) {
  const rng::Generator generator(7);
  expect_pythons(draw_each(generator));
  EXPECT_TRUE(same(generator.state(), python().at("state")));
  generator.reset(7);
  expect_pythons(tr::jit([&] { return draw_each(generator); })());
  EXPECT_TRUE(same(generator.state(), python().at("state")));
  rng::set_seed(7);
  expect_pythons(tr::jit([] { return draw_each({}); })());
}

TEST(Generators, GoOnFromASavedState) {
  const support::TempDir folder;
  const rng::Generator generator(7);
  draw_each(generator);
  tr::save_npy(folder / "state.npy", generator.state());
  const auto restored = rng::Generator::from_state(tr::load_npy(folder / "state.npy"));
  EXPECT_TRUE(same(rng::normal({3}, {.seed = restored}), python().at("after"), 1e-6));
  EXPECT_ERROR(rng::Generator::from_state(tr::zeros({3})), "int64[3]");
}

TEST(Generators, MoveOnAtEachCallAndEachRound) {
  const rng::Generator generator(1);
  const auto draws = [&] {
    return tr::map(
        [&](const Tensor& row) {
          return std::tuple(rng::uniform({2}, {.seed = generator}),
                            rng::shuffle(row, {.seed = generator}),
                            rng::gamma({2}, 2, {.seed = generator}),
                            rng::categorical(row.reshape({1, -1}), 9, {.seed = generator}));
        },
        tr::linspace(0.F, 1.F, 24).reshape({3, 8}));
  };
  const std::array expected{draws(), draws()};
  EXPECT_FALSE(same(std::get<1>(expected[0]), std::get<1>(expected[1])));
  generator.reset(1);
  const auto compiled = tr::jit(draws);
  for (const auto& [uniform, shuffled, gamma, classes] : expected) {
    const auto got = compiled();
    EXPECT_TRUE(same(std::get<0>(got), uniform) && same(std::get<1>(got), shuffled) &&
                same(std::get<2>(got), gamma) && same(std::get<3>(got), classes));
  }
}

TEST(Generators, MoveOnUnderXla) {
  const rng::Generator generator(1);
  const auto draw = tr::jit([&] { return rng::uniform({4}, {.seed = generator}); }, {.xla = true});
  const Tensor first = draw();
  EXPECT_FALSE(same(draw(), first));
  generator.reset(1);
  EXPECT_TRUE(same(draw(), first));
}

TEST(Generators, WithNoSeedDiffer) {
  EXPECT_FALSE(same(rng::uniform({4}, {.seed = rng::Generator()}),
                    rng::uniform({4}, {.seed = rng::Generator()})));
}

TEST(Generators, MoveOnInAGraph) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const rng::Generator generator(7);
  const Tensor drawn = rng::normal({2, 3}, {.mean = 1, .stddev = 2, .seed = generator});
  const tr::Session session(graph);
  session.run({}, {}, {generator.state().initializer()});
  EXPECT_TRUE(same(session.run({}, {drawn})[0], python().at("normal"), 1e-6));
  EXPECT_FALSE(same(session.run({}, {drawn})[0], python().at("normal"), 1e-6));
}

}  // namespace
