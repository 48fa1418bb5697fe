// Fits a line to noisy points by gradient descent, with a tape and eager ops.

#include <tenrill/tenrill.h>

#include <iostream>

namespace tr = tenrill;

int main() try {
  const tr::random::Generator noise(1);
  const tr::Tensor x = tr::random::uniform({200}, {.minval = -1, .seed = noise});
  const tr::Tensor y = 3 * x - 0.5 + tr::random::normal({200}, {.stddev = 0.05, .seed = noise});

  const tr::Variable slope(tr::tensor(0.F));
  const tr::Variable offset(tr::tensor(0.F));
  for (int step = 0; step < 100; ++step) {
    tr::GradientTape tape;
    const tr::Tensor loss = tr::mean(tr::square(slope * x + offset - y));
    const std::vector<tr::Tensor> gradients = tape.gradient(loss, {slope, offset});
    slope.assign_sub(0.3 * gradients[0]);
    offset.assign_sub(0.3 * gradients[1]);
  }

  std::cout << "slope " << slope.read() << " (3), offset " << offset.read() << " (-0.5)\n";
  return tr::maximum(tr::abs(slope - 3), tr::abs(offset + 0.5)).item<float>() < 0.03F ? 0 : 1;
} catch (const tr::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
