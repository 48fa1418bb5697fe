// The layout of an .h5 file: a group for each of the model's layers, which lists its weights.

#include <algorithm>

#include "keras/weights/layout.h"

namespace tenrill::keras {
namespace {

std::string root_of_weights(const io::Hdf5File& file) {
  return file.has("model_weights") ? "model_weights" : "";
}

// Those that training changes come first, so the order depends on what was frozen.
std::vector<Variable> in_listed_order(const nn::Layer& layer, bool is_keras_2) {
  std::vector<Variable> weights = layer.weights();
  if (layer.trainable() || is_keras_2) std::ranges::stable_partition(weights, &Variable::trainable);
  return weights;
}

// Vectors of one size are told apart only by their names.
void require_same_role(const std::string& path, const Variable& weight) {
  const auto role_of = [](std::string name) {
    name = name.substr(name.rfind('/') + 1);
    name = name.substr(0, name.find(':'));
    constexpr std::array roles{"bias", "gamma", "beta", "moving_mean", "moving_variance"};
    return std::ranges::count(roles, name) > 0 ? name : "";
  };
  const std::string stored = role_of(path);
  const std::string own = role_of(weight.name());
  if (stored.empty() || own.empty() || stored == own) return;
  fail("\"{}\" is in the place of \"{}\". Freeze the layers that were frozen when it was saved.",
       path, weight.name());
}

}  // namespace

std::vector<std::string> listed_in(const io::Hdf5File& file, const std::string& group,
                                   const std::string& list) {
  std::vector<std::string> names = file.texts(group, list).value_or(std::vector<std::string>());
  // A long list is in parts.
  for (int part = 0; const auto more = file.texts(group, list + std::to_string(part)); ++part)
    names.insert(names.end(), more->begin(), more->end());
  for (std::string& name : names) name.insert(0, group + "/");
  return names;
}

bool has_older_layout(const io::Hdf5File& file) {
  const std::string root = root_of_weights(file);
  return file.texts(root, "layer_names") || file.texts(root, "layer_names0");
}

Assignments read_older_weights(const nn::Layer& model, const io::Hdf5File& file) {
  const std::string root = root_of_weights(file);
  const auto version = file.texts(root, "keras_version");
  const bool is_keras_2 = !version || version->empty() || !version->front().starts_with('3');
  std::vector<std::vector<std::string>> stored;
  for (const std::string& group : listed_in(file, root, "layer_names")) {
    if (auto paths = listed_in(file, group, "weight_names"); !paths.empty())
      stored.push_back(std::move(paths));
  }
  std::vector<nn::Layer> layers = model.layers();
  std::erase_if(layers, [](const nn::Layer& layer) { return layer.weights().empty(); });
  if (layers.size() != stored.size())
    fail("the model has {} layers with weights, but the file has {}", layers.size(), stored.size());

  Assignments values;
  const auto read = [&](const nn::Layer& layer, const std::vector<Variable>& weights,
                        const std::vector<std::string>& paths) {
    with_context([&] { return nn::title_of(layer); },
                 [&] {
                   if (weights.size() != paths.size())
                     fail("it has {} weights, but the file has {}", weights.size(), paths.size());
                   for (std::size_t i = 0; i < paths.size(); ++i) {
                     require_same_role(paths[i], weights[i]);
                     values.emplace_back(
                         weights[i], file.read(paths[i], weights[i].dtype(), weights[i].shape()));
                   }
                 });
  };
  for (std::size_t i = 0; i < layers.size(); ++i)
    read(layers[i], in_listed_order(layers[i], is_keras_2), stored[i]);
  const std::string top = root + "/top_level_model_weights";
  read(model, own_weights(model),
       file.has(top) ? listed_in(file, top, "weight_names") : std::vector<std::string>());
  return values;
}

}  // namespace tenrill::keras
