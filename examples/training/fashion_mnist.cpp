// Trains a classifier on Fashion-MNIST, as Debian's package dataset-fashion-mnist installs it.
//
// usage: fashion_mnist (mlp | cnn) [short]

#include <tenrill/tenrill.h>

#include <iostream>

namespace tr = tenrill;
namespace nn = tenrill::nn;

namespace {

tr::Tensor read(const std::string& name) {
  return tr::data::load_idx("/usr/share/datasets/fashion-mnist/" + name + "-ubyte.gz");
}

nn::Model mlp() {
  return nn::Sequential(nn::Input({28, 28}), nn::Rescaling(1. / 255), nn::Flatten(),
                        nn::Dense(128, {.activation = "relu"}), nn::Dense(10));
}

nn::Model cnn() {
  return nn::Sequential(nn::Input({28, 28, 1}), nn::Rescaling(1. / 255),
                        nn::Conv2D(32, 3, {.activation = "relu"}), nn::MaxPooling2D(),
                        nn::Conv2D(64, 3, {.activation = "relu"}), nn::MaxPooling2D(),
                        nn::Flatten(), nn::Dropout(0.25), nn::Dense(10));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool is_short = argc == 3 && arguments[1] == "short";
  if ((argc != 2 && !is_short) || (arguments[0] != "mlp" && arguments[0] != "cnn")) {
    std::cerr << "usage: fashion_mnist (mlp | cnn) [short]\n";
    return 2;
  }
  const bool is_mlp = arguments[0] == "mlp";
  tr::random::set_seed(1);
  const nn::Model model = is_mlp ? mlp() : cnn();
  model.summary();

  const std::int64_t epochs = is_short ? 1 : 8;
  const std::int64_t steps = is_short ? 200 : 938;
  model.compile(nn::Adam(nn::schedules::CosineDecay(0.003, epochs * steps)),
                nn::SparseCategoricalCrossentropy({.from_logits = true}),
                {.metrics = {"accuracy"}});
  model.fit(read("train-images-idx3"), read("train-labels-idx1"),
            {.epochs = epochs, .batch_size = 64, .steps_per_epoch = steps});

  const double accuracy =
      model.evaluate(read("t10k-images-idx3"), read("t10k-labels-idx1")).at("accuracy");
  std::cout << "Test accuracy: " << accuracy << '\n';
  const double goal = is_mlp ? 0.87 : 0.90;
  return accuracy >= (is_short ? 0.75 : goal) ? 0 : 1;
} catch (const tr::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
