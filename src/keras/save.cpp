#include <tenrill/core/eager_scope.h>
#include <tenrill/keras/files.h>
#include <tenrill/nn/layers/core.h>

#include <cstring>

#include "io/zip_writer.h"
#include "keras/archive.h"
#include "keras/config/compilation.h"
#include "keras/config/custom.h"
#include "keras/weights/layout.h"
#include "keras/weights/optimizer_state.h"
#include "nn/recipe.h"
#include "nn/training/distributed.h"

namespace tenrill::keras {
namespace {

// The Keras whose files these are like.
constexpr const char* keras_version = "3.15.0";

// Of a hand-written layer, that is not known.
bool can_make_masks(const nn::Layer& model) {
  bool found = false;
  nn::for_each_layer(model, [&](const nn::LayerState& state, const std::string& /*path*/) {
    using Embedding = std::tuple<std::int64_t, std::int64_t, nn::EmbeddingOptions>;
    const auto* table = state.recipe ? std::any_cast<Embedding>(&state.recipe->arguments) : nullptr;
    found = found || state.blueprint.kind == "Masking" || !state.blueprint.build ||
            (table != nullptr && std::get<2>(*table).mask_zero);
  });
  return found;
}

Json build_config_of(const nn::Model& model) {
  Json shapes = Json::array();
  for (const InputSpec& input : model.exported().inputs) shapes.push_back(sizes_json(input.shape));
  return {{"input_shape", shapes.size() == 1 ? shapes[0] : shapes}};
}

void write_archive(const std::filesystem::path& path,
                   const std::vector<std::pair<const char*, std::string>>& entries) {
  io::ZipWriter zip(path, false);
  for (const auto& [name, bytes] : entries) {
    zip.add(name, bytes.size(), [&from = bytes](std::uint64_t at, std::span<std::byte> to) {
      std::memcpy(to.data(), from.data() + at, to.size());
    });
  }
  zip.commit();
}

}  // namespace

void save(const nn::Model& model, const std::filesystem::path& path, const SaveOptions& options) {
  with_context(fmt::format("keras::save(\"{}\")", path.string()), [&] {
    if (path.extension() != ".keras") fail("Keras opens it only if its name ends in \".keras\"");
    static_cast<void>(model.count_params());  // throws unless it is built
    if (!nn::writes_files_of(model)) return;
    const EagerScope eagerly;
    Writing writing{can_make_masks(model)};
    Json config = entry_of(model, writing);
    if (verbatim_of(model) != nullptr) config["build_config"] = build_config_of(model);
    const bool has_its_layers = writing.problems.empty();
    const Json compilation = options.compile ? compilation_of(model, writing) : Json();
    writing.problems.report(has_its_layers ? "it can be saved only with compile = false, for this"
                                           : "it cannot be saved");
    std::vector<std::pair<const char*, std::string>> entries;
    entries.emplace_back(metadata_entry, json_text({{"keras_version", keras_version}}));
    if (!compilation.is_null()) config["compile_config"] = compilation;
    entries.emplace_back(config_entry, json_text(config));
    {
      const io::Hdf5File file;
      write_weights(model, writing.orders, file);
      if (!compilation.is_null()) {
        write_optimizer_state(model.optimizer(), compilation["optimizer"]["config"],
                              trained_in_order(model, writing.orders), file);
      }
      entries.emplace_back(weights_entry, file.image());
    }
    write_archive(path, entries);
  });
}

void save_weights(const nn::Model& model, const std::filesystem::path& path) {
  with_context(fmt::format("keras::save_weights(\"{}\")", path.string()), [&] {
    if (!path.string().ends_with(".weights.h5"))
      fail("Keras opens it only if its name ends in \".weights.h5\"");
    static_cast<void>(model.count_params());
    if (!nn::writes_files_of(model)) return;
    const EagerScope eagerly;
    const io::Hdf5File file;
    write_weights(model, {}, file);
    io::write_file(path, file.image());
  });
}

}  // namespace tenrill::keras
