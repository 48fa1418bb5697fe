#include "keras/load.h"

#include <tenrill/core/eager_scope.h>

#include "keras/archive.h"
#include "keras/config/compilation.h"
#include "keras/graph/models.h"
#include "keras/weights/layout.h"
#include "keras/weights/optimizer_state.h"

namespace tenrill::keras {
namespace {

// What a file says of its model, in one form for all kinds of file.
struct Description {
  Json model;
  Json compilation;
  std::string version;
};

Json json_named(const std::string& name, const std::optional<std::string>& text) {
  return text ? with_context(name, [&] { return parse_json(*text); }) : Json();
}

Description description_in(const Archive& archive) {
  Description found;
  if (archive.is_bare()) {
    const auto attribute = [&](const char* name) -> std::optional<std::string> {
      const auto texts = archive.weights().texts("", name);
      return texts && !texts->empty() ? std::optional(texts->front()) : std::nullopt;
    };
    found = {json_named("model_config", attribute("model_config")),
             json_named("training_config", attribute("training_config")),
             attribute("keras_version").value_or("2")};
    if (found.compilation.contains("optimizer_config")) {
      found.compilation["optimizer"] = found.compilation["optimizer_config"];
      found.compilation.erase("optimizer_config");
    }
  } else {
    found.model = json_named(config_entry, archive.text(config_entry));
    found.compilation = member(found.model, "compile_config");
    found.version =
        text_at(json_named(metadata_entry, archive.text(metadata_entry)), "keras_version");
  }
  if (found.model.is_null()) {
    fail("it has weights only. Make the model's layers, and call keras::load_weights.");
  }
  if (found.version.empty())
    fail(ErrorCode::data_loss, "it has no {} that gives the version of Keras", metadata_entry);
  if (!found.version.starts_with("2") && !found.version.starts_with("3"))
    fail(ErrorCode::unimplemented, "it is from Keras \"{}\"; expected 2 or 3", found.version);
  return found;
}

bool makes_masks(const Json& value) {
  if (member(value, "mask_zero") == true || class_of(value) == "Masking") return true;
  return value.is_structured() && std::ranges::any_of(value, makes_masks);
}

// Only a hand-written model is not built by now.
void build_as_saved(const nn::Model& model, const Json& entry) {
  const Json& shapes = member(member(entry, "build_config"), "input_shape");
  if (model.built() || !shapes.is_structured() || shapes.empty()) return;
  std::vector<TensorSpec> inputs;
  for (const Json& shape : shapes.front().is_array() ? shapes : Json::array({shapes})) {
    ops::Ints sizes;
    for (const Json& size : shape)
      sizes.push_back(size.is_number_unsigned() ? size.get<std::int64_t>() : Shape::unknown);
    inputs.push_back({DType::float32, sizes});
  }
  model.build_for(inputs);
}

void assign_from(const nn::Model& model, const io::Hdf5File& file) {
  for (const auto& [weight, value] :
       has_older_layout(file) ? read_older_weights(model, file) : read_weights(model, file)) {
    weight.assign(value);
  }
}

}  // namespace

nn::Model read_model(const std::filesystem::path& path, const LoadOptions& options) try {
  const EagerScope eagerly;
  const Archive archive(path);
  const Description description = description_in(archive);
  Reading reading{archive, description.version.starts_with('2'), makes_masks(description.model)};
  nn::Model model;
  {
    // No packing makes more floats than this of one byte.
    const nn::BlankWeights blank(archive.weights_size() * 258);
    model = nn::Model(layer_from(description.model, reading, ""));
    if (reading.problems.empty()) build_as_saved(model, description.model);
  }
  const bool has_its_layers = reading.problems.empty();
  const Json& optimizer = member(description.compilation, "optimizer");
  const bool compiles = options.compile && !optimizer.is_null();
  if (compiles) check_compilation(description.compilation, reading);
  reading.problems.report(has_its_layers ? "it can be loaded only with compile = false, for this"
                                         : "it cannot be loaded");
  assign_from(model, archive.weights());
  if (!compiles) return model;
  with_context("compile", [&] { compile_as(model, description.compilation, reading); });
  read_optimizer_state(model.optimizer(), member(optimizer, "config"), reading.is_keras_2,
                       trained_in_order(model, {}), archive.weights());
  return model;
} catch (const Json::exception& error) {
  fail(ErrorCode::data_loss, "its config is damaged: {:.200}", error.what());
}

nn::Model load(const std::filesystem::path& path, const LoadOptions& options) {
  return with_context(fmt::format("keras::load(\"{}\")", path.string()),
                      [&] { return read_model(path, options); });
}

void load_weights(const nn::Model& model, const std::filesystem::path& path) {
  with_context(fmt::format("keras::load_weights(\"{}\")", path.string()), [&] {
    static_cast<void>(model.count_params());  // throws unless it is built
    const EagerScope eagerly;
    assign_from(model, Archive(path).weights());
  });
}

}  // namespace tenrill::keras
