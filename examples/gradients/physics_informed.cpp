// Teaches a network to solve u'' + u = 0 with u(0) = 0 and u'(0) = 1, from the equation alone. The
// loss holds a second derivative, so its gradient is a third.

#include <tenrill/tenrill.h>

#include <iostream>

#include "adam.h"

namespace tr = tenrill;

int main() try {
  const tr::random::Generator generator(1);
  std::vector<tr::Variable> w;
  for (const tr::Shape& shape : {tr::Shape{1, 16}, {16}, {16, 1}, {1}}) {
    w.emplace_back(tr::random::normal(shape, {.stddev = 0.5, .seed = generator}));
  }
  const auto u = [&](const tr::Tensor& t) {
    return tr::matmul(tr::tanh(tr::matmul(t, w[0]) + w[1]), w[2]) + w[3];
  };

  // Each row depends on its own time alone, so the gradient of the sum has each row's derivative.
  const auto derivative = [](auto f) {
    return tr::grad([f](const tr::Tensor& t) { return tr::sum(f(t)); });
  };
  const auto velocity = derivative(u);
  const auto acceleration = derivative(velocity);

  const Adam adam(w, 0.02);
  const auto train = tr::jit([&] {
    const tr::Tensor t = tr::random::uniform({64, 1}, {.maxval = 3, .seed = generator});
    const tr::Tensor start = tr::zeros({1, 1});
    tr::GradientTape tape;
    const tr::Tensor loss = tr::mean(tr::square(acceleration(t) + u(t))) +
                            tr::sum(tr::square(u(start)) + tr::square(velocity(start) - 1));
    adam.step(tape.gradient(loss, w));
  });
  for (int step = 0; step < 2000; ++step) train();

  const tr::Tensor t = tr::linspace(0.F, 3.F, 50).reshape({-1, 1});
  const auto error = tr::max(tr::abs(u(t) - tr::sin(t))).item<float>();
  std::cout << "largest distance from sin(t): " << error << '\n';
  return error < 0.05F ? 0 : 1;
} catch (const tr::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
