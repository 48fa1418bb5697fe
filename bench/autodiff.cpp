// Tapes and jit against Python's, and how their time and memory grow.

#include <fmt/format.h>
#include <tenrill/tenrill.h>

#include "benchmarks.h"
#include "measure.h"
#include "python.h"

namespace tr = tenrill;

namespace bench {
namespace {

// As in peer.py.
struct Mlp {
  Mlp() {
    for (const tr::Shape& shape : {tr::Shape{64, 32}, {32}, {32, 10}, {10}})
      weights.emplace_back(tr::full(shape, 0.01F));
  }

  [[nodiscard]] std::vector<tr::Tensor> gradients() const {
    tr::GradientTape tape;
    const tr::Tensor hidden = tr::relu(tr::matmul(images, weights[0]) + weights[1]);
    const tr::Tensor logits = tr::matmul(hidden, weights[2]) + weights[3];
    return tape.gradient(tr::mean(tr::square(logits - 1.0)), weights);
  }

  void train() const {
    const std::vector<tr::Tensor> found = gradients();
    for (std::size_t i = 0; i < found.size(); ++i) weights[i].assign_sub(found[i] * 0.001);
  }

  tr::Tensor images = tr::full({32, 64}, 0.5F);
  std::vector<tr::Variable> weights;
};

void chain(int length) {
  const auto sum = [length](const tr::Tensor& x) {
    tr::Tensor y = x;
    for (int i = 0; i < length; ++i) y = y + x;
    return y;
  };
  require(tr::grad(sum)(tr::tensor(1.0)).item<double>() == length + 1, "the chain's slope");
}

// The megabytes that a tape holds after 4 blocks of 8 ops on 40 MB each.
template <class Block>
double held_by_tape(const Block& block) {
  tr::Tensor x = tr::ones({10'000'000});
  const double before = resident_megabytes();
  tr::GradientTape tape;
  tape.watch(x);
  for (int i = 0; i < 4; ++i) x = block(x);
  return resident_megabytes() - before;
}

}  // namespace

void gradients() {
  const Mlp mlp;
  const auto small = tr::jit([](const tr::Tensor& x) { return x * x + 1.0; });
  const tr::Tensor one = tr::tensor(1.F);
  heading("Against Python", "Python", "tenrill");
  compare_with_python(
      "an MLP, forward and backward", [&] { static_cast<void>(mlp.gradients()); }, "tape");
  compare_with_python("a call of a small function", [&] { small(one); }, "call");

  heading("Differentiating a chain", "one", "ten smaller");
  Comparison comparison;
  comparison.add_rounds([] { chain(100'000); },
                        [] {
                          for (int i = 0; i < 10; ++i) chain(10'000);
                        },
                        9);
  comparison.report("100,000 ops");
}

void gradient_memory() {
  const Mlp mlp;
  report_growth("eager training steps", [&] { mlp.train(); }, 100, 100'000);
  report_growth("jitted training steps", tr::jit([&] { mlp.train(); }), 100, 100'000);
  const auto make_state = [] { tr::Variable(tr::zeros({1000})).assign_add(1); };
  report_growth("variables made and dropped", make_state, 100, 10'000);
  const auto scaled = tr::jit([](const tr::Tensor& x, int by) { return x * by; });
  int by = 0;
  report_growth("traces of one function", [&] { scaled(mlp.images, ++by); }, 100, 2'000);

  const auto block = [](tr::Tensor x) {
    for (int i = 0; i < 8; ++i) x = tr::tanh(x);
    return x;
  };
  fmt::print("A tape over 32 ops on 40 MB holds {:.0f} MB, and {:.0f} MB with recompute\n",
             held_by_tape(block), held_by_tape(tr::recompute(block)));
}

}  // namespace bench
