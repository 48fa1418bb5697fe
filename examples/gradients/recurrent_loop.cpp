// Trains a recurrent cell, written by hand, to give back what it saw two steps earlier. One trace
// serves sequences of every length.

#include <tenrill/tenrill.h>

#include <iostream>

#include "adam.h"

namespace tr = tenrill;

int main() try {
  constexpr int batch = 32;
  constexpr int width = 12;
  const tr::random::Generator generator(1);
  std::vector<tr::Variable> w;
  for (const tr::Shape& shape : {tr::Shape{1, width}, {width, width}, {width, 1}}) {
    w.emplace_back(tr::random::normal(shape, {.stddev = 0.2, .seed = generator}));
  }
  const auto cell = [&](const tr::Tensor& state, const tr::Tensor& x) {
    const tr::Tensor next = tr::tanh(tr::matmul(x, w[0]) + tr::matmul(state, w[1]));
    return std::pair(next, tr::matmul(next, w[2]));
  };
  const auto loss = [&](const tr::Tensor& xs) {
    const tr::Tensor ys = tr::scan(cell, tr::zeros({batch, width}), xs).second;
    return tr::mean(tr::square(ys("2:") - xs(":-2")));
  };
  const auto sequences = [&](int length) {
    return tr::random::uniform({length, batch, 1}, {.minval = -1, .seed = generator});
  };

  const Adam adam(w, 0.02);
  const auto train = tr::jit(
      [&](const tr::Tensor& xs) {
        tr::GradientTape tape;
        adam.step(tape.gradient(loss(xs), w));
      },
      {.input_signature = {{tr::DType::float32, {tr::Shape::unknown, batch, 1}}}});
  for (int step = 0; step < 300; ++step) train(sequences(6 + step % 10));

  // Always answering 0 would give 1/3.
  const auto error = loss(sequences(100)).item<float>();
  std::cout << "mean squared error at length 100: " << error << ", after " << train.trace_count()
            << " trace\n";
  return error < 0.005F && train.trace_count() == 1 ? 0 : 1;
} catch (const tr::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
