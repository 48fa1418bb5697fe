#include "trainer.h"

#include <fmt/format.h>

#include "measure.h"

namespace tr = tenrill;
namespace nn = tenrill::nn;

namespace bench {
namespace {

nn::Model make_model(const Network& network) {
  nn::Sequential model(nn::Input({28, 28, 1}));
  if (network.name == "cnn") {
    for (const int filters : {32, 64}) {
      model.add(nn::Conv2D(filters, 3, {.activation = "relu"}));
      model.add(nn::MaxPooling2D());
    }
  }
  model.add(nn::Flatten());
  if (network.name == "mlp") model.add(nn::Dense(128, {.activation = "relu"}));
  model.add(nn::Dense(10));
  return model;
}

tr::Tensor read(std::string_view name) {
  return tr::data::load_idx(fmt::format("/usr/share/datasets/fashion-mnist/{}-ubyte.gz", name));
}

}  // namespace

Trainer::Trainer(const Network& network, const std::optional<tr::distribute::Strategy>& strategy)
    : images_(
          tr::cast(tr::reshape(read("train-images-idx3"), {-1, 28, 28, 1}), tr::DType::float32) /
          255),
      labels_(read("train-labels-idx1")),
      model_(make_model(network)),
      batch_size_(network.batch_size) {
  model_.compile(nn::Adam(), nn::SparseCategoricalCrossentropy({.from_logits = true}),
                 {.metrics = {"accuracy"}, .strategy = strategy});
}

double Trainer::fit(std::int64_t samples) const {
  const std::string first = fmt::format(":{}", samples);
  const double loss =
      model_.fit(images_(first), labels_(first), {.batch_size = batch_size_, .verbose = 0})
          .at("loss")
          .back();
  require(loss < 2, "a model that learns");
  return loss;
}

}  // namespace bench
