#pragma once

#include <map>
#include <string>
#include <vector>

#include "keras/config/json.h"
#include "nn/layer_state.h"

namespace tenrill::keras {

class Archive;

/// What stands in the way of a load or a save, so that one error can name it all.
class Problems {
 public:
  void add(const std::string& where, const std::string& what);
  /// Runs `work`, and notes an Error from it. False if there was one.
  bool attempt(const std::string& where, const std::function<void()>& work);
  [[nodiscard]] bool empty() const { return found_.empty(); }
  /// Throws if there are any.
  void report(std::string_view heading) const;

 private:
  // The same problem in many layers is told once.
  struct Places {
    std::string first;
    std::size_t count = 0;
  };
  std::vector<std::pair<std::string, Places>> found_;
  std::map<std::string, std::size_t> positions_;
};

/// One load.
struct Reading {
  const Archive& archive;
  bool is_keras_2 = false;
  bool has_masks = false;  ///< Whether any layer makes one.
  Problems problems = {};
  /// Each layer so far and any mark of sharing, by its class and name.
  std::multimap<std::string, std::pair<Json, nn::Layer>> made = {};
};

/// The layers of each model in the order that Keras will have them in.
using LayerOrders = std::map<const nn::LayerState*, std::vector<nn::Layer>>;

/// One save.
struct Writing {
  bool has_masks = false;
  Problems problems = {};
  LayerOrders orders = {};
  /// Each layer so far: its number, and the model or wrapper that it is in.
  std::map<const nn::LayerState*, std::pair<std::size_t, const nn::LayerState*>> written = {};
  const nn::LayerState* within = nullptr;
};

/// The layer of a serialized one, whose weights are at `path`. Notes what is wrong with it, and
/// then gives a layer that cannot be called.
nn::Layer layer_from(const Json& entry, Reading& reading, const std::string& path);

/// The reverse.
Json entry_of(const nn::Layer& layer, Writing& writing);

}  // namespace tenrill::keras
