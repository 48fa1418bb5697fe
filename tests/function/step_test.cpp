// The faster ways to run a training step, beside TensorFlow's plain kernels run one by one.
#include <tenrill/tenrill.h>

#include <random>
#include <set>

#include "function/call.h"
#include "function/inline_call.h"
#include "graph/body.h"
#include "support/support.h"

namespace {

using tr::Tensor;
using Tensors = std::vector<Tensor>;

struct Traced {
  Traced(const Tensor& like, const std::function<Tensors(const Tensor&)>& work) {
    tr::FunctionBody body;
    body.prefer_onednn();
    const Tensor argument = body.argument(like);
    const Tensors outputs = body.trace([&] { return work(argument); });
    function = body.finish("step", {argument}, outputs);
    captures = body.captures();
  }

  std::optional<tr::Function> function;
  Tensors captures;
};

// Small whole numbers add up exactly in any order, and are often equal within a window.
Tensor whole_numbers(const tr::Shape& shape) {
  return tr::cast(tr::random::randint(shape, -2, 3), tr::DType::float32);
}

TEST(OneDnnKernels, GiveThePlainKernelsValuesAndGradients) {
  std::mt19937 random(1);
  const auto draw = [&](int least, int most) {
    return std::uniform_int_distribution<std::int64_t>(least, most)(random);
  };
  const auto padding = [&] { return draw(0, 1) == 0 ? "same" : "valid"; };
  tr::random::set_seed(1);
  std::set<std::string> kernels;
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    const Tensor x = whole_numbers({draw(2, 6), draw(20, 40), draw(20, 40), draw(1, 9)});
    const Tensor filter = whole_numbers({draw(1, 4), draw(1, 4), x.shape()[3], draw(5, 33)});
    const Tensor bias = whole_numbers({filter.shape()[3]});
    const tr::ConvOptions sliding{.strides = {draw(1, 2), draw(1, 2)}, .padding = padding()};
    const tr::SpatialSizes window{draw(1, 3), draw(2, 3)};
    const tr::PoolOptions pooling{.strides = {draw(1, 3), draw(1, 3)}, .padding = padding()};
    const auto work = [&](const Tensor& image) {
      tr::GradientTape tape;
      for (const Tensor& each : {image, filter, bias}) tape.watch(each);
      Tensor y = tr::conv2d(image, filter, sliding);
      if (round % 4 > 0) y = tr::dispatch("BiasAdd", {y, bias})[0];
      const Tensor linear = y;
      if (round % 3 > 0) y = tr::relu(y);
      y = tr::max_pool2d(y, window, pooling);
      const Tensor loss = tr::sum(y * tr::stop_gradient(tr::sign(y - 1)));
      Tensors results = tape.gradient(loss, {image, filter});
      results.insert(results.end(), {y, linear});
      return results;
    };
    const Traced traced(x, work);
    for (const auto& node : tr::state_of(*traced.function).definition().node_def) {
      if (node.op.starts_with("_Mkl")) kernels.insert(node.op);
    }
    const Tensors actual = tr::call(*traced.function, tr::joined({x}, traced.captures));
    for (std::size_t i = 0; const Tensor& expected : work(x))
      EXPECT_TRUE(support::same(actual.at(i++), expected));
  }
  EXPECT_EQ(kernels.size(), tr::can_use_onednn() ? 6 : 0);
}

TEST(InlineCall, TakesOnlySmallFunctionsThatReachTheirVariables) {
  const tr::Variable weights(tr::ones({300, 300}));
  const auto suits = [](const Tensor& x, const std::function<Tensor(const Tensor&)>& work) {
    const Traced traced(x, [&](const Tensor& argument) { return Tensors{work(argument)}; });
    return tr::InlineCall::suits(*traced.function, {{x.dtype(), x.shape()}}, traced.captures);
  };
  const auto product = [&](const Tensor& x) { return tr::matmul(x, weights); };
  const auto assignment = [&](const Tensor& x) {
    weights.assign(x);
    return x;
  };
  const Tensor small = tr::ones({4, 300});
  const Tensor large = tr::ones({300, 300});
  EXPECT_TRUE(suits(small, product));
  EXPECT_TRUE(suits(small, tr::jit(product)));
  EXPECT_FALSE(suits(large, product));
  EXPECT_FALSE(suits(large, tr::jit(product)));
  EXPECT_FALSE(suits(large, assignment));
  EXPECT_FALSE(suits(large, tr::jit(assignment)));
}

}  // namespace
