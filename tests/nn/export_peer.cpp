// tenrill's side of export_test.py: exports models and functions into a folder, with any weights.

#include <tenrill/ops/raw.h>
#include <tenrill/tenrill.h>

#include <iostream>

namespace {

namespace fs = std::filesystem;
namespace tr = tenrill;
namespace nn = tr::nn;
using tr::DType;

void export_with_weights(const nn::Model& model, const fs::path& folder) {
  for (const tr::Variable& weight : model.weights()) {
    const bool is_variance = weight.name().ends_with("variance");
    weight.assign(tr::random::uniform(weight.shape()) + (is_variance ? 0.5 : -0.5));
  }
  model.export_saved_model(folder);
}

void export_models(const fs::path& folder) {
  export_with_weights(nn::Sequential(nn::Input({8, 8, 2}, {.name = "image"}), nn::Conv2D(3, 3),
                                     nn::BatchNormalization(), nn::ReLU(), nn::DepthwiseConv2D(2),
                                     nn::MaxPooling2D(), nn::Flatten(), nn::Dropout(0.5),
                                     nn::Dense(4, {.activation = "softmax", .name = "scores"})),
                      folder / "cnn");
  export_with_weights(
      nn::Sequential(nn::Input({-1}, {.dtype = DType::int32, .name = "words"}),
                     nn::Embedding(9, 4, {.mask_zero = true}),
                     nn::Bidirectional(nn::LSTM(3, {.return_sequences = true})), nn::GRU(2)),
      folder / "recurrent");

  const nn::Input steps({5, 4}, {.name = "steps"});
  const nn::Input extra({2}, {.name = "extra-input"});
  const nn::Symbol attended = nn::MultiHeadAttention(2, 3)({steps, steps});
  const nn::Symbol pooled = nn::GlobalAveragePooling1D()(nn::LayerNormalization()(attended));
  const nn::Symbol both = nn::Concatenate()({pooled, extra});
  export_with_weights(nn::Model({steps, extra}, {nn::Dense(1, {.name = "z"})(both),
                                                 nn::Dense(2, {.name = "a"})(both)}),
                      folder / "attention");

  nn::Sequential(nn::Input({}, {.dtype = DType::string, .name = "text"}),
                 nn::TextVectorization({.vocabulary = {"straße", "cat"}, .name = "indices"}))
      .export_saved_model(folder / "text");
}

void export_functions(const fs::path& folder) {
  const tr::Variable total(tr::tensor(5.f), {.trainable = false, .name = "total"});
  const tr::Variable w(tr::tensor(3.f), {.name = "w"});
  const tr::LookupTable prices(tr::tensor({"tea"}), tr::tensor({2.5f}), -1);
  const tr::Tensor offsets = tr::tensor({1.f, 2.f});
  const tr::Tensor file = tr::asset(folder / "greeting.txt");
  const auto add = tr::jit([&](const tr::Tensor& x) {
    total.assign_add(x);
    return total + offsets;
  });
  const auto power = tr::jit([&](const tr::Tensor& n) {
    using State = std::pair<tr::Tensor, tr::Tensor>;
    return tr::while_loop(
               [&](const tr::Tensor&, const tr::Tensor& i) { return i < n; },
               [&](const tr::Tensor& y, const tr::Tensor& i) { return State(y * w, i + 1); },
               State(tr::tensor(1.f), tr::tensor(0)))
        .first;
  });
  const auto reversed = tr::custom_gradient(
      [](const tr::Tensor& x) { return x + 0; },
      [](const tr::Tensor&, const tr::Tensor&, const tr::Tensor& grad) { return -grad; });
  tr::export_saved_model(
      folder / "functions",
      {{"add", tr::exported(add, {{"x", DType::float32, {}}})},
       {"reset", tr::exported([&] { total.assign(0); })},
       {"power", tr::exported(power, {{"n", DType::int32, {}}})},
       {"price", tr::exported([&](const tr::Tensor& item) { return prices.lookup(item); },
                              {{"item", DType::string, {-1}}})},
       {"greet", tr::exported([&] { return tr::raw::ReadFile(file); })}});
  tr::export_saved_model(folder / "custom", tr::exported(reversed, {{"x"}}));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  tr::random::set_seed(1);
  export_models(argv[1]);
  export_functions(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
