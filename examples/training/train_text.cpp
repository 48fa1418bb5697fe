// Trains a small transformer to tell which of some text files a line is from, and exports it.
//
// usage: train_text FOLDER FILE FILE...
// Only lines of more than 40 bytes count. Try the licences in /usr/share/common-licenses.

#include <tenrill/tenrill.h>

#include <iostream>

namespace tr = tenrill;
namespace nn = tenrill::nn;

namespace {

constexpr std::int64_t words_per_line = 14;
constexpr std::int64_t width = 32;

// Adds a learnt vector for each place in the line, and lets the words attend to each other.
class Encoder : public nn::Layer {
 public:
  Encoder() { keep_masks(); }

 protected:
  [[nodiscard]] tr::Tensor call(const tr::Tensor& words,
                                const nn::CallOptions& options) const override {
    const tr::Tensor x = nn::with_mask(words + places_, options.mask);
    const tr::Tensor mixed = first_norm_(x + attention_({x, x}));
    return second_norm_(mixed + feed_forward_(mixed));
  }

 private:
  tr::Variable places_ = add_weight("places", {words_per_line, width}, {.initializer = "zeros"});
  nn::Layer attention_ = add("attention", nn::MultiHeadAttention(2, width / 2));
  nn::Layer first_norm_ = add("first_norm", nn::LayerNormalization());
  nn::Layer feed_forward_ = add(
      "feed_forward", nn::Sequential(nn::Dense(width, {.activation = "gelu"}), nn::Dense(width)));
  nn::Layer second_norm_ = add("second_norm", nn::LayerNormalization());
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::cerr << "usage: train_text FOLDER FILE FILE...\n";
    return 2;
  }
  tr::random::set_seed(1);
  std::vector<std::string> lines;
  std::vector<int> files;
  double largest_file = 0;
  for (int file = 0; file < argc - 2; ++file) {
    const std::size_t before = lines.size();
    for (const tr::data::Item& item : tr::data::from_text_lines(argv[file + 2])) {
      if (auto line = item[0].item<std::string>(); line.size() > 40)
        lines.push_back(std::move(line));
    }
    if (lines.size() < before + 5) {
      std::cerr << argv[file + 2] << " has fewer than 5 lines of more than 40 bytes\n";
      return 2;
    }
    files.resize(lines.size(), file);
    largest_file = std::max(largest_file, static_cast<double>(lines.size() - before));
  }
  const tr::data::Dataset all =
      tr::data::from_tensor_slices(
          {tr::Tensor::copy(lines, {lines.size()}), tr::Tensor::copy(files, {files.size()})})
          .shuffle(std::ssize(lines), {.seed = 1, .reshuffle = false});
  const std::int64_t held_out = std::ssize(lines) / 5;
  const tr::data::Dataset train = all.skip(held_out).shuffle(std::ssize(lines)).batch(32);

  const nn::TextVectorization words({.max_tokens = 2000, .output_sequence_length = words_per_line});
  words.adapt(train.map([](const tr::Tensor& text, const tr::Tensor& /*file*/) { return text; }));
  const nn::Sequential model(
      words, nn::Embedding(words.vocabulary_size(), width, {.mask_zero = true}), nn::Dropout(0.3),
      Encoder(), nn::GlobalAveragePooling1D(), nn::Dense(argc - 2, {.activation = "softmax"}));
  model.compile(nn::Adam(0.003), "sparse_categorical_crossentropy", {.metrics = {"accuracy"}});
  const nn::History history =
      model.fit(train, {.epochs = 6, .validation_data = all.take(held_out).batch(64)});
  model.export_saved_model(argv[1], {.inputs = {{"text", tr::DType::string, {-1}}}});

  const double accuracy = history.at("val_accuracy").back();
  const double guessing = largest_file / static_cast<double>(lines.size());
  std::cout << "Accuracy on new lines: " << accuracy
            << ". Always naming the largest file: " << guessing << '\n';
  return accuracy > guessing + 0.1 ? 0 : 1;
} catch (const tr::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
