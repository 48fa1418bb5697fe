#include <tenrill/tenrill.h>

#include <map>
#include <random>
#include <thread>

#include "ownership/loan.h"
#include "support/support.h"

namespace {

using support::same;
using testing::ElementsAre;
using tr::DType;
using tr::jit;
using tr::Shape;
using tr::tensor;
using tr::Tensor;
using tr::Variable;

TEST(Jit, TracesOncePerDtypeShapeAndSetting) {
  const auto scaled = jit([](const Tensor& x, int by, const std::string& how) {
    return how == "up" ? x * by : x - by;
  });
  EXPECT_EQ(scaled(tensor(2.F), 3, "up").item<float>(), 6);
  EXPECT_EQ(scaled(tensor(5.F), 3, "up").item<float>(), 15);
  EXPECT_EQ(scaled.trace_count(), 1);
  EXPECT_EQ(scaled(tensor(5.F), 4, "up").item<float>(), 20);
  EXPECT_EQ(scaled(tensor(5.F), 4, "down").item<float>(), 1);
  EXPECT_EQ(scaled(tensor(5), 4, "up").item<int>(), 20);
  EXPECT_THAT(scaled(tensor({5}), 4, "up").view<int>(), ElementsAre(20));
  EXPECT_EQ(scaled.trace_count(), 5);
}

TEST(Jit, TakesAndGivesTrees) {
  using Parts = std::map<int, std::vector<Tensor>>;
  const auto shuffle =
      jit([](const tr::TensorMap& named, const Parts& parts, const std::optional<Tensor>& extra) {
        return std::tuple(tr::TensorMap{{"sum", named.begin()->second + parts.at(1).back()}},
                          std::array{extra.value_or(tensor(0)), Tensor()}, parts);
      });
  for (const int i : {1, 2}) {
    const auto [named, pair, parts] =
        shuffle(tr::TensorMap{{"a", tensor(i)}}, Parts{{1, {tensor(5), tensor(10 * i)}}},
                std::optional<Tensor>());
    EXPECT_EQ(named.at("sum").item<int>(), 11 * i);
    EXPECT_EQ(pair[0].item<int>(), 0);
    EXPECT_FALSE(pair[1].defined());
    EXPECT_EQ(parts.at(1)[0].item<int>(), 5);
  }
  EXPECT_EQ(shuffle.trace_count(), 1);
  const auto other =
      shuffle(tr::TensorMap{{"b", tensor(1)}}, Parts{{1, {tensor(5)}}}, std::optional(tensor(7)));
  EXPECT_EQ(std::get<1>(other)[0].item<int>(), 7);
  EXPECT_EQ(shuffle.trace_count(), 2);
}

TEST(Jit, ASignatureServesEverySizeThatFits) {
  const auto means = jit([](const Tensor& x) { return tr::mean(x, {.axis = 0}); },
                         {.input_signature = {{DType::float32, {Shape::unknown, 2}}}});
  for (const int rows : {1, 3, 8})
    EXPECT_TRUE(same(means(tr::ones({rows, 2})), tensor({1.F, 1.F})));
  EXPECT_EQ(means.trace_count(), 1);
  EXPECT_ERROR(means(tr::ones({2, 3})), "float32[2,3]; expected float32[?,2]");
  EXPECT_ERROR(means(tr::ones({2, 2}, DType::int32)), "int32[2,2]");
  const auto outer = jit([&](const Tensor& x) { return means(x); }, {.input_signature = {{}}});
  EXPECT_ERROR(outer(tr::ones({2, 3})), "[?,2]");
}

TEST(Jit, DropsTheTraceThatWentUnusedLongest) {
  const auto negate = jit([](const Tensor& x) { return -x; }, {.max_traces = 2});
  for (const int size : {1, 2, 1, 3, 1}) negate(tr::ones({size}));
  EXPECT_EQ(negate.trace_count(), 3);
  EXPECT_THAT(negate(tr::ones({2})).view<float>(), ElementsAre(-1, -1));
  EXPECT_EQ(negate.trace_count(), 4);
  EXPECT_ERROR(jit([] {}, {.max_traces = 0}), "max_traces");
}

TEST(Jit, ReadsVariablesAtEachCallAndTensorsOnce) {
  const Variable v(tensor(1.F));
  Tensor captured = tensor(10.F);
  const auto both = jit([&] { return v + captured; });
  EXPECT_EQ(both().item<float>(), 11);
  v.assign(2);
  captured = tensor(20.F);
  EXPECT_EQ(both().item<float>(), 12);
  const auto bump = jit([](const Variable& which) { which.assign_add(1); });
  const Variable w(tensor(5.F));
  for (const Variable& each : {v, w, w}) bump(each);
  EXPECT_TRUE(same(tr::stack({v, w}), tensor({3.F, 7.F})));
}

TEST(Jit, FinishesANestedCallsReadsBeforeALaterWrite) {
  const Variable v(tr::zeros({4}));
  const auto late_read = jit([&](const Tensor& slow) {
    return v.gather(tr::cast(tr::sum(tr::matmul(slow, slow)) < 0, tr::DType::int32));
  });
  const auto outer = jit([&](const Tensor& slow) {
    const Tensor seen = late_read(slow);
    v.assign_add(1);
    return seen;
  });
  for (int round = 0; round < 20; ++round)
    ASSERT_EQ(outer(tr::ones({200, 200})).item<float>(), static_cast<float>(round));
}

TEST(Jit, GivesEmptyConstantsThatCanBeRead) {
  for (const Tensor& empty :
       {tr::zeros({0}, tr::DType::int32), tensor(std::vector<std::string>())}) {
    for (const Tensor& back : {jit([&] { return empty; })(), tr::Attribute(empty).as<Tensor>()})
      EXPECT_TRUE(support::same(back, empty));
  }
  EXPECT_TRUE(tr::Attribute(tr::zeros({0, 2})).as<Tensor>().to_vector<float>().empty());
}

TEST(Jit, KeepsStatefulOpsInProgramOrder) {
  std::mt19937 random(3);
  for (int program = 0; program < 6; ++program) {
    const std::array v{Variable(tensor(1L)), Variable(tensor(2L))};
    std::vector<std::size_t> steps(40);
    for (std::size_t& step : steps) step = random();
    const auto nested = jit([&](std::size_t i) { v[i].assign(v[i] * 3 % 1009); });
    const auto run = [&] {
      std::vector<Tensor> seen;
      for (const std::size_t step : steps) {
        const std::size_t i = step % 2;
        switch (step / 2 % 6) {
          case 0:
            v[i].assign_add(v[1 - i]);
            break;
          case 1:
            v[i].assign(static_cast<long>(step % 100));
            break;
          case 2:
            nested(i);
            break;
          case 3:
            tr::cond(v[i] % 2 == 0, [&] { v[1 - i].assign_add(1); }, [] {});
            break;
          default:
            seen.push_back(v[i]);
        }
      }
      return tr::stack(seen);
    };
    const std::array expected{run(), run(), v[0].read()};
    v[0].assign(1);
    v[1].assign(2);
    const auto compiled = jit(run, {.xla = program == 0});
    EXPECT_TRUE(same(compiled(), expected[0]) && same(compiled(), expected[1]) &&
                same(v[0], expected[2]))
        << program;
  }
}

TEST(Jit, NestsAndCapturesFromTheTraceAroundIt) {
  const auto square = jit([](const Tensor& x) { return x * x; });
  const auto outer = jit([&](const Tensor& x) {
    const auto plus_x = jit([&](const Tensor& y) { return y + x; });
    const Tensor result = plus_x(square(square(x)));
    EXPECT_EQ(result.shape(), x.shape());
    return result;
  });
  EXPECT_EQ(outer(tensor(2)).item<int>(), 18);
  EXPECT_EQ(outer(tensor(3)).item<int>(), 84);
  EXPECT_EQ(square.trace_count(), 1);

  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const Tensor x = graph.placeholder(DType::int32, {});
  EXPECT_EQ(tr::Session(graph).run({{x, tensor(2)}}, {outer(x)})[0].item<int>(), 18);
}

TEST(Jit, CompilesWithXlaOnRequest) {
  const auto work = [](const Tensor& x) {
    return tr::sum(tr::tanh(tr::matmul(x, x)) * 2, {.axis = 1});
  };
  const Tensor x = tr::linspace(-1.F, 1.F, 9).reshape({3, 3});
  const auto compiled = jit(work, {.xla = true});
  EXPECT_TRUE(same(compiled(x), work(x), 1e-5));
  EXPECT_TRUE(same(jit([&](const Tensor& y) { return compiled(-y); })(x), work(-x), 1e-5));
  // XLA has no strings, which shows that it is what runs, also inside another function.
  const auto upper =
      jit([](const Tensor& text) { return tr::strings::upper(text); }, {.xla = true});
  EXPECT_ERROR(upper(tensor("a")), "XLA");
  EXPECT_ERROR(jit([&](const Tensor& text) { return upper(text); })(tensor("a")), "XLA");
}

TEST(Jit, ExplainsWhatATraceCannotDo) {
  EXPECT_ERROR(jit([](const Tensor& x) { return x.item<float>() > 0 ? x : -x; })(tensor(1.F)),
               "symbolic", "cond");
  EXPECT_ERROR(jit([] { return Variable(tensor(1.F)); })(), "cannot be made in a traced function",
               "EagerScope");
  Tensor leaked;
  jit([&](const Tensor& x) { leaked = x + 1; })(tensor(1.F));
  EXPECT_ERROR(leaked + 1, "must return");
  EXPECT_ERROR(jit([&] { return leaked + 1; })(), "a trace that has ended");
  std::function<Tensor(const Tensor&)> again;
  again = jit([&](const Tensor& x) { return again(x); });
  EXPECT_ERROR(again(tensor(1)), "calls itself");
  EXPECT_EQ((tensor(1) + 1).item<int>(), 2);
}

TEST(Jit, TracesAgainAfterAFailure) {
  bool fails = true;
  const auto flaky =
      jit([&](const Tensor& x) { return fails ? throw std::runtime_error("not yet") : -x; });
  EXPECT_THROW(flaky(tensor(1)), std::runtime_error);
  fails = false;
  EXPECT_EQ(flaky(tensor(1)).item<int>(), -1);
}

TEST(Jit, MakesAVariableUnderAnEagerScope) {
  Variable count;
  const auto next = jit([&] {
    if (!count.defined()) {
      const tr::EagerScope eagerly;
      count = Variable(tr::zeros({}));
    }
    count.assign_add(1);
    return count;
  });
  next();
  EXPECT_EQ(next().item<float>(), 2);
}

TEST(Jit, ChecksIndicesEvenIfNothingUsesThem) {
  const auto pick = jit([](const Tensor& x, const Tensor& i) { static_cast<void>(x(i)); });
  pick(tr::ones({3}), tensor({2}));
  EXPECT_ERROR(pick(tr::ones({3}), tensor({3})), "out of range");
}

TEST(Jit, LetsGoOfBorrowedMemory) {
  support::Loan captured(1024);
  support::Loan passed(1024);
  Tensor lent = captured.lend();
  const auto add = jit([&](const Tensor& x) { return x + lent; });
  EXPECT_EQ(add(passed.lend())(3).item<float>(), 6);
  lent = {};
  EXPECT_EQ(captured.releases() + passed.releases(), 2);
  EXPECT_EQ(add(tr::ones({1024}))(3).item<float>(), 4);
}

TEST(Jit, IsCalledFromManyThreads) {
  const Variable calls(tensor(0));
  const auto work = jit(
      [&](const Tensor& x) {
        calls.assign_add(1);
        return tr::sum(x);
      },
      {.max_traces = 2});
  const auto steady = jit([](const Tensor& x) { return -x; });
  {
    std::vector<std::jthread> threads(4);
    for (int id = 0; std::jthread & thread : threads) {
      thread = std::jthread([&, id = id++] {
        for (int i = 0; i < 40; ++i) {
          const int size = (id + i / 10) % 3 + 1;
          ASSERT_EQ(steady(work(tr::ones({size}))).item<float>(), -size);
        }
      });
    }
  }
  EXPECT_EQ(calls.read().item<int>(), 160);
  EXPECT_EQ(steady.trace_count(), 1);
}

}  // namespace
