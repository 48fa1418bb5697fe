// Each layer of the reference cases, with wrong inputs and wrong arguments.

#include <tenrill/tenrill.h>

#include <set>

#include "nn/described.h"
#include "support/trials.h"

namespace {

using described::Json;

void train_once(const tr::nn::Layer& layer, const std::vector<tr::Tensor>& inputs) {
  tr::GradientTape tape;
  std::vector<tr::GradientSource> sources;
  for (const tr::Tensor& x : inputs) {
    if (x.dtype() == tr::DType::float32) tape.watch(sources.emplace_back(x));
  }
  const std::vector<tr::Tensor> outputs = layer.apply(inputs, {.training = true});
  for (const tr::Variable& weight : layer.trainable_weights()) sources.emplace_back(weight);
  static_cast<void>(tape.gradient(outputs, sources));
}

void add_wrong_inputs(const Json& test, std::vector<support::Trial>& trials) {
  const std::size_t count = test["inputs"].size();
  for (std::size_t which = count == 1 ? 1 : 0; which <= count; ++which) {
    for (const support::WrongInput& wrong : support::wrong_inputs()) {
      for (const bool is_built : {false, true}) {
        trials.push_back({test["layer"].dump() + (is_built ? ", built," : "") + " with input " +
                              std::to_string(which) + " " + wrong.title,
                          [&test, &wrong, which, count, is_built] {
                            const tr::nn::Layer layer = described::layer(test["layer"]);
                            std::vector<tr::Tensor> inputs = described::tensors(test["inputs"]);
                            if (is_built) static_cast<void>(layer.apply(inputs));
                            for (std::size_t i = 0; i < count; ++i) {
                              if (i == which || which == count) inputs[i] = wrong.of(inputs[i]);
                            }
                            train_once(layer, inputs);
                          }});
      }
    }
  }
}

void add_wrong_arguments(const Json& test, std::set<std::string>& seen,
                         std::vector<support::Trial>& trials) {
  const Json arguments = test["layer"].flatten();
  for (const auto& [place, usual] : arguments.items()) {
    if (!usual.is_number() || !seen.insert(test["layer"]["kind"].dump() + place).second) continue;
    const Json values =
        usual.is_number_integer() ? Json(support::wrong_integers()) : Json{0.0, -1.0, 1.0, 1e30};
    for (const Json& value : values) {
      Json layer = test["layer"];
      layer[Json::json_pointer(place)] = value;
      trials.push_back({layer.dump(), [&test, layer] {
                          train_once(described::layer(layer), described::tensors(test["inputs"]));
                        }});
    }
  }
}

TEST(Misuse, OfLayersNeverCrashes) {
  std::vector<support::Trial> trials;
  std::set<std::string> seen;
  for (const Json& test : described::suite("layers")) {
    if (seen.insert(test["layer"]["kind"]).second) add_wrong_inputs(test, trials);
    add_wrong_arguments(test, seen, trials);
  }
  support::expect_no_crash(trials);
}

TEST(Misuse, OfTextVectorizationNeverCrashes) {
  std::vector<support::Trial> trials;
  for (const char* mode : {"int", "multi_hot", "count"}) {
    for (const support::WrongInput& wrong : support::wrong_inputs()) {
      trials.push_back({mode + (" with " + wrong.title), [mode, &wrong] {
                          const tr::nn::TextVectorization layer(
                              {.ngrams = {1, 2}, .output_mode = mode, .vocabulary = {"a", "b"}});
                          static_cast<void>(layer(wrong.of(tr::tensor({{"a b"}, {"b"}}))));
                        }});
    }
  }
  support::expect_no_crash(trials);
}

}  // namespace
