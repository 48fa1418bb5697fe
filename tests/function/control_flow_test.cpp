#include <tenrill/tenrill.h>

#include "support/support.h"

namespace {

using support::same;
using tr::DType;
using tr::Shape;
using tr::tensor;
using tr::Tensor;
using Tensors = std::vector<Tensor>;
using Work = std::function<Tensors(const Tensors&)>;

// Eagerly, traced, and traced with no size known.
std::vector<Work> each_way(const Work& work, const Tensors& inputs) {
  tr::JitOptions loose;
  for (const Tensor& x : inputs)
    loose.input_signature.push_back({x.dtype(), std::vector(x.rank(), Shape::unknown)});
  return {work, tr::jit(work), tr::jit(work, loose)};
}

void expect_gives(const Work& work, const Tensors& inputs, const Tensors& expected) {
  for (int way = 0; const Work& each : each_way(work, inputs)) {
    const Tensors got = each(inputs);
    ASSERT_EQ(got.size(), expected.size());
    for (std::size_t i = 0; i < got.size(); ++i)
      EXPECT_TRUE(same(got[i], expected[i])) << "way " << way << ", result " << i;
    ++way;
  }
}

void expect_refuses(const Work& work, const Tensors& inputs, const char* message) {
  for (const Work& each : each_way(work, inputs)) EXPECT_ERROR(each(inputs), message);
}

TEST(Cond, RunsOnlyTheChosenBranch) {
  const tr::Variable taken(tensor(0));
  const Work work = [&](const Tensors& in) {
    return tr::cond(
        in[0],
        [&] {
          taken.assign_add(1);
          return Tensors{in[1] * 2, tensor("yes")};
        },
        [&] { return Tensors{tr::concat({in[1], in[1]}), tensor("no")}; });
  };
  expect_gives(work, {tensor(true), tensor({3})}, {tensor({6}), tensor("yes")});
  expect_gives(work, {tensor(false), tensor({3})}, {tensor({3, 3}), tensor("no")});
  EXPECT_EQ(taken.read().item<int>(), 3);
}

TEST(Cond, NamesItsMistakes) {
  const Work choose = [](const Tensors& in) {
    return tr::cond(in[0], [&] { return in; }, [&] { return in; });
  };
  expect_refuses(choose, {tensor({true})}, "a bool scalar");
  expect_refuses(choose, {tensor(1)}, "a bool scalar");
  EXPECT_ERROR(
      tr::jit(choose, {.input_signature = {{DType::boolean}}})(Tensors{tensor({false, false})}),
      "[2]");
  const auto mismatched = tr::jit([](const Tensor& p) {
    return tr::cond(p, [] { return tensor(1); }, [] { return tensor(1.F); });
  });
  EXPECT_ERROR(mismatched(tensor(true)), "false branch of cond is float32[]",
               "true one is int32[]");
}

TEST(WhileLoop, CountsCollatzSteps) {
  const Work work = [](const Tensors& in) {
    const auto [n, steps] = tr::while_loop(
        [](const Tensor& x, const Tensor&) { return x != 1; },
        [](const Tensor& x, const Tensor& count) {
          return std::pair(
              tr::cond(
                  x % 2 == 0, [&] { return tr::floor_divide(x, 2); }, [&] { return 3 * x + 1; }),
              count + 1);
        },
        std::tuple(in[0], tensor(0)));
    return Tensors{steps};
  };
  expect_gives(work, {tensor(27)}, {tensor(111)});
  expect_gives(work, {tensor(1)}, {tensor(0)});
}

TEST(WhileLoop, LetsShapesChangeAndStopsAtTheLimit) {
  const Work work = [](const Tensors& in) {
    const auto longer = [&](const Tensor& x) { return tr::concat({x, x(tr::Slice{-1}) + in[1]}); };
    return Tensors{tr::while_loop([](const Tensor& x) { return tr::size(x) < 4; }, longer, in[0]),
                   tr::while_loop([](const Tensor&) { return tensor(true); }, longer, in[0],
                                  {.max_iterations = 2})};
  };
  expect_gives(work, {tensor({1}), tensor(2)}, {tensor({1, 3, 5, 7}), tensor({1, 3, 5})});
}

TEST(WhileLoop, SeesWhatEachRoundDidToAVariable) {
  const tr::Variable v(tensor(0));
  const Work work = [&](const Tensors& in) {
    v.assign(1);
    tr::while_loop([&] { return v < in[0]; },
                   [&] {
                     v.assign_add(v);
                     return std::tuple();
                   },
                   std::tuple());
    return Tensors{v};
  };
  expect_gives(work, {tensor(100)}, {tensor(128)});
}

TEST(WhileLoop, NamesItsMistakes) {
  const auto always = [](const Tensors&) { return tensor(true); };
  expect_refuses(
      [&](const Tensors& in) {
        return tr::while_loop(always, [](const Tensors&) { return Tensors{tensor(1.F)}; }, in);
      },
      {tensor(1)}, "is float32[], but that of the initial state is int32[]");
  expect_refuses(
      [&](const Tensors& in) {
        return tr::while_loop(always, [](const Tensors&) { return Tensors(); }, in);
      },
      {tensor(1)}, "has 0 tensors");
  expect_refuses(
      [&](const Tensors& in) {
        return tr::while_loop(always, std::identity(), in, {.max_iterations = -1});
      },
      {tensor(1)}, "max_iterations");
}

TEST(Scan, GivesRunningSumsBothWays) {
  for (const bool reverse : {false, true}) {
    const Work work = [&](const Tensors& in) {
      const auto step = [](const Tensor& sum, const Tensor& x) {
        return std::pair(sum + x, sum + x);
      };
      const auto [last, all] = tr::scan(step, in[0], in[1], {.reverse = reverse});
      return Tensors{last, all};
    };
    const Tensor sums =
        reverse ? tensor({{9, 12}, {8, 10}, {5, 6}}) : tensor({{1, 2}, {4, 6}, {9, 12}});
    expect_gives(work, {tensor({0, 0}), tensor({{1, 2}, {3, 4}, {5, 6}})}, {tensor({9, 12}), sums});
  }
}

TEST(Map, GoesAlongSeveralTensors) {
  const Work work = [](const Tensors& in) {
    return tr::map(
        [](const Tensors& each) {
          return Tensors{tr::sum(each[0]) * each[1], tr::strings::as_string(each[1])};
        },
        in);
  };
  expect_gives(work, {tensor({{1, 2}, {3, 4}}), tensor({10, 100})},
               {tensor({30, 700}), tensor({"10", "100"})});
  expect_gives(work, {tr::zeros({0, 2}, DType::int32), tr::zeros({0}, DType::int32)},
               {tr::zeros({0}, DType::int32), tensor(std::vector<std::string>())});
  expect_refuses(work, {tensor({{1}}), tensor({1, 2})}, "first axes differ");
  expect_refuses(work, {tensor(1), tensor(1)}, "an axis to go along");
}

TEST(Map, KeepsWhatIsKnownOfShapes) {
  const auto twice = [](const Tensor& x) {
    return tr::map([](const Tensor& row) { return tr::tile(row, {2}); }, x);
  };
  EXPECT_EQ(twice(tr::zeros({0, 3})).shape(), Shape({0, 6}));
  tr::jit([&](const Tensor& x) { EXPECT_EQ(twice(x).shape(), Shape({4, 6})); })(tr::zeros({4, 3}));
}

TEST(ControlFlow, WorksInAGraphAndUnderXla) {
  const auto work = [](const Tensor& x) {
    return tr::map(
        [](const Tensor& n) {
          return tr::while_loop([](const Tensor& k) { return k < 10; },
                                [&](const Tensor& k) { return k + n; }, tensor(0));
        },
        x);
  };
  EXPECT_TRUE(same(tr::jit(work, {.xla = true})(tensor({3, 7})), tensor({12, 14})));
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const Tensor x = graph.placeholder(DType::int32, {Shape::unknown});
  EXPECT_TRUE(same(tr::Session(graph).run({{x, tensor({3, 7})}}, {work(x)})[0], tensor({12, 14})));
}

}  // namespace
