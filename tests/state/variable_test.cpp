#include <tenrill/tenrill.h>

#include <random>
#include <thread>

#include "ownership/loan.h"
#include "support/support.h"

namespace {

using support::same;
using testing::ElementsAre;
using tr::DType;
using tr::tensor;
using tr::Tensor;
using tr::Variable;

Tensor start() { return tr::arange(1.F, 13.F).reshape({4, 3}); }

TEST(Variables, AreTensorsWhereOneIsWanted) {
  const Variable v(tensor({1.F, 2.F}), {.name = "weights"});
  EXPECT_EQ(v.name(), "weights");
  EXPECT_EQ(v.dtype(), DType::float32);
  EXPECT_EQ(v.shape(), tr::Shape({2}));
  EXPECT_TRUE(same(2 * v + v, tensor({3.F, 6.F})));
  EXPECT_TRUE(same(tr::concat({v, -v}), tensor({1.F, 2.F, -1.F, -2.F})));
  EXPECT_TRUE(same(tr::dispatch("Neg", {v})[0], tensor({-1.F, -2.F})));
  EXPECT_EQ(v(-1).item<float>(), 2);
  EXPECT_EQ(tr::sum(v).item<float>(), 3);
}

TEST(Variables, CopiesShareOneValueAndReadsKeepTheirs) {
  const Tensor first = tensor({1, 2});
  const Variable v(first);
  const Variable copy = v;  // NOLINT(performance-unnecessary-copy-initialization)
  const Variable other(first);
  const Tensor before = v;
  copy.assign_add(tensor({10, 20}));
  copy.assign_sub(1);
  EXPECT_THAT(v.read().view<int>(), ElementsAre(10, 21));
  v.scatter_update(tensor({0}), 5);
  for (const Tensor& unchanged : {first, before, other.read()})
    EXPECT_THAT(unchanged.view<int>(), ElementsAre(1, 2));
  v.assign(7);
  EXPECT_THAT(copy.read().view<int>(), ElementsAre(7, 7));
  EXPECT_TRUE(v.is(copy));
  EXPECT_FALSE(v.is(other));
}

TEST(Variables, ScatterAsPythonsDo) {
  const tr::TensorMap python = tr::load_npz(support::reference_path("state/answers.npz"));
  const Tensor updates = tensor({{2.F, -1.F, 8.F}, {0.5F, 3.F, 4.F}, {9.F, 1.F, -2.F}});
  for (const auto& [name, method] : {std::pair{"add", &Variable::scatter_add},
                                     {"sub", &Variable::scatter_sub},
                                     {"mul", &Variable::scatter_mul},
                                     {"div", &Variable::scatter_div},
                                     {"min", &Variable::scatter_min},
                                     {"max", &Variable::scatter_max},
                                     {"update", &Variable::scatter_update}}) {
    const Variable v(start());
    (v.*method)(tensor({3, 0, method == &Variable::scatter_update ? 1 : 3}), updates);
    EXPECT_TRUE(same(v, python.at(name), 1e-6)) << name;
  }
  for (const auto& [name, method] : {std::pair{"nd_add", &Variable::scatter_nd_add},
                                     {"nd_sub", &Variable::scatter_nd_sub},
                                     {"nd_update", &Variable::scatter_nd_update}}) {
    const Variable v(start());
    (v.*method)(tensor({{3, 1}, {0, 2}, {1, 1}}), updates(0));
    EXPECT_TRUE(same(v, python.at(name))) << name;
  }
}

// Indexing of tensors is checked against NumPy elsewhere.
TEST(Variables, UpdateSlicesAsTensorsDo) {
  std::mt19937 random(1);
  const std::vector<tr::Index> rows{0,
                                    -1,
                                    tr::Slice{},
                                    tr::Slice{1, 3},
                                    tr::Slice{.step = -2},
                                    tr::Slice{2, 2},
                                    tensor({3, 0, 3}),
                                    tr::newaxis};
  const std::vector<tr::Index> columns{1, tr::Slice{}, tr::Slice{.stop = -1}, tr::ellipsis};
  const Variable v(start());
  Tensor expected = start();
  for (int round = 0; round < 60; ++round) {
    const std::vector<tr::Index> at{rows[random() % rows.size()],
                                    columns[random() % columns.size()]};
    const Tensor values = expected(at) * 0.5 + round;
    const auto update = [&] { round % 2 == 0 ? v.at(at).assign(values) : v.at(at).assign_add(3); };
    round % 3 == 0 ? tr::jit(update)() : update();
    expected = round % 2 == 0 ? expected.at(at).set(values) : expected.at(at).add(3);
    ASSERT_TRUE(same(v, expected)) << round;
  }
}

TEST(Variables, AreStillReadWithoutACopyAfterASliceUpdate) {
  const Variable v(tr::zeros({64, 16}));
  v.at(0).assign(1);
  v.at(1).assign_add(2);
  const Tensor first = v.read();
  EXPECT_EQ(v.read().view<float>().data(), first.view<float>().data());
  EXPECT_EQ(tr::sum(v).item<float>(), 48);
}

TEST(Variables, CanHaveALooseShapeOrStrings) {
  const Variable v(tr::zeros({0, 2}), {.shape = tr::Shape{tr::Shape::unknown, 2}});
  v.assign(tr::ones({3, 2}));
  v.assign_add(1);
  EXPECT_TRUE(same(v, tr::full({3, 2}, 2.F)));
  const Variable words(tensor({"a", "b"}));
  words.scatter_update(tensor({1}), tensor({"straße"}));
  EXPECT_THAT(words.read().to_vector<std::string>(), ElementsAre("a", "straße"));
  EXPECT_FALSE(words.trainable());
}

TEST(Variables, NameTheirMistakes) {
  const Variable v(start(), {.name = "w"});
  EXPECT_ERROR(v.assign(tr::ones({3})), R"(assign of "w")", "float32[3]", "float32[4,3]");
  EXPECT_ERROR(v.assign_add(tr::ones({4, 3}, DType::float64)), "float64[4,3]", "cast");
  EXPECT_ERROR(v.scatter_add(tensor({0}), tr::ones({2, 3})), "float32[1,3]");
  EXPECT_ERROR(v.scatter_add(tensor({4}), 1), "4 is not in [0, 4)");
  EXPECT_ERROR(v.scatter_nd_add(tensor({{0, 3}}), tensor({1.F})), "does not index");
  EXPECT_ERROR(v.gather(tensor({0.F})), "int32 or int64");
  EXPECT_ERROR(v.at(4).assign(0), "axis 0");
  EXPECT_ERROR(v.initializer(), "eager");
  EXPECT_ERROR(Variable(tensor(1.F)).scatter_add(tensor({0}), 1), "scalar");
  EXPECT_ERROR(Variable(tensor(1)).set_trainable(true), "int32 has no gradients");
  EXPECT_ERROR(Variable(start(), {.shape = tr::Shape{3}}), "shape [3]");
  EXPECT_ERROR(Variable().read(), "undefined");
  const auto loose = tr::jit([&](const Tensor& x) { v.assign(x); }, {.input_signature = {{}}});
  EXPECT_ERROR(loose(tr::ones({2})), "[4,3]");
  EXPECT_TRUE(same(v, start()));
}

TEST(Variables, NeverKeepOrChangeBorrowedMemory) {
  support::Loan loan(64);
  const Variable v(loan.lend());
  EXPECT_EQ(loan.releases(), 1);
  v.assign_add(1);
  EXPECT_EQ(v(63).item<float>(), 64);
}

// A variable shares its first value, which can be thawed only once nothing else does.
TEST(Variables, AreFreedWithTheirLastHandle) {
  Tensor value = tr::ones({64});
  std::optional<Variable> v(std::in_place, value);
  std::optional<Variable> copy = v;
  v.reset();
  EXPECT_FALSE(std::move(value).try_thaw<float>());
  copy.reset();
  EXPECT_TRUE(std::move(value).try_thaw<float>());  // NOLINT(bugprone-use-after-move): it failed
}

TEST(Variables, TakeUpdatesFromManyThreads) {
  const Variable count(tensor({0L, 0L}));
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 500; ++i) {
          count.assign_add(1);
          const Tensor seen = count;
          ASSERT_EQ(seen.view<long>()[0], seen.view<long>()[1]);
        }
      });
    }
  }
  EXPECT_EQ(count(0).item<long>(), 2000);
}

TEST(Variables, LiveInAGraphThatTheyAreMadeIn) {
  const tr::Graph graph;
  const Variable eager(tensor(1.F));
  const tr::GraphScope scope(graph);
  const Variable v(tensor({1.F, 2.F}), {.name = "v"});
  v.assign_add(1);
  const tr::Operation step = *tr::last_operation();
  const Tensor doubled = v * 2;
  const tr::Session session(graph);
  for (const tr::Operation& target : {v.initializer(), step, step}) session.run({}, {}, {target});
  EXPECT_THAT(session.run({}, {doubled})[0].view<float>(), ElementsAre(6, 8));
  EXPECT_EQ(graph.operation("v").type(), "VarHandleOp");
  EXPECT_ERROR(eager.read(), "inside the GraphScope");
}

}  // namespace
