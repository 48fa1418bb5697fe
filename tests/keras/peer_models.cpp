#include "peer.h"

namespace {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): as a script would

class Block : public Layer {
 public:
  Block(std::int64_t units, const ActivationFunction& activation)
      : mix_(add("mix", Sequential(Dense(units, {.activation = activation})))),
        first_(add("stages.dense", Dense(units))),
        second_(add("stages.dense_1", Dense(units))),
        gain_(add_weight("gain", {units})) {}

 private:
  [[nodiscard]] tr::Tensor call(const tr::Tensor& x,
                                const CallOptions& /*options*/) const override {
    return second_(first_(mix_(x))) * gain_;
  }

  Layer mix_;
  Dense first_;
  Dense second_;
  tr::Variable gain_;
};

Model masked_transformer() {
  const Input words({-1}, {.dtype = tr::DType::int32});
  Symbol x = Embedding(9, 4, {.mask_zero = true})(words);
  for (int block = 0; block < 2; ++block)
    x = LayerNormalization()(Add()({x, MultiHeadAttention(2, 3)({x, x})}));
  return {words, Dense(2)(GlobalAveragePooling1D()(x))};
}

// Layers of one class and size, on branches whose depths the steps of a mask would change.
Model masked_branches() {
  const Input x({5, 3});
  const Symbol masked = LSTM(3)(Masking()(Dense(3)(x)));
  const Symbol plain = GlobalMaxPooling1D()(Activation("tanh")(Dense(3)(x)));
  return {x, Subtract()({plain, masked})};
}

Model inner_part() {
  const Input x({3});
  const Symbol middle = Dense(3)(x);
  const Dense shared(3, {.activation = "tanh", .kernel_regularizer = "l2"});
  Model model(middle, {(2 - shared(shared(middle))) * middle / 4, middle + 1});
  model.compile(Adam(schedules::CosineDecay(0.1, 10)), {Huber({.delta = 0.5}), "mae"},
                {.loss_weights = {1, 3}, .metrics = {"mse"}});
  return model;
}

Model hand_written(bool has_config) {
  const Layer block = Block(3, "relu");
  if (has_config)
    tr::keras::set_config(block, "tests>Block", R"({"units": 3, "activation": "relu"})");
  return Sequential(block, Dense(1));
}

Model unsaveable() {
  const Dense shared(3, {.activation = [](const tr::Tensor& x) { return x * x; }});
  return Sequential(Sequential(shared), shared, Lambda([](const tr::Tensor& x) { return -x; }));
}

}  // namespace

void register_peer_layers() {
  tr::keras::register_layer("tests>Block", [](const tr::keras::Config& config) -> Layer {
    return Block(config.get<std::int64_t>("units"), config.get<ActivationFunction>("activation"));
  });
}

Model native_model(const std::string& name) {
  if (name == "masked_transformer") return masked_transformer();
  if (name == "masked_branches") return masked_branches();
  if (name == "inner_part") return inner_part();
  return name == "unsaveable" ? unsaveable() : hand_written(name == "hand_written");
}
