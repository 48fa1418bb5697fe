// Gives a SavedModel from Python a new task, telling footwear from other clothes, and exports it.
//
// usage: fine_tune MODEL FOLDER
// MODEL takes Fashion-MNIST's images, like examples/demo/model. The data is from Debian's
// package dataset-fashion-mnist.

#include <tenrill/tenrill.h>

#include <iostream>

namespace tr = tenrill;
namespace nn = tenrill::nn;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: fine_tune MODEL FOLDER\n";
    return 2;
  }
  const std::string data = "/usr/share/datasets/fashion-mnist/t10k-";
  const tr::Tensor images = tr::data::load_idx(data + "images-idx3-ubyte.gz")(":2000");
  const tr::Tensor classes = tr::data::load_idx(data + "labels-idx1-ubyte.gz")(":2000");
  const tr::Tensor x = tr::astype(images, tr::DType::float32) / 255;
  const tr::Tensor y = tr::astype((classes == 5) | (classes == 7) | (classes == 9), x.dtype());

  tr::random::set_seed(1);
  const nn::Model base = nn::load_saved_model(argv[1]);
  const nn::Sequential model(nn::Input({28, 28}, {.name = "image"}), base,
                             nn::Dense(1, {.activation = "sigmoid", .name = "footwear"}));

  // First the new head alone, and then everything, gently.
  for (const auto& [trains_base, rate] : {std::pair(false, 0.05), std::pair(true, 1e-4)}) {
    base.set_trainable(trains_base);
    model.compile(nn::Adam(rate), "binary_crossentropy", {.metrics = {"accuracy"}});
    model.fit(x, y, {.epochs = 2, .validation_split = 0.2});
  }
  model.export_saved_model(argv[2]);
} catch (const std::exception& error) {
  std::cerr << "fine_tune: " << error.what() << '\n';
  return 1;
}
