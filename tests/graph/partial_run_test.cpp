#include <tenrill/base/aligned_vector.h>

#include <thread>

#include "graph/helpers.h"

namespace {

using namespace std::literals;
using support::op;
using testing::ElementsAre;

// square = a * a, and difference = square - b.
class PartialRuns : public support::Building {
 protected:
  [[nodiscard]] tr::PartialRun start() const {
    return tr::Session(graph).partial_run({a, "b"}, {square, difference});
  }

  tr::Tensor a = input("a");
  tr::Tensor b = input("b");
  tr::Tensor square = op("Square", {a});
  tr::Tensor difference = op("Sub", {square, b});
  tr::Tensor three = tr::tensor(3.F);
};

TEST_F(PartialRuns, ALaterFeedCanBeAnEarlierResult) {
  const tr::PartialRun steps = start();
  const auto nine = steps.run({{a, three}}, {square})[0].item<float>();
  EXPECT_EQ(nine, 9);
  EXPECT_EQ(steps.run({{b, tr::tensor(2 * nine)}}, {"Sub"})[0].item<float>(), -9);
}

TEST_F(PartialRuns, AStepCanOnlyFeedOrOnlyFetchOrFetchOneTensorTwice) {
  const tr::PartialRun steps = start();
  EXPECT_TRUE(steps.run({{b, tr::tensor(1.F)}}, {}).empty());
  steps.run({{a, three}}, {});
  const auto results = steps.run({}, {difference, square, difference});
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0].item<float>(), 8);
  EXPECT_EQ(results[1].item<float>(), 9);
  EXPECT_EQ(results[2].item<float>(), 8);
  EXPECT_TRUE(steps.run({}, {}).empty());
}

TEST_F(PartialRuns, RunNoNodeTwiceAndSeeNewNodes) {
  const tr::Session session(graph);
  const tr::Tensor noise = op("RandomUniform", {tr::tensor({1})}, {{"dtype", tr::DType::float32}});
  const tr::Tensor scaled = op("Mul", {noise, a});
  const tr::PartialRun steps = session.partial_run({a}, {noise, scaled});
  const auto drawn = steps.run({}, {noise})[0].item<float>();
  EXPECT_EQ(steps.run({{a, tr::tensor(2.F)}}, {scaled})[0].item<float>(), 2 * drawn);
}

TEST_F(PartialRuns, ARefusedStepChangesNothing) {
  const tr::PartialRun steps = start();
  EXPECT_ERROR(steps.run({{a, three}}, {difference}), "PartialRun::run", R"(to be fed: "b:0".)");
  EXPECT_ERROR(steps.run({{a, tr::tensor(3)}}, {}), R"("a:0" is int32[])");
  EXPECT_ERROR(steps.run({{a, b}}, {}), "symbolic");
  EXPECT_ERROR(steps.run({{a, three}, {"a", three}}, {}), "fed twice");
  EXPECT_ERROR(steps.run({{square, three}}, {}), R"("Square:0" cannot be fed)", R"("a:0", "b:0")");
  EXPECT_ERROR(steps.run({{a, three}}, {a}), R"("a:0" cannot be fetched)");
  steps.run({{a, three}}, {square});
  EXPECT_ERROR(steps.run({{a, three}}, {}), "was fed in an earlier step");
  EXPECT_EQ(steps.run({{b, three}}, {difference})[0].item<float>(), 6);
  EXPECT_ERROR(steps.run({}, {square}), "was fetched in an earlier step");
}

TEST_F(PartialRuns, RefuseToStartWhatCannotWork) {
  const tr::Session session(graph);
  EXPECT_ERROR(session.partial_run({a}, {}), "Session::partial_run", "nothing to fetch");
  EXPECT_ERROR(session.partial_run({a}, {a}), "both fed and fetched");
  EXPECT_ERROR(session.partial_run({a}, {tr::Graph().constant(three)}), "another graph");
  EXPECT_ERROR(tr::Session(graph, {.timeout = 1s}).partial_run({a}, {square}), "1000 ms");
  EXPECT_ERROR(session.partial_run({a}, {difference}).run({{a, three}}, {difference}),
               "feed a value", "'b'");
}

TEST_F(PartialRuns, EndWhenAnOpFails) {
  const tr::Tensor checked = op("CheckNumerics", {op("Log", {a})}, {{"message", "the log"}});
  const tr::PartialRun steps = tr::Session(graph).partial_run({a, b}, {checked, difference});
  EXPECT_ERROR(steps.run({{a, tr::tensor(-1.F)}}, {checked}), "the log");
  EXPECT_ERROR(steps.run({{b, three}}, {difference}), "an earlier step failed");
}

TEST_F(PartialRuns, KeepNoBorrowedMemoryPastAStep) {
  const tr::Tensor x = input("x", {2});
  const tr::Tensor product = op("Mul", {x, b});
  const tr::PartialRun steps = tr::Session(graph).partial_run({x, b}, {product});
  tr::AlignedVector<float> values{1, 2};
  bool released = false;
  steps.run({{x, tr::Tensor::borrow(std::span(values), {2}, [&] { released = true; })}}, {});
  EXPECT_TRUE(released);
  values[0] = 9;
  EXPECT_THAT(steps.run({{b, three}}, {product})[0].view<float>(), ElementsAre(3, 6));
}

TEST_F(PartialRuns, GoOnSideBySideAndCanBeLeftUnfinished) {
  const tr::Session session(graph);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&, value = static_cast<float>(id)] {
      for (int i = 0; i < 10; ++i) {
        const tr::PartialRun steps = session.partial_run({a, b}, {difference});
        steps.run({{a, tr::tensor(value)}}, {});
        if (i % 2 == 0) continue;
        ASSERT_EQ(steps.run({{b, three}}, {difference})[0].item<float>(), (value * value) - 3);
      }
    });
  }
}

}  // namespace
