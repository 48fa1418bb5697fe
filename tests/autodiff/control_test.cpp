// Gradients through jit, branches and loops. An eager run is plain ops, whose rules are checked
// against Python, and so is the reference for the traced ones.

#include "autodiff/helpers.h"

namespace {

using namespace support;
using tr::GradientTape;
using tr::Variable;
using Work = std::function<Tensor(const Tensor&)>;

// The value, the gradients by `x` and `w`, and the gradients of those gradients' squares.
Tensors derivatives(const Work& work, const Tensor& x, const Variable& w, bool second) {
  const tr::GradientOptions zeros{.unconnected = tr::Unconnected::zero};
  GradientTape outer({.watch_variables = second});
  if (second) outer.watch(x);
  GradientTape tape;
  tape.watch(x);
  const Tensor y = work(x);
  Tensors all = tape.gradient(y, {x, w}, zeros);
  if (second) {
    const Tensors next = outer.gradient({all[0] * all[0], all[1] * all[1]}, {x, w}, zeros);
    all.insert(all.end(), next.begin(), next.end());
  }
  all.push_back(y);
  return all;
}

struct Ways {
  bool xla = false;
  std::function<void()> reset = [] {};
};

void expect_same_each_way(const Work& work, const Tensor& x, const Variable& w,
                          const Ways& ways = {}) {
  ways.reset();
  const Tensors expected = derivatives(work, x, w, true);
  const tr::JitOptions loose{
      .input_signature = {{x.dtype(), std::vector(x.rank(), tr::Shape::unknown)}}};
  const auto inside = [&](const Work& inner, const tr::JitOptions& options) {
    ways.reset();
    return tr::jit([&](const Tensor& at) { return derivatives(inner, at, w, !options.xla); },
                   options)(x);
  };
  ways.reset();
  std::map<std::string, Tensors> found{{"tapes outside", derivatives(tr::jit(work), x, w, true)}};
  found["tapes inside"] = inside(work, {});
  found["tapes between, unknown sizes"] = inside(tr::jit(work, loose), loose);
  if (ways.xla) found["XLA"] = inside(work, {.xla = true});
  for (const auto& [way, got] : found) {
    for (std::size_t i = 0; i + 1 < got.size(); ++i)
      EXPECT_TRUE(same(got[i], expected[i], 1e-9)) << way << ", derivative " << i;
    EXPECT_TRUE(same(got.back(), expected.back(), 1e-9)) << way;
  }
}

Tensor repeat(const Tensor& times, const Work& step, const Tensor& x) {
  return tr::while_loop([&](const Tensor& i, const Tensor&) { return i < times; },
                        [&](const Tensor& i, const Tensor& y) { return std::pair(i + 1, step(y)); },
                        std::pair(tensor(0), x), {.max_iterations = 8})
      .second;
}

TEST(LoopGradients, OfAPowerAreThoseOfMathematics) {
  const auto power = [](const Tensor& x, const Tensor& n) {
    return repeat(n, [&](const Tensor& y) { return y * x; }, tensor(1.0));
  };
  const auto third = tr::jit(tr::grad(tr::grad(tr::grad(power))));
  EXPECT_TRUE(is(tr::jit(tr::grad(power))(tensor(2.0), tensor(5)), {80}));
  EXPECT_TRUE(is(third(tensor(2.0), tensor(5)), {240}));
  EXPECT_TRUE(is(third(tensor(2.0), tensor(0)), {0}));
}

TEST(BranchGradients, ReachOnlyTheBranchThatRan) {
  const Variable w(sample({3}, 1));
  const Work work = [&](const Tensor& x) {
    return tr::cond(
        tr::min(x) > 0, [&] { return tr::sqrt(x) * w * w; }, [&] { return x * tr::exp(x); });
  };
  for (const double shift : {-2, 2})
    expect_same_each_way(work, sample({3}, 2) + shift, w, {.xla = true});
}

TEST(LoopGradients, OfARecurrentNetwork) {
  const Variable w(sample({2, 2}, 1));
  for (const bool reverse : {false, true}) {
    const Work work = [&](const Tensor& xs) {
      const auto step = [&](const Tensor& h, const Tensor& x) {
        const Tensor next = tr::tanh(tr::matmul(h, w) + x);
        return std::pair(next, next * x);
      };
      const auto [last, all] = tr::scan(step, tr::zeros_like(xs(0)), xs, {.reverse = reverse});
      return all + last;
    };
    expect_same_each_way(work, sample({4, 3, 2}, 2), w, {.xla = !reverse});
  }
}

TEST(LoopGradients, OfALongScanUnderATapeOutside) {
  const Variable w(tensor(0.5));
  const Work work = [&](const Tensor& xs) {
    const auto step = [&](const Tensor& sum, const Tensor& x) {
      return std::pair(sum * w + x, sum * x);
    };
    return tr::scan(step, tensor(0.0), xs).second;
  };
  expect_same_each_way(work, sample({1500}, 1), w);
}

TEST(LoopGradients, NestWithBranchesAndChangeShapes) {
  const Variable w(sample({}, 1));
  const Work work = [&](const Tensor& xs) {
    return tr::map(
        [&](const Tensor& x) {
          const Work grow = [&](const Tensor& y) {
            return tr::cond(
                tr::sum(y) > 0, [&] { return tr::concat({y * w, y * y}); },
                [&] { return y + x(0) * w; });
          };
          return tr::sum(repeat(tensor(3), grow, x));
        },
        xs);
  };
  expect_same_each_way(work, tensor({{0.5, 0.25}, {-0.5, -0.75}}), w);
}

TEST(LoopGradients, SumLookUps) {
  const Variable w(sample({5, 2}, 1));
  const Work work = [&](const Tensor& x) {
    return tr::map([&](const Tensor& i) { return tr::square(w.gather(i) * x(i)); },
                   tensor({2, 0, 2}));
  };
  expect_same_each_way(work, sample({3, 2}, 2), w);
}

TEST(LoopGradients, UseTheRandomNumbersAndVariablesOfTheForwardRun) {
  const Variable w(sample({3}, 1));
  const Variable count(tensor(0.0), {.trainable = false});
  const tr::random::Generator generator(4);
  const Work work = [&](const Tensor& x) {
    const Work noisy = [&](const Tensor& y) {
      count.assign_add(1);
      return y * y * count * w * tr::random::uniform({3}, {.dtype = y.dtype(), .seed = generator});
    };
    return tr::cond(
        x(0) < 9, [&] { return noisy(repeat(tensor(2), noisy, x)); }, [&] { return x; });
  };
  const auto reset = [&] {
    generator.reset(4);
    count.assign(0);
  };
  expect_same_each_way(work, sample({3}, 2), w, {.reset = reset});
  EXPECT_TRUE(is(count, {3}));
}

TEST(LoopGradients, ReachATensorThatTheTraceItselfMade) {
  const auto slope = tr::jit([](const Tensor& n) {
    const Tensor x = tensor(2.0);
    GradientTape tape;
    tape.watch(x);
    return tape.gradient(repeat(n, [&](const Tensor& y) { return y * x; }, x), x);
  });
  EXPECT_TRUE(is(slope(tensor(2)), {12}));
}

TEST(LoopGradients, MissingRuleIsAnErrorOnlyIfItIsAskedFor) {
  const Variable w(tensor({1.0, 2.0}));
  const auto run = tr::jit([&](bool through_the_loop) {
    GradientTape tape;
    const Tensor y =
        repeat(tensor(2), [](const Tensor& x) { return tr::dispatch("RandomShuffle", {x})[0]; }, w);
    return tape.gradient(through_the_loop ? y : w * 2, w);
  });
  EXPECT_TRUE(is(run(false), {2, 2}));
  EXPECT_ERROR(run(true), "RandomShuffle has no gradient rule");
}

TEST(LoopGradients, RefuseTapesInTheWrongOrder) {
  const Variable w(tensor(2.0));
  const auto run = tr::jit([&] {
    GradientTape first;
    GradientTape second;
    return second.gradient(
        first.gradient(repeat(tensor(2), [&](const Tensor& y) { return y * w; }, w), w), w);
  });
  EXPECT_ERROR(run(), "opened before");
}

TEST(CustomGradients, ReplaceThoseOfTheArgumentsOnly) {
  const Variable w(tensor(3.0));
  const auto odd = tr::custom_gradient(
      [&](const Tensor& x, const Tensor& n) {
        return tr::dispatch("RandomShuffle", {x})[0] * w * tr::cast(n, x.dtype());
      },
      [&](const Tensor& x, const Tensor&, const Tensor& y, const Tensor& dy) {
        return std::pair(dy * x * y * w, Tensor());
      });
  const Work work = [&](const Tensor& x) { return odd(x, tensor(1)); };
  const Tensors found = derivatives(work, tensor({2.0}), w, false);
  EXPECT_TRUE(is(found[0], {36}) && is(found[1], {2}) && is(found[2], {6}));
  const auto exp = tr::custom_gradient(
      [](const Tensor& x) { return tr::exp(x); },
      [&](const Tensor&, const Tensor& y, const Tensor& dy) { return dy * y * w; });
  expect_same_each_way([&](const Tensor& x) { return repeat(tensor(2), exp, x * w); },
                       sample({2}, 1) / 4, w, {.xla = true});
}

TEST(CustomGradients, AreChecked) {
  const auto with = [](auto backward) {
    return tr::grad(tr::custom_gradient([](const Tensor& x) { return tr::sum(x); }, backward))(
        tensor({1.0, 2.0}));
  };
  EXPECT_ERROR(with([](const Tensor&, const Tensor&, const Tensor& dy) { return dy; }),
               "float64[] for input", "float64[2]");
  EXPECT_ERROR(with([](const Tensor& x, const Tensor&, const Tensor&) { return Tensors{x, x}; }),
               "2 tensors for 1 arguments");
}

TEST(CustomGradients, CanBeRegisteredForAnOp) {
  const auto slope = tr::grad([](const Tensor& x) { return tr::dispatch("Ceil", {x})[0] * 3; });
  EXPECT_EQ(tr::gradient_support("Ceil"), tr::GradientSupport::stops);
  tr::register_gradient(
      "Ceil", [](const tr::RecordedOp& op) { return std::vector<tr::Gradient>{op.grad()}; });
  EXPECT_TRUE(is(slope(tensor(0.5)), {3}) && is(tr::jit(slope)(tensor(0.5)), {3}));
  EXPECT_ERROR(tr::register_gradient("Ceiling", {}), "no op");
  EXPECT_ERROR(tr::register_gradient("Ceil", {}), "empty");
}

TEST(Recompute, GivesTheSameGradients) {
  const Variable w(sample({3}, 1));
  const Variable calls(tensor(0));
  const tr::random::Generator generator(4);
  const auto scale = tr::jit([&](const Tensor& x) { return x * w; });
  const Work block = [&](const Tensor& x) {
    calls.assign_add(1);
    return tr::tanh(scale(x)) * x *
           tr::random::uniform({3}, {.dtype = x.dtype(), .seed = generator});
  };
  const Work lean = tr::recompute(block);
  const Tensor x = sample({3}, 2);
  const Tensors expected =
      derivatives([&](const Tensor& y) { return block(block(y)); }, x, w, true);
  generator.reset(4);
  const Tensors got = derivatives([&](const Tensor& y) { return lean(lean(y)); }, x, w, true);
  for (std::size_t i = 0; i < got.size(); ++i) EXPECT_TRUE(same(got[i], expected[i], 1e-12)) << i;
  EXPECT_EQ(calls.read().item<int>(), 4);
  expect_same_each_way([&](const Tensor& y) { return repeat(tensor(2), lean, y); }, x, w,
                       {.reset = [&] { generator.reset(4); }});
  const Work looping = tr::recompute([&](const Tensor& y) { return repeat(tensor(2), scale, y); });
  expect_same_each_way(looping, x, w);
}

TEST(Recompute, RunsTheForwardOpsAgain) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const auto block = tr::recompute([](const Tensor& x) { return tr::sum(tr::tanh(tr::tanh(x))); });
  tr::grad(block)(graph.placeholder(tr::DType::float32, {2}));
  const std::vector<tr::Operation> all = graph.operations();
  EXPECT_EQ(std::ranges::count(all, "Tanh", &tr::Operation::type), 4);
  for (const tr::Consumer& use : tr::consumers(graph.tensor("Tanh")))
    EXPECT_EQ(use.operation.type(), "Tanh");
}

TEST(GraphGradients, TrainAGraphThatWasBuiltByHand) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const Tensor x = graph.placeholder(tr::DType::float64, {tr::Shape::unknown});
  const Variable w(tensor(0.0), {.name = "w"});
  const Variable idle(tensor({0.0}), {.name = "idle"});
  const Tensor error = repeat(tensor(2), [&](const Tensor& y) { return y + w * x; }, x) - 7 * x;
  const Tensors found = tr::gradients(tr::mean(error * error), {w, error, idle});
  EXPECT_FALSE(found[2].defined());
  const Tensor zeros =
      tr::gradients(error, {graph.tensor("idle")}, {.unconnected = tr::Unconnected::zero})[0];
  w.assign_sub(found[0] * 0.04);
  const tr::Operation step = *tr::last_operation();
  const tr::Session session(graph);
  session.run({}, {}, {w.initializer()});
  const std::vector<tr::Feed> feeds{{x, tensor({1.0, 2.0})}};
  const Tensors first = session.run(feeds, {found[0], found[1], zeros});
  for (int i = 0; i < 20; ++i) session.run(feeds, {}, {step});
  const Tensor last = session.run({}, {w.read()})[0];
  const tr::EagerScope eagerly;
  EXPECT_TRUE(is(first[0], {-60}) && is(first[1], {-6, -12}) && is(first[2], {0}) && is(last, {3}));
}

TEST(GraphGradients, RefuseToRepeatAnEffect) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  const Tensor x = graph.placeholder(tr::DType::float32, {});
  const Variable count(tensor(0));
  const auto noted = tr::jit([&](const Tensor& y) {
    count.assign_add(1);
    return y * y;
  });
  EXPECT_ERROR(tr::gradients(noted(x), {x}), "StatefulPartitionedCall", "changes state");
  EXPECT_ERROR(tr::gradients(x, {tensor(1.F)}), "eager");
  const auto [value, slope] = tr::value_and_grad(noted)(x);
  const tr::Session session(graph);
  session.run({}, {}, {count.initializer()});
  EXPECT_EQ(session.run({{x, tensor(3.F)}}, {value, slope})[1].item<float>(), 6);
  EXPECT_EQ(session.run({}, {count.read()})[0].item<int>(), 1);
}

}  // namespace
