// Trains a classifier of clothes on Fashion-MNIST, and exports it as a SavedModel.

#include <tenrill/tenrill.h>

#include <exception>
#include <iostream>
#include <string>

namespace tr = tenrill;
namespace nn = tenrill::nn;

namespace {

tr::Tensor read(const std::string& name) {
  return tr::data::load_idx("/usr/share/datasets/fashion-mnist/" + name + "-ubyte.gz");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: train FOLDER\n";
    return 2;
  }
  tr::random::set_seed(1);
  const nn::Input image({28, 28}, {.name = "image"});
  const nn::Symbol hidden = nn::Dense(128, {.activation = "relu"})(nn::Flatten()(image));
  const nn::Model model(image,
                        nn::Dense(10, {.activation = "softmax", .name = "probabilities"})(hidden));

  model.compile(nn::Adam(), "sparse_categorical_crossentropy", {.metrics = {"accuracy"}});
  model.fit(tr::astype(read("train-images-idx3"), tr::DType::float32) / 255,
            read("train-labels-idx1"), {.epochs = 5, .batch_size = 64, .validation_split = 0.1});

  model.export_saved_model(argv[1]);
  std::cout << "Exported to " << argv[1] << "\n\n";
} catch (const std::exception& error) {
  std::cerr << "train: " << error.what() << '\n';
  return 1;
}
