// The layout of Keras 3, and of Keras 2's archives: a group for each object, by its attribute's
// name or, among a model's layers, by its class.

#include "keras/weights/layout.h"

#include <tenrill/base/limits.h>

#include <algorithm>
#include <set>

#include "keras/config/custom.h"
#include "keras/graph/models.h"
#include "nn/stored.h"

namespace tenrill::keras {
namespace {

// A layer, and the group of its own weights.
struct Place {
  nn::Layer layer;
  std::string group;
  bool is_repeat = false;  // of one that an earlier place has
};

class Places {
 public:
  // `settle` may respell the path of a layer.
  Places(const nn::Layer& model, const LayerOrders& orders,
         std::function<std::string(std::string)> settle = std::identity())
      : orders_(orders), settle_(std::move(settle)) {
    visit(model, "");
  }

  std::vector<Place> all;

 private:
  void visit(const nn::Layer& layer, const std::string& path) {
    const nn::LayerState& state = nn::LayerAccess::state(layer);
    const bool has_cell =
        state.blueprint.extras == nn::Extras::initial_state && state.parts.empty();
    all.push_back(
        {layer, path + (has_cell ? "/cell/vars" : "/vars"), !seen_.insert(&state).second});
    if (all.back().is_repeat) return;
    if (!is_model(layer)) {
      for (const nn::Part& part : state.parts) {
        std::string key = part.key;
        std::ranges::replace(key, '.', '/');
        visit(part.layer, settle_(fmt::format("{}/{}", path, key)));
      }
      return;
    }
    LayerPaths paths(path);
    const auto order = orders_.find(&state);
    for (const nn::Layer& part : order != orders_.end() ? order->second : layer.layers()) {
      const Verbatim* verbatim = verbatim_of(part);
      visit(part,
            settle_(paths.next(verbatim != nullptr ? class_of(verbatim->entry) : part.kind())));
    }
  }

  const LayerOrders& orders_;
  std::function<std::string(std::string)> settle_;
  std::set<const nn::LayerState*> seen_;
};

// Earlier versions had other names for some attributes.
std::string spelt_as_in(const io::Hdf5File& file, const std::string& path) {
  if (file.has(path)) return path;
  std::string other = path;
  if (file.has(other.insert(path.rfind('/') + 1, "_"))) return other;
  const std::size_t at = path.rfind("/layers/");
  other = path;
  if (at != path.npos && file.has(other.replace(at + 1, 6, "_layer_checkpoint_dependencies")))
    return other;
  return path;
}

// So that a layer which has fewer parts than it had in Python does not go unnoticed.
void require_all_taken(const io::Hdf5File& file, const std::string& root,
                       const std::set<std::string>& taken) {
  std::vector<std::string> groups{root};
  for (std::size_t next = 0; next < groups.size(); ++next) {
    const std::string group = groups[next];
    if (group.ends_with("/vars") && !taken.contains(group) && file.count(group) > 0)
      fail("the file has weights at \"{}\", and no layer of the model is there", group);
    for (std::size_t i = 0; !group.ends_with("/vars") && i < file.count(group); ++i) {
      const std::string name = file.name_in(group, i);
      const auto is_about = [&](const char* word) { return name.find(word) != name.npos; };
      if (std::ranges::any_of(std::array{"optimizer", "metric", "tracker", "_lookup_layer"},
                              is_about))
        continue;
      if (std::string path = fmt::format("{}/{}", group, name); file.is_group(path))
        groups.push_back(std::move(path));
    }
    if (groups.size() > limits::max_keras_groups || groups.back().size() > 4096)
      fail(ErrorCode::data_loss, "its groups have no end");
  }
}

}  // namespace

std::vector<Variable> own_weights(const nn::Layer& layer) {
  std::vector<Variable> own;
  for (const auto role : {nn::Weight::Role::trained, nn::Weight::Role::untrained}) {
    for (const nn::Weight& weight : nn::LayerAccess::state(layer).weights) {
      if (weight.role == role) own.push_back(weight.variable);
    }
  }
  return own;
}

Assignments read_weights(const nn::Layer& model, const io::Hdf5File& file) {
  const LayerOrders as_they_are;
  const Places places(model, as_they_are,
                      [&](const std::string& path) { return spelt_as_in(file, path); });
  Assignments values;
  std::set<std::string> taken;
  for (const auto& [layer, group, is_repeat] : places.all) {
    if (is_repeat) continue;
    taken.insert(group);
    if (layer.kind() == "TextVectorization") continue;
    with_context([&, &each = layer] { return nn::title_of(each); },
                 [&, &each = layer, &at = group] {
                   const std::vector<Variable> own = own_weights(each);
                   if (file.count(at) != own.size())
                     fail("it has {} weights, but the file has {} at \"{}\"", own.size(),
                          file.count(at), at);
                   for (std::size_t i = 0; i < own.size(); ++i)
                     values.emplace_back(own[i], file.read(fmt::format("{}/{}", at, i),
                                                           own[i].dtype(), own[i].shape()));
                 });
  }
  require_all_taken(file, "", taken);
  return values;
}

void write_weights(const nn::Layer& model, const LayerOrders& orders, const io::Hdf5File& file) {
  for (const auto& [layer, group, is_repeat] : Places(model, orders).all) {
    if (is_repeat) continue;
    file.add_group(group);
    for (std::size_t i = 0; const Variable& weight : own_weights(layer))
      file.write(fmt::format("{}/{}", group, i++), weight);
    if (layer.kind() != "TextVectorization") continue;
    const Tensor weights = nn::variables_of(layer).at("idf_weights");
    if (weights.size() == 0) continue;
    file.write(group + "/idf_weights", weights);
    file.write(group.substr(0, group.rfind('/')) + "/_lookup_layer/vars/idf_weights", weights);
  }
}

std::vector<Variable> trained_in_order(const nn::Layer& model, const LayerOrders& orders) {
  std::vector<Variable> trained;
  for (const Place& place : Places(model, orders).all) {
    if (place.is_repeat || !model.trainable()) continue;
    std::ranges::copy_if(own_weights(place.layer), std::back_inserter(trained),
                         &Variable::trainable);
  }
  return trained;
}

}  // namespace tenrill::keras
