// Tapes, and the derivatives of functions. The expected values are worked out by hand.

#include <cmath>
#include <thread>

#include "autodiff/helpers.h"
#include "ownership/loan.h"

namespace {

using namespace support;
using tr::GradientTape;
using tr::Variable;

TEST(Tapes, WatchTrainableVariablesAndWhatTheyAreTold) {
  const Variable w(tensor({2.0, 3.0}));
  const Variable frozen(tensor(5.0), {.trainable = false, .name = "frozen"});
  const Tensor x = tensor(7.0);
  GradientTape tape({.persistent = true});
  tape.watch(x);
  const Tensor product = w * w * x;
  const Tensor y = tr::sum(product) * frozen;
  const Tensors found = tape.gradient(y, {w, x, product});
  EXPECT_TRUE(is(found[0], {140, 210}) && is(found[1], {65}) && is(found[2], {5, 5}));
  EXPECT_TRUE(is(tape.gradient({y, x}, x, {{tensor(2.0), tensor(1.0)}}), {131}));
  ASSERT_EQ(tape.watched_variables().size(), 1);
  EXPECT_TRUE(tape.watched_variables()[0].is(w));
  EXPECT_ERROR(tape.gradient(y, frozen), R"(variable "frozen", was not watched)");
  EXPECT_ERROR(tape.gradient(y, tensor(7.0)), "not watched");
}

TEST(Tapes, UseTheValueThatAVariableHadWhenItWasRead) {
  const Variable w(tensor(3.0));
  GradientTape tape;
  const Tensor y = w * w;
  w.assign_add(10);
  EXPECT_TRUE(is(tape.gradient(y + w, w), {7}));
}

TEST(Tapes, TellUnconnectedFromZero) {
  const Variable w(tensor({1.5, 2.5}));
  const Variable idle(tensor({1.0}));
  GradientTape tape({.persistent = true});
  EXPECT_TRUE(is(tape.gradient(w * 0, w), {0, 0}));
  for (const Tensor& y :
       {tr::stop_gradient(w), tr::floor(w), tr::cast(tr::cast(w, tr::DType::int32), w.dtype())}) {
    EXPECT_FALSE(tape.gradient(y, w).defined());
  }
  EXPECT_ERROR(tape.gradient(w, idle) * 2, "does not depend");
  EXPECT_TRUE(is(tape.gradient(w, idle, {.unconnected = tr::Unconnected::zero}), {0}));
}

TEST(Tapes, NameAnOpWithNoRule) {
  const Variable w(tensor({3.F, 1.F}));
  GradientTape tape({.persistent = true});
  const Tensor shuffled = tr::dispatch("RandomShuffle", {w})[0];
  EXPECT_ERROR(tape.gradient(shuffled + w, w), "RandomShuffle has no gradient rule");
  EXPECT_ERROR_CODE(tape.gradient(w.read().bitcast(tr::DType::float16), w), unimplemented);
  EXPECT_ERROR(tape.gradient(tr::dispatch("PreventGradient", {w}, {{"message", "why"}})[0], w),
               "why");
  EXPECT_TRUE(same(tape.gradient(tr::stop_gradient(shuffled) + w, w), tensor({1.F, 1.F})));
}

TEST(Tapes, RefuseAGradientThroughASession) {
  const tr::Graph graph;
  const Tensor input = graph.placeholder(tr::DType::float64);
  const Tensor output = graph.add("Neg", {input}).output();
  const Variable w(tensor(1.0));
  GradientTape tape({.persistent = true});
  const tr::Session session(graph);
  const tr::PartialRun steps = session.partial_run({input}, {output});
  steps.run({{input, w}}, {});
  EXPECT_ERROR(tape.gradient(steps.run({}, {output})[0], w), "a Model or a Session");
  const Tensor y = session.run({{input, w}}, {output})[0];
  EXPECT_ERROR(tape.gradient(y + w, w), "a Model or a Session");
}

TEST(Tapes, NameTheirMistakes) {
  const Variable w(tensor({1.0, 2.0}));
  GradientTape tape;
  const Tensor y = w * 2;
  EXPECT_ERROR(tape.watch(tensor(1)), "int32[]", "only floats");
  EXPECT_ERROR(tape.gradient(y > 0, w), "a target is bool[2]");
  EXPECT_ERROR(tape.gradient(y, w, {{tensor(1.0)}}), "like its target, float64[2]");
  EXPECT_TRUE(is(tape.gradient(y, w), {2, 2}));
  EXPECT_ERROR(tape.gradient(y, w), "used up", "persistent");
}

TEST(Tapes, PauseAndStop) {
  const Variable w(tensor(3.0));
  GradientTape tape;
  Tensor unseen;
  {
    const auto paused = tape.pause();
    unseen = w * w;
  }
  const Tensor y = w * unseen;
  Tensor elsewhere;
  std::jthread([&] { elsewhere = w * w; }).join();
  tape.stop();
  EXPECT_TRUE(is(tape.gradient({y, w * w, elsewhere}, w), {9}));
}

TEST(Tapes, NestAndEndInAnyOrder) {
  const Variable w(tensor(2.0));
  auto third = std::make_unique<GradientTape>();
  auto spare = std::make_unique<GradientTape>();
  GradientTape first;
  GradientTape second;
  const Tensor y = w * w * w * w;
  std::jthread([&] { spare.reset(); }).join();
  const Tensor slope = first.gradient(y, w);
  const Tensor curvature = second.gradient(slope, w);
  EXPECT_TRUE(is(slope, {32}) && is(curvature, {48}) && is(third->gradient(curvature, w), {48}));
}

TEST(Tapes, DoNotTakeTheirOwnGradientsForConstants) {
  const Variable w(tensor(2.0));
  GradientTape tape({.persistent = true});
  const Tensor slope = tape.gradient(w * w, w);
  EXPECT_ERROR(tape.gradient(w + slope * slope, w), "from the same tape");
  EXPECT_TRUE(is(tape.gradient(w * tr::stop_gradient(slope), w), {4}));
}

TEST(Tapes, FollowReshapesAndBorrowedMemory) {
  Loan loan(16);
  {
    const Tensor x = loan.lend();
    const auto squares = tr::jit([&] { return x.reshape({4, 4}) * x.reshape({4, 4}); });
    GradientTape tape;
    tape.watch(x);
    EXPECT_TRUE(same(tape.gradient(squares() + x.reshape({4, -1}), x), x * 2 + 1));
  }
  EXPECT_EQ(loan.releases(), 1);
}

TEST(Tapes, KeepLookUpsSparseAndSumRepeats) {
  const Variable table(sample({1000, 2}, 1));
  const auto rows = [&] {
    GradientTape tape;
    const Tensor y = table.gather(tensor({7, 3, 7})) * 2 + tr::gather(table, tensor({-1, 7, 7}));
    const tr::Gradient found = tape.sparse_gradient(y, {table})[0];
    return std::tuple(found.indices(), found.values(), found.dense());
  };
  for (const auto& [indices, values, dense] : {rows(), tr::jit(rows)()}) {
    EXPECT_TRUE(same(tr::sort(indices), tensor({3L, 7L, 999L})));
    EXPECT_TRUE(is(values(tr::argsort(indices)), {2, 2, 6, 6, 1, 1}));
    EXPECT_TRUE(is(tr::sum(dense), {18}) && is(dense(7), {6, 6}));
  }
}

TEST(Tapes, DifferentiateALongChain) {
  const Variable w(tensor(1.0));
  GradientTape tape;
  const Tensor x = w;
  Tensor y = x;
  for (int i = 0; i < 100'000; ++i) y = y + x;
  EXPECT_TRUE(is(tape.gradient(y, w), {100'001}));
}

TEST(Transforms, GradTakesTreesAndPassesOtherArgumentsOn) {
  const auto loss = [](const tr::TensorMap& p, double scale) {
    return tr::sum(p.at("w") * p.at("b")) * scale;
  };
  const tr::TensorMap at{
      {"w", tensor({1.0, 2.0})}, {"b", tensor(3.0)}, {"step", tensor(1)}, {"idle", tensor(0.0)}};
  const auto both = tr::value_and_grad(loss);
  for (const auto& [value, slope] : {both(at, 2.0), tr::jit(both)(at, 2.0)}) {
    EXPECT_TRUE(is(value, {18}) && is(slope.at("w"), {6, 6}) && is(slope.at("b"), {6}));
    EXPECT_FALSE(slope.at("step").defined() || slope.at("idle").defined());
  }
  EXPECT_TRUE(is(tr::grad(loss, {tr::Unconnected::zero})(at, 1.0).at("idle"), {0}));
}

TEST(Transforms, GradKeepsItsArgumentApartFromWhatIsCaptured) {
  const Tensor x = tensor(3.0);
  EXPECT_TRUE(is(tr::grad([&](const Tensor& y) { return x * y; })(x), {3}));
  // d/dx (x * d/dy (x + y)) is 1, and 2 if the two are confused.
  const auto outer = [](const Tensor& a) {
    return a * tr::grad([&](const Tensor& b) { return a + b; })(a);
  };
  EXPECT_TRUE(is(tr::grad(outer)(x), {1}));
  EXPECT_TRUE(
      is(tr::grad(tr::grad(tr::grad([](const Tensor& y) { return tr::sin(y); })))(Variable(x)),
         {-std::cos(3.0)}));
  EXPECT_ERROR(tr::grad(std::identity())(tensor({1.0, 2.0})), "a scalar");
  EXPECT_ERROR(tr::grad(std::identity())(tensor(1)), "no tensor of floats");
}

TEST(Transforms, GiveTheJacobianFromEverySide) {
  const Tensor matrix = sample({2, 3}, 2);
  const Tensor x = sample({3}, 3);
  const Tensor tangent = sample({3}, 4);
  const Tensor cotangent = sample({2}, 5);
  const auto f = [&](const Tensor& v) { return tr::matmul(matrix, v * v); };
  const Tensor expected = 2 * matrix * x;
  const auto all = [&](const Tensor& at) {
    const auto [value, pull_back] = tr::vjp(f, at);
    pull_back(value);
    return Tensors{tr::jacobian(f)(at), pull_back(cotangent), tr::jvp(f, at, tangent).second,
                   tr::hessian([&](const Tensor& v) { return tr::sum(f(v) * f(v)); })(at)};
  };
  const Tensor hessian =
      2 * tr::matmul(tr::transpose(expected), expected) + 4 * tr::diag(tr::matmul(f(x), matrix));
  for (const Tensors& got :
       {all(x), tr::jit(all)(x), tr::jit(all, {.input_signature = {{x.dtype(), {-1}}}})(x)}) {
    EXPECT_TRUE(same(got[0], expected, 1e-12));
    EXPECT_TRUE(same(got[1], tr::matmul(cotangent, expected), 1e-12));
    EXPECT_TRUE(same(got[2], tr::matmul(expected, tangent), 1e-12));
    EXPECT_TRUE(same(got[3], hessian, 1e-12));
  }
}

TEST(Tape, TellsACallsResultFromItsArgument) {
  const Tensor x = tensor(3.0);
  GradientTape tape;
  tape.watch(x);
  const auto [y, z] = tr::jit([](const Tensor& a) { return std::pair(a, a); })(x);
  const Tensors found = tape.gradient(x * y + z, {x, y, z});
  EXPECT_TRUE(is(tr::stack(found), {7, 3, 1}));
}

TEST(Tape, RefusesItsOwnGradientByAnyTensorOnTheWay) {
  const Tensor x = tensor(2.0);
  GradientTape tape({.persistent = true});
  tape.watch(x);
  const Tensor h = x * 1;
  const Tensor slope = tape.gradient(h * h * h, h);
  EXPECT_ERROR(tape.gradient(slope + h, h), "a gradient from the same tape");
}

TEST(Tape, RefusesToWatchAConstantOfATrace) {
  Tensor made;
  tr::jit([&](const Tensor& x) { return x * (made = tensor(2.0)); })(tensor(3.0));
  GradientTape tape;
  EXPECT_ERROR(tape.watch(made), "made during a trace");
}

TEST(Transforms, CheckAUsersGradientWhereOnlyTheRunKnowsItsShape) {
  const tr::TensorSpec any_vector{tr::DType::float64, {-1}};
  const Tensor x = tensor({1.0, 2.0, 3.0});
  const auto pulled = tr::jit(
      [](const Tensor& at, const Tensor& seed) {
        return tr::vjp([](const Tensor& v) { return v * v; }, at).second(seed);
      },
      {.input_signature = {any_vector, any_vector}});
  EXPECT_TRUE(is(pulled(x, x), {2, 8, 18}));
  EXPECT_ERROR(pulled(x, tensor({1.0})), "lacks its tensor's shape");
  const auto cut = tr::custom_gradient(
      [](const Tensor& v) { return v * 1; },
      [](const Tensor&, const Tensor&, const Tensor& dy) { return dy(tr::Slice{0, 1}); });
  const auto total = [&](const Tensor& v) { return tr::sum(cut(v)); };
  EXPECT_ERROR(tr::jit(tr::grad(total), {.input_signature = {any_vector}})(x),
               "lacks its tensor's shape");
}

TEST(GraphGradients, RefuseWhatHadACustomGradientInPython) {
  for (const char* op : {"Identity", "Round"}) {
    const tr::Graph graph;
    const tr::GraphScope scope(graph);
    const Tensor x = graph.placeholder(tr::DType::float64, {});
    const Tensor y = tr::dispatch(op, {x}, {{"_gradient_op_type", "CustomGradient-7"}})[0];
    EXPECT_ERROR(tr::gradients(y + x, {x}), "CustomGradient-7");
  }
}

TEST(GraphGradients, DoNotReadAVariableAgainAfterATraceHasChangedIt) {
  const Variable w(tensor(2.0));
  const auto step = tr::jit([&](const Tensor& x) {
    const Tensor y = tr::cond(x > 0, [&] { return x * w; }, [&] { return x; });
    w.assign(100);
    return tr::gradients(y, {x})[0];
  });
  EXPECT_ERROR(step(tensor(1.0)), "use a GradientTape");
}

TEST(Transforms, HandleWhatIsEmptyOrUnconnected) {
  const auto linear = [](const Tensor& x) { return tr::sum(x * 2); };
  const Tensor x = tensor({1.0, 2.0});
  EXPECT_FALSE(tr::hessian(linear)(x).defined());
  EXPECT_TRUE(same(tr::hessian(linear, {tr::Unconnected::zero})(x), tr::zeros({2, 2}, x.dtype())));
  EXPECT_EQ(tr::jacobian([](const Tensor& v) { return v(tr::Slice{2}); })(x).shape(),
            tr::Shape({0, 2}));
  const Variable w(x);
  GradientTape tape;
  EXPECT_TRUE(is(tape.jacobian(w * w, w), {2, 0, 0, 4}));
}

}  // namespace
