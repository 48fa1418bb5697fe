// SavedModels are loaded here rather than by TF_LoadSessionFromSavedModel, which cannot set a
// device, accepts a model without its variables, and gives no chance to look at the graph.

#include "serve/loader.h"

#include <algorithm>

#include "base/fail.h"
#include "base/natural_order.h"
#include "core/config.h"
#include "core/tensor_state.h"
#include "graph/endpoints.h"
#include "io/export/export.h"
#include "io/io_ops.h"
#include "io/model_file.h"
#include "keras/load.h"
#include "serve/restore.h"
#include "serve/signature_info.h"
#include "serve/trial.h"

namespace tenrill {
namespace {

using detail::BoundSignature;
using detail::LoadedModel;

// The passes know nothing of placement.
void require_one_cpu(const SessionOptions& options) {
  const SessionState empty(std::make_shared<GraphState>(), options, {.is_final = true});
  if (empty.devices().size() > 1) optimizer::give_up("it has several devices to run on");
  if (!options.allow_soft_placement) optimizer::give_up("its ops have to keep their devices");
}

bool changes_state(const optimizer::Outline& graph, const Source& source) {
  return std::ranges::any_of(source.signatures, [&](const SignatureInfo& signature) {
    return std::ranges::any_of(
        graph.with_callees(graph.needed(optimizer::roots_of(signature))),
        [](const proto::NodeDef* node) { return optimizer::changes_state(*node); });
  });
}

// Whatever goes wrong while optimising, the saved graph then either runs or gives the true error.
std::unique_ptr<Engine> start_engine(const Source& source, const proto::GraphDef& definition,
                                     const io::Restore& restore,
                                     const std::optional<Settings>& settings) {
  std::string reason = "optimize is off";
  if (settings) {
    try {
      require_one_cpu(source.options);
      return Engine::optimized(source, definition,
                               restored_state(optimizer::Outline(definition), restore, source),
                               *settings);
    } catch (const Error& error) {
      reason = error.what();
    } catch (const std::out_of_range&) {
      reason = "a node lacks an input or an attribute";
    }
  }
  std::shared_ptr<GraphState> graph = import_graph(source, definition);
  auto engine = std::make_unique<Engine>(source, std::move(graph), reason,
                                         changes_state(optimizer::Outline(definition), source));
  io::run_restore(engine->session(), restore);
  return engine;
}

LoadedModel start(Source source, const proto::GraphDef& definition, const io::Restore& restore,
                  const std::optional<Settings>& settings) {
  std::unique_ptr<Engine> engine = start_engine(source, definition, restore, settings);
  LoadedModel model;
  model.runner = std::make_shared<const Runner>(std::move(source), std::move(engine));
  const Source& kept = model.runner->source();
  for (const SignatureInfo& info : kept.signatures) {
    const auto declared = kept.declared.find(info.name);
    const bool is_declared = declared != kept.declared.end();
    const auto bind = [&] {
      TensorMap defaults;
      for (const auto& [name, value] :
           is_declared ? declared->second.defaults : proto::Map<std::string>()) {
        defaults.emplace(name, TensorAccess::make(capi::HostTensor::from_proto(value)));
      }
      return std::make_shared<const BoundSignature>(
          model.runner, model.signatures.size(), std::move(defaults),
          is_declared ? BoundSignature::Names::exact : BoundSignature::Names::of_graph);
    };
    model.signatures.push_back(
        is_declared ? with_context(fmt::format("signature \"{}\"", info.name), bind) : bind());
  }
  return model;
}

SignatureInfo own_signature(const Source& source, const proto::GraphDef& definition,
                            const ModelOptions& options) {
  return graph_signature(*import_graph(source, definition), definition, options.feeds,
                         options.fetches);
}

Source source_of(const io::SavedModelContents& contents, const ModelOptions& options) {
  return {.graph_def = proto::serialize(contents.graph),
          .signatures = signatures_of(contents),
          .options = options.session,
          .declared = contents.signatures};
}

// An engine keeps the weights that it was given beside those that it folds. So a model that is
// large enough for that to matter is folded first.
void fold_if_large(io::SavedModelContents& contents, const ModelOptions& options) try {
  constexpr std::int64_t most_weights = std::int64_t{4} << 20;
  std::int64_t weights = 0;
  for (const auto& [name, resource] : contents.state) weights += resource.values.at(0).size();
  if (weights <= most_weights) return;
  io::SavedModelContents whole = contents;
  const io::Restore restore = io::restore_from_memory(whole);
  const Source source = source_of(whole, options);
  contents = optimized_contents(source, whole.graph,
                                restored_state(optimizer::Outline(whole.graph), restore, source));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the engine meets it too, and reports it
}

}  // namespace

LoadedModel load_frozen_graph(std::string graph_def, const ModelOptions& options) {
  if (!options.tags.empty()) fail("it is a frozen graph, which has no tags");
  const proto::GraphDef definition = io::parse_graph_def(graph_def);
  if (options.refuse_io) io::refuse_io(io::io_ops_in(definition));
  Source source{.graph_def = std::move(graph_def), .options = options.session};
  source.signatures = {own_signature(source, definition, options)};
  return start(std::move(source), definition, {},
               options.optimize ? std::optional(Settings()) : std::nullopt);
}

io::SavedModelContents keras_file_as_export(const std::filesystem::path& path) {
  const nn::Model model = keras::read_model(path, {.compile = false});
  return io::lay_out({{std::string(default_signature_name), model.exported()}});
}

std::vector<SignatureInfo> signatures_of(const io::SavedModelContents& contents) {
  proto::MetaGraphDef graph;
  graph.signature_def = contents.signatures;
  return declared_signatures(graph, contents.graph);
}

LoadedModel load_keras_file(const std::filesystem::path& path, const ModelOptions& options) {
  if (!options.tags.empty() || !options.feeds.empty() || !options.fetches.empty())
    fail("it is a Keras file, which has no tags, feeds or fetches");
  io::SavedModelContents contents = keras_file_as_export(path);
  if (options.refuse_io) io::refuse_io(io::io_ops_in(contents.graph));
  if (options.optimize) fold_if_large(contents, options);
  const io::Restore restore = io::restore_from_memory(contents);
  return start(source_of(contents, options), contents.graph, restore,
               options.optimize ? std::optional(Settings()) : std::nullopt);
}

LoadedModel load_saved_model(const std::filesystem::path& folder,
                             const proto::SavedModel& saved_model, const ModelOptions& options) {
  const bool own_default = !options.fetches.empty();
  if (!own_default && !options.feeds.empty()) fail("the options name feeds but no fetches");
  const proto::MetaGraphDef& graph = io::choose_graph(saved_model, options.tags);
  const proto::GraphDef definition = io::parse_graph_def(graph.graph_def);
  if (options.refuse_io) io::refuse_io(io::io_ops_in(definition, graph, options.fetches));
  const io::Restore restore = io::restore_of(folder, graph, definition);
  Source source{.graph_def = graph.graph_def,
                .signatures = declared_signatures(graph, definition),
                .options = options.session,
                .tags = graph.meta_info_def.tags,
                .declared = graph.signature_def,
                .assets = restore.assets};
  if (own_default) {
    std::erase_if(source.signatures,
                  [](const SignatureInfo& info) { return info.name == default_signature_name; });
    source.declared.erase(std::string(default_signature_name));
    source.signatures.push_back(own_signature(source, definition, options));
    std::ranges::sort(source.signatures, natural_less, &SignatureInfo::name);
  }
  return start(std::move(source), definition, restore,
               options.optimize ? std::optional(read_settings(folder)) : std::nullopt);
}

}  // namespace tenrill
