// tenrill's side of the tests. Each line of input is a command and its arguments, parted by tabs.
// The answer is a line too: "ok", or the error. Arrays in .npz files are named "0", "1"...

#include "peer.h"

#include <iostream>
#include <sstream>

namespace {

namespace nn = tr::nn;
namespace keras = tr::keras;
using Tensors = std::vector<tr::Tensor>;
using Words = std::vector<std::string>;

Tensors read_list(const std::string& path) {
  const tr::TensorMap arrays = tr::load_npz(path);
  Tensors list(arrays.size());
  for (std::size_t i = 0; i < list.size(); ++i) list[i] = arrays.at(std::to_string(i));
  return list;
}

void write_list(const std::string& path, const Tensors& list) {
  tr::TensorMap arrays;
  for (const tr::Tensor& tensor : list) arrays.emplace(std::to_string(arrays.size()), tensor);
  tr::save_npz(path, arrays);
}

// Two steps. Gives the last one's logs.
tr::TensorMap train(const nn::Model& model, const std::string& x, const std::string& y) {
  model.train_on_batch(read_list(x), read_list(y));
  tr::TensorMap logs;
  for (const auto& [name, value] : model.train_on_batch(read_list(x), read_list(y)))
    logs.emplace(name, tr::tensor(value));
  return logs;
}

void gradients(const Words& words) {
  const nn::Model model = nn::load_saved_model(words.at(0));
  tr::GradientTape tape;
  tr::Tensor loss = tr::zeros({});
  for (const tr::Tensor& y : model.apply(read_list(words.at(1)))) loss += tr::mean(tr::sin(3 * y));
  const std::vector<tr::Variable> weights = model.trainable_weights();
  const Tensors slopes = tape.gradient(loss, weights, {.unconnected = tr::Unconnected::zero});
  tr::TensorMap named;
  for (std::size_t i = 0; i < weights.size(); ++i) named.emplace(weights[i].name(), slopes[i]);
  tr::save_npz(words.at(2), named);
}

// FOLDER OUTPUT FROZEN X Y EXPORT: freezes one weight, adds a head, and trains.
void fine_tune(const Words& words) {
  const nn::Model base = nn::load_saved_model(words.at(0), {.outputs = {words.at(1)}});
  base.weight(words.at(2)).set_trainable(false);
  const nn::Sequential model(
      base,
      nn::Dense(1, {.kernel_initializer = nn::initializers::constant(0.125), .name = "head"}));
  model.compile(nn::SGD(0.001), "mse");
  train(model, words.at(3), words.at(4));
  model.export_saved_model(words.at(5));
}

// CHECKPOINT OUT NAME...: restores vectors by those names.
void restore(const Words& words) {
  std::vector<tr::Variable> variables;
  for (const std::string& name : std::span(words).subspan(2))
    variables.emplace_back(tr::zeros({2}), tr::VariableOptions{.name = name});
  tr::restore_by_name(words.at(0), variables);
  write_list(words.at(1), {variables.begin(), variables.end()});
}

const std::map<std::string, void (*)(const Words&)> commands{
    {"predict",
     [](const Words& w) {
       write_list(w.at(2), keras::load(w[0], {.compile = false}).apply(read_list(w[1])));
     }},
    {"serve",
     [](const Words& w) { tr::save_npz(w.at(2), tr::Model::load(w[0])(tr::load_npz(w[1]))); }},
    {"resave", [](const Words& w) { keras::save(keras::load(w.at(0)), w.at(1)); }},
    {"train",
     [](const Words& w) {
       const nn::Model model = keras::load(w.at(0));
       tr::save_npz(w.at(4), train(model, w[1], w[2]));
       keras::save(model, w[3]);
     }},
    {"native",
     [](const Words& w) {
       const nn::Model model = native_model(w.at(0));
       write_list(w.at(2), model.apply(read_list(w[1])));
       keras::save(model, w.at(3));
     }},
    {"weights",
     [](const Words& w) {
       const nn::Model model = keras::load(w.at(0), {.compile = false});
       keras::load_weights(model, w.at(1));
       keras::save_weights(model, w.at(2));
     }},
    {"register", [](const Words& /*words*/) { register_peer_layers(); }},
    {"gradients", gradients},
    {"fine_tune", fine_tune},
    {"wrap",
     [](const Words& w) {
       const nn::Sequential model(nn::load_saved_model(w.at(0)), nn::Flatten());
       static_cast<void>(model.apply(read_list(w.at(1))));
       keras::save(model, w.at(2));
     }},
    {"restore", restore},
};

std::string answer(const std::string& line) try {
  std::istringstream stream(line);
  Words words;
  for (std::string word; std::getline(stream, word, '\t');) words.push_back(word);
  commands.at(words.at(0))({words.begin() + 1, words.end()});
  return "ok";
} catch (const tr::Error& error) {
  std::string message = error.what();
  std::ranges::replace(message, '\n', '\t');
  return message;
}

}  // namespace

// Any exception but a tr::Error is a failure, and ends it.
int main() {  // NOLINT(bugprone-exception-escape)
  tr::random::set_seed(1);
  for (std::string line; std::getline(std::cin, line);) std::cout << answer(line) << std::endl;
}
