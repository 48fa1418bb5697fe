// Layers beside Keras's: outputs, masks, penalties, gradients and states.
#include <tenrill/tenrill.h>

#include <set>

#include "nn/arguments.h"

namespace {

using described::agree;
using described::Json;
using Tensors = std::vector<tr::Tensor>;

Tensors outputs_of(const tr::nn::Layer& layer, const Json& test, Tensors inputs) {
  for (std::size_t i = 0; i < test["masks"].size(); ++i)
    inputs[i] = tr::nn::with_mask(inputs[i], described::tensor(test["masks"][i]));
  const Json& call = test["call"];
  return layer.apply(inputs,
                     {.training = call.value("training", false),
                      .mask = described::tensor(call.value("mask", Json())),
                      .initial_state = described::tensors(call.value("initial_state", Json())),
                      .attention_mask = described::tensor(call.value("attention_mask", Json())),
                      .use_causal_mask = call.value("use_causal_mask", false),
                      .return_attention_scores = call.value("return_attention_scores", false)});
}

// Outputs, then their masks, the penalty and the gradients.
Tensors results_of(const tr::nn::Layer& layer, const Json& test, const Tensors& inputs) {
  tr::GradientTape tape;
  std::vector<tr::GradientSource> sources;
  for (const tr::Tensor& x : inputs) {
    if (x.dtype() != tr::DType::float32) continue;
    tape.watch(x);
    sources.emplace_back(x);
  }
  Tensors results = outputs_of(layer, test, inputs);
  const std::size_t count = results.size();
  tr::Tensor penalty = tr::zeros({});
  for (const tr::Tensor& loss : layer.losses()) penalty = penalty + loss;
  tr::Tensor total = penalty;
  for (std::size_t i = 0; i < count; ++i) {
    total = total + tr::sum(results[i] * described::tensor(test["factors"].at(i)));
    results.push_back(tr::nn::mask_of(results[i]));
  }
  results.push_back(penalty);
  for (const tr::Variable& weight : layer.trainable_weights()) sources.emplace_back(weight);
  if (sources.empty()) return results;
  for (const tr::Tensor& gradient :
       tape.gradient(total, sources, {.unconnected = tr::Unconnected::zero}))
    results.push_back(gradient);
  return results;
}

// With the size of the batch unknown, as in a model.
std::vector<tr::TensorSpec> specs_for(const Json& test) {
  std::vector<tr::TensorSpec> specs;
  for (const tr::Tensor& x : described::tensors(test["inputs"])) {
    std::vector<std::int64_t> sizes(x.shape().begin(), x.shape().end());
    if (!test["layer"]["options"].contains("stateful")) sizes.front() = -1;
    specs.push_back({x.dtype(), sizes});
  }
  return specs;
}

tr::nn::Layer prepared_layer(const Json& test) {
  if (test.contains("adapt")) {
    const tr::nn::Normalization layer(
        described::options_from<tr::nn::NormalizationOptions>(test["layer"]["options"]));
    layer.adapt(described::tensor(test["adapt"]));
    return layer;
  }
  tr::nn::Layer layer = described::layer(test["layer"]);
  layer.build_for(specs_for(test));
  Tensors first = layer.get_weights();
  for (std::size_t i = 0; i < std::min(first.size(), test["first_weights"].size()); ++i) {
    if (test["first_weights"][i].is_null()) first[i] = {};
  }
  EXPECT_TRUE(agree(first, test["first_weights"]));
  if (!test["weights"].is_null()) layer.set_weights(described::tensors(test["weights"]));
  return layer;
}

void check_layer(const Json& test, bool is_traced) {
  const tr::nn::Layer layer = prepared_layer(test);
  const auto eager = [&](const Tensors& inputs) { return results_of(layer, test, inputs); };
  const auto traced = tr::jit(eager, {.input_signature = specs_for(test)});
  const Tensors inputs = described::tensors(test["inputs"]);
  Tensors results;
  for (int i = 0; i < test["calls"]; ++i) results = is_traced ? traced(inputs) : eager(inputs);
  const auto count = static_cast<std::ptrdiff_t>(test["outputs"].size());
  ASSERT_GT(std::ssize(results), 2 * count);
  const auto at = results.begin();
  EXPECT_TRUE(agree(Tensors(at, at + count), test["outputs"]));
  EXPECT_TRUE(agree(Tensors(at + count, at + (2 * count)), test["output_masks"]));
  EXPECT_TRUE(agree(at[2 * count], test["penalty"]));
  EXPECT_TRUE(agree(Tensors(at + (2 * count) + 1, results.end()), test["gradients"]));
  if (!test["last_weights"].is_null()) {
    EXPECT_TRUE(agree(layer.get_weights(), test["last_weights"]));
  }
}

TEST(Layers, AgreeWithKeras) {
  described::for_each_case(described::suite("layers"), "layer",
                           [](const Json& test) { check_layer(test, false); });
}

TEST(Layers, AgreeWithKerasInATrace) {
  described::for_each_case(described::suite("layers"), "layer",
                           [](const Json& test) { check_layer(test, true); });
}

TEST(Layers, AgreeWithKerasOnceExported) {
  described::for_each_case(described::suite("layers"), "layer", [](const Json& test) {
    const tr::nn::Layer layer = prepared_layer(test);
    tr::ExportedFunction exported;
    tr::TensorMap inputs;
    for (const auto& [dtype, shape] : specs_for(test)) {
      exported.inputs.push_back({std::to_string(inputs.size()), dtype, shape});
      inputs.emplace(exported.inputs.back().name, described::tensor(test["inputs"][inputs.size()]));
    }
    exported.function = [&](const tr::TensorMap& given) {
      Tensors arguments;
      for (const auto& [name, x] : given) arguments.push_back(x);
      tr::TensorMap outputs;
      for (const tr::Tensor& y : outputs_of(layer, test, arguments))
        outputs.emplace(std::to_string(outputs.size()), y);
      return outputs;
    };
    const support::TempDir folder;
    tr::export_saved_model(folder / "layer", exported);
    const tr::Model model = tr::Model::load(folder / "layer");
    tr::TensorMap outputs;
    for (int i = 0; i < test["calls"]; ++i) outputs = model(inputs);
    for (std::size_t i = 0; i < test["outputs"].size(); ++i)
      EXPECT_TRUE(agree(outputs.at(std::to_string(i)), test["outputs"][i]));
  });
}

TEST(Layers, HaveKerasNamesForTheirClasses) {
  std::set<std::string> kinds;
  described::for_each_case(described::suite("layers"), "layer", [&](const Json& test) {
    EXPECT_EQ(*kinds.insert(described::layer(test["layer"]).kind()).first,
              described::class_name(test["layer"]));
  });
  EXPECT_GE(kinds.size(), 70);
}

TEST(Layers, VectorizeTextAsKerasDoes) {
  described::for_each_case(described::suite("runs")["texts"], "options", [](const Json& test) {
    const auto texts = [&](const char* key) {
      return tr::Tensor::copy(test[key].get<std::vector<std::string>>(), {test[key].size()});
    };
    const auto options = described::options_from<tr::nn::TextVectorizationOptions>(test["options"]);
    for (const bool from_dataset : {false, true}) {
      const tr::nn::TextVectorization layer(options);
      from_dataset ? layer.adapt(tr::data::from_tensor_slices(texts("corpus")).batch(2))
                   : layer.adapt(texts("corpus"));
      EXPECT_EQ(Json(layer.get_vocabulary()), test["vocabulary"]);
      EXPECT_TRUE(agree(layer(texts("queries")), test["output"]));
      EXPECT_TRUE(agree(tr::nn::Sequential(layer).predict(texts("queries")), test["output"]));
    }
  });
}

TEST(Initializers, GiveKerasValuesForASeed) {
  described::for_each_case(described::suite("initializers"), "initializer", [](const Json& test) {
    EXPECT_TRUE(
        agree(described::initializer(test["initializer"])(described::as<tr::Shape>(test["shape"])),
              test["value"]));
  });
}

TEST(RegularizersAndConstraints, AgreeWithKeras) {
  described::for_each_case(described::suite("weight_functions"), "function", [](const Json& test) {
    const Json& function = test["function"];
    const tr::Tensor weight = described::tensor(test["weight"]);
    const bool is_constraint = function["kind"].get<std::string>().starts_with("constraints");
    EXPECT_TRUE(agree(is_constraint ? described::constraint(function)(weight)
                                    : described::regularizer(function)(weight),
                      test["value"]));
  });
}

}  // namespace
