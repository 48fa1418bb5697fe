// Between a serialized layer and a Layer: what is the same for every class, and each one's quirks.

#include <tenrill/nn/layers/text.h>

#include <numeric>

#include "io/text_lines.h"
#include "keras/archive.h"
#include "keras/config/custom.h"
#include "keras/config/layer_classes.h"
#include "keras/config/masking.h"
#include "keras/config/objects.h"
#include "keras/graph/models.h"
#include "nn/stored.h"

namespace tenrill::keras {
namespace {

[[noreturn]] void refuse_class(const std::string& name) {
  fail(
      "the class {} is unknown. Add it with keras::register_layer, or export a SavedModel in "
      "Python: model.export(\"folder\")",
      name);
}

std::string entry_title(const Json& entry) {
  const std::string name = text_at(member(entry, "config"), "name");
  return name.empty() ? class_of(entry) : fmt::format("{} \"{}\"", class_of(entry), name);
}

// Those that take text or indices name such a dtype, and compute as they always do.
void check_policy(const std::string& kind, Fields& fields) {
  const Json dtype = fields.take("dtype");
  const Json& name = dtype.is_object() ? member(member(dtype, "config"), "name") : dtype;
  if (dtype.is_null() || name == "float32" || kind == "TextVectorization") return;
  fields.reading.problems.add(
      fields.title, fmt::format("the dtype policy {} is not supported; only \"float32\" is",
                                shown(name.is_null() ? dtype : name)));
}

// The first token is Keras's own, so its line shows how all end. Any other CR is part of a token.
std::vector<std::string> tokens_in(std::string_view text) {
  const std::string_view rest = text.substr(std::min(text.find_first_of("\r\n"), text.size()));
  const std::string_view line_end = rest.substr(0, rest.starts_with("\r\n") ? 2 : 1);
  if (line_end.empty()) return {std::string(text)};
  std::vector<std::string> tokens;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(line_end, start), text.size());
    tokens.emplace_back(text.substr(start, end - start));
    start = end + line_end.size();
  }
  while (!tokens.empty() && tokens.back().empty()) tokens.pop_back();
  return tokens;
}

// A vocabulary that was learnt is a file of its own, with a token on each line.
void add_vocabulary(Fields& fields) {
  if (member(fields.left, "ngrams").is_number_unsigned() && fields.left["ngrams"] < 1000) {
    std::vector<int> widths(fields.left["ngrams"].get<std::size_t>());
    std::iota(widths.begin(), widths.end(), 1);
    fields.left["ngrams"] = widths;
  }
  Json& given = fields.left["vocabulary"];
  if (given.is_string()) fail("its vocabulary is the file {}, outside the model", shown(given));
  if (!given.is_null()) return;
  const Archive& archive = fields.reading.archive;
  const auto text = archive.text(fmt::format("assets{}/vocabulary.txt", fields.path));
  if (!text) fail(ErrorCode::not_found, "the file has no vocabulary for it");
  std::vector<std::string> tokens = tokens_in(io::without_byte_order_mark(*text));
  if (const Json& size = member(fields.left, "vocabulary_size");
      size.is_number() && size != tokens.size()) {
    fail(ErrorCode::data_loss,
         "its vocabulary.txt has {} lines; expected {}. The file is damaged, or a token holds a "
         "line break, which Keras stores only if the layer is made with `vocabulary=`",
         tokens.size(), shown(size));
  }
  if (member(fields.left, "output_mode") == "tf_idf") {
    fields.left["idf_weights"] = nested_lists(
        archive.weights().read(fields.path + "/vars/idf_weights", DType::float32, {tokens.size()}));
  }
  fields.left["vocabulary"] = std::move(tokens);
}

nn::Layer built_in_layer(const std::string& kind, Fields& fields) {
  if (kind == "Lambda") {
    fail(
        "it holds Python code, which is never run. In Python, export a SavedModel instead: "
        "model.export(\"folder\")");
  }
  const auto found = layer_classes().find(kind);
  if (found == layer_classes().end()) refuse_class(kind);
  if (kind == "LeakyReLU") fields.rename("alpha", "negative_slope");
  if (kind == "TextVectorization") add_vocabulary(fields);
  if (const Json factor = member(fields.left, "factor");
      kind == "RandomContrast" && fields.reading.is_keras_2 && factor.is_number()) {
    fields.left["factor"] = {factor, factor};
  }
  nn::Layer layer = found->second.read(fields);
  if (fields.reading.has_masks) mask_as_keras(layer, fields.reading.is_keras_2);
  return layer;
}

nn::Layer new_layer(const Json& entry, Reading& reading, const std::string& path) {
  const std::string kind = class_of(entry);
  const auto make = registered_maker(entry);
  if (!make && is_model(entry)) return model_from(entry, reading, path);
  Fields fields(member(entry, "config"), reading, entry_title(entry), path);
  const bool is_frozen = fields.take("trainable") == false;
  check_policy(kind, fields);
  const std::string name = text_at(fields.left, "name");
  const std::string module = text_at(entry, "module");
  const bool is_of_keras = module.find("keras") != module.npos || !entry.contains("module");
  const auto application = application_layers().find(kind.substr(kind.rfind('>') + 1));

  nn::Layer layer;
  if (make || (is_of_keras && application != application_layers().end())) {
    layer = make ? make(fields.as_config()) : application->second(fields);
    fields.finish();
    if (!name.empty()) nn::LayerAccess::state(layer).blueprint.name = name;
    if (nn::RecipeAccess::find(layer) == nullptr) keep_verbatim(layer, {entry});
  } else if (is_of_keras) {
    layer = built_in_layer(kind, fields);
  } else {
    const std::string registered = text_at(entry, "registered_name");
    refuse_class(registered.empty() ? kind : registered);
  }
  if (is_frozen) layer.set_trainable(false);
  return layer;
}

// Keras marks only the later entries of a layer that several models share.
std::optional<nn::Layer> shared_layer(const Json& entry, const Reading& reading) {
  if (!entry.contains("shared_object_id")) return std::nullopt;
  const auto [first, last] = reading.made.equal_range(entry_title(entry));
  for (const Json& mark : {entry["shared_object_id"], Json()}) {
    const auto found =
        std::find_if(first, last, [&](const auto& each) { return each.second.first == mark; });
    if (found != last) return found->second.second;
  }
  return std::nullopt;
}

void settle_text_config(const nn::Layer& layer, Json& config) {
  const nn::TextVectorizationOptions usual;
  config.emplace("standardize", usual.standardize);
  config.emplace("split", usual.split);
  config.emplace("ngrams", nullptr);
  const TensorMap state = nn::values_of(nn::variables_of(layer));
  config["vocabulary"] = state.at("vocabulary").to_vector<std::string>();
  if (state.at("idf_weights").size() > 0)
    config["idf_weights"] = nested_lists(state.at("idf_weights"));
}

Json built_in_config(const nn::Layer& layer, const nn::Recipe& recipe, Writing& writing) {
  const std::string& kind = recipe.kind;
  Json config = layer_classes().at(kind).write(recipe.arguments, writing);
  if (kind == "Cropping1D" || kind == "UpSampling1D" || kind == "SpatialDropout1D") {
    if (config["data_format"] != "channels_last") fail("Keras has no data_format for it");
    config.erase("data_format");
  }
  if (kind == "Rescaling") config.emplace("offset", 0);
  if (kind == "TextVectorization") settle_text_config(layer, config);
  if (kind == "Bidirectional") {
    const std::vector<nn::Layer> parts = layer.layers();
    if (!config.contains("backward_layer")) {
      Json& backward = (config["backward_layer"] = config["layer"])["config"];
      backward["go_backwards"] = true;
      backward["name"] = parts[1].name();
    }
    for (std::size_t i = 0; const char* key : {"layer", "backward_layer"}) {
      config[key].erase("shared_object_id");
      config[key]["config"]["trainable"] = parts[i++].trainable();
    }
  }
  return config;
}

}  // namespace

template <>
nn::RecurrentLayer object_from(const Json& value, Reading& reading) {
  const auto found = recurrent_classes().find(class_of(value));
  if (found == recurrent_classes().end()) fail("the class {} is not supported", class_of(value));
  Fields fields(member(value, "config"), reading, entry_title(value));
  const bool is_frozen = fields.take("trainable") == false;
  check_policy(class_of(value), fields);
  constexpr std::string_view added = "forward_";
  if (const std::string name = text_at(fields.left, "name"); name.starts_with(added))
    fields.left["name"] = name.substr(added.size());
  nn::RecurrentLayer layer = found->second.read(fields);
  layer.set_trainable(!is_frozen);
  return layer;
}

nn::Layer layer_from(const Json& entry, Reading& reading, const std::string& path) {
  if (std::optional<nn::Layer> shared = shared_layer(entry, reading)) return *shared;
  nn::Layer layer;
  reading.problems.attempt(entry_title(entry), [&] { layer = new_layer(entry, reading, path); });
  reading.made.emplace(entry_title(entry), std::pair(member(entry, "shared_object_id"), layer));
  return layer;
}

Json entry_of(const nn::Layer& layer, Writing& writing) {
  const nn::LayerState* state = &nn::LayerAccess::state(layer);
  const auto place =
      writing.written.try_emplace(state, writing.written.size() + 1, writing.within).first->second;
  const std::size_t number = place.first;
  const nn::LayerState* owner = place.second;
  const nn::LayerState* outer = std::exchange(writing.within, state);
  Json entry;
  writing.problems.attempt(nn::title_of(layer), [&] {
    // Of a Bidirectional's layer, only the options are used.
    if (owner != outer && (outer == nullptr || outer->blueprint.kind != "Bidirectional"))
      fail("it is in two models, which Keras cannot load");
    if (const Verbatim* verbatim = verbatim_of(layer)) {
      for (const char* key : {"module", "class_name", "config", "registered_name"})
        entry[key] = member(verbatim->entry, key);
    } else if (is_model(layer)) {
      entry = model_entry(nn::Model(layer), writing);
    } else if (const nn::Recipe* recipe = nn::RecipeAccess::find(layer)) {
      entry = serialized("keras.layers", recipe->kind, built_in_config(layer, *recipe, writing));
      // Keras would otherwise take the policy of the process that loads it.
      entry["config"]["dtype"] = "float32";
    } else if (layer_classes().contains(layer.kind())) {
      fail("it treats masks as Keras 2 did, and Keras 3 does not. Export a SavedModel instead");
    } else if (layer.kind() == "SavedModel") {
      fail("a Keras file cannot hold one. Use export_saved_model, or save_checkpoint");
    } else {
      fail(
          "it is C++ code. Name a Python class for it with keras::set_config, or export a "
          "SavedModel");
    }
  });
  writing.within = outer;
  entry["config"]["name"] = layer.name();
  entry["config"].erase("trainable");
  // Those layers of Keras's refuse the key.
  if (!layer.trainable() && !layer.kind().starts_with("SpatialDropout"))
    entry["config"]["trainable"] = false;
  entry["shared_object_id"] = number;
  return entry;
}

}  // namespace tenrill::keras
