#pragma once

#include <tenrill/nn/model.h>

#include "keras/config/context.h"

// Sequential and functional models in a config.
namespace tenrill::keras {

bool is_model(const Json& entry);
bool is_model(const nn::Layer& layer);

/// It connects the layers only if the load has had no problem so far.
nn::Layer model_from(const Json& entry, Reading& reading, const std::string& path);

/// The reverse.
Json model_entry(const nn::Model& model, Writing& writing);

/// Names each of a model's layers as its file of weights does: by its class and its turn.
class LayerPaths {
 public:
  explicit LayerPaths(const std::string& model) : prefix_(model + "/layers/") {}

  std::string next(std::string_view kind) {
    const std::string name = nn::snake_case(kind.substr(kind.rfind('>') + 1));
    const int turn = counts_[name]++;
    return turn == 0 ? prefix_ + name : fmt::format("{}{}_{}", prefix_, name, turn);
  }

 private:
  std::string prefix_;
  std::map<std::string, int> counts_;
};

}  // namespace tenrill::keras
