#include <tenrill/serve/model.h>

#include "base/fail.h"
#include "io/model_file.h"
#include "keras/archive.h"
#include "serve/loader.h"
#include "serve/signature_info.h"
#include "serve/trial.h"

namespace tenrill {
namespace {

using detail::LoadedModel;

template <class Load>
std::shared_ptr<const LoadedModel> load_as(const std::string& origin, const Load& load) {
  auto model = std::make_shared<LoadedModel>(with_context(origin, load));
  model->origin = origin;
  for (const auto& bound : model->signatures) {
    if (model->signatures.size() == 1 || bound->info().name == default_signature_name) {
      model->default_signature = bound;
    }
  }
  return model;
}

}  // namespace

Model::Model(std::shared_ptr<const LoadedModel> loaded) : loaded_(std::move(loaded)) {}

Model Model::load(const std::filesystem::path& path, const ModelOptions& options) {
  return Model(load_as(fmt::format("Model::load(\"{}\")", path.string()), [&] {
    if (keras::is_keras_file(path)) return load_keras_file(path, options);
    io::ModelFile file = io::read_model_file(path);
    if (!file.saved_model) return load_frozen_graph(std::move(file.graph_def), options);
    return load_saved_model(file.path.parent_path(), *file.saved_model, options);
  }));
}

Model Model::from_bytes(std::span<const std::byte> graph_def, const ModelOptions& options) {
  return from_bytes(
      std::string_view(reinterpret_cast<const char*>(graph_def.data()), graph_def.size()), options);
}

Model Model::from_bytes(std::string_view graph_def, const ModelOptions& options) {
  return Model(load_as("Model::from_bytes",
                       [&] { return load_frozen_graph(io::read_graph_def(graph_def), options); }));
}

const LoadedModel& Model::loaded() const {
  if (!loaded_) fail(ErrorCode::failed_precondition, "the Model was moved from");
  return *loaded_;
}

Signature Model::signature() const {
  const auto& bound = loaded().default_signature;
  return bound ? Signature(bound) : signature(default_signature_name);
}

Signature Model::signature(std::string_view name) const {
  const auto& all = loaded().signatures;
  for (const auto& bound : all) {
    if (bound->info().name == name) return Signature(bound);
  }
  fail(ErrorCode::not_found, "{}: no signature \"{}\". It has: {}.{}", loaded().origin, name,
       quoted_list(all, [](const auto& bound) { return bound->info().name; }),
       all.empty() ? " Export it again with a signature, or name its feeds and fetches." : "");
}

std::vector<Signature> Model::signatures() const {
  std::vector<Signature> all;
  all.reserve(loaded().signatures.size());
  for (const auto& bound : loaded().signatures) all.push_back(Signature(bound));
  return all;
}

TensorMap Model::run(const TensorMap& feeds, const std::vector<std::string>& fetches,
                     const std::vector<std::string>& targets) const {
  return with_context("Model::run", [&] {
    if (fetches.empty() && targets.empty()) fail("there is nothing to fetch and no target");
    const SessionState& session = loaded().runner->saved_session();
    const GraphState& graph = session.graph();
    std::vector<FedValue> fed;
    for (const auto& [name, value] : feeds) {
      const TensorInfo input = graph_tensor_info(graph, name);
      check_input(name, input.dtype, input.shape, value);
      fed.push_back({graph.feed_point(graph.output(name)), &value});
    }
    std::vector<capi::Output> fetched;
    fetched.reserve(fetches.size());
    for (const std::string& name : fetches) fetched.push_back(graph.output(name));
    std::vector<capi::Operation> operations;
    operations.reserve(targets.size());
    for (const std::string& name : targets) {
      operations.push_back(graph.operation(proto::source_node(name)));
    }

    std::vector<Tensor> results(fetches.size());
    session.run(fed, fetched, results, operations);
    TensorMap outputs;
    for (std::size_t i = 0; i < results.size(); ++i) {
      outputs.emplace(fetches[i], std::move(results[i]));
    }
    return outputs;
  });
}

TensorInfo Model::tensor_info(std::string_view name) const {
  return with_context("Model::tensor_info",
                      [&] { return graph_tensor_info(loaded().runner->saved_graph(), name); });
}

void Model::warmup() const {
  for (const Signature& each : signatures()) each.warmup();
}

TuneReport Model::tune(const TensorMap& inputs, const TuneOptions& options) const {
  const Signature tuned = options.signature.empty() ? signature() : signature(options.signature);
  return with_context("Model::tune", [&] { return tenrill::tune(*tuned.bound_, inputs, options); });
}

void Model::save_optimized(const std::filesystem::path& folder) const {
  with_context(fmt::format("Model::save_optimized(\"{}\")", folder.string()),
               [&] { tenrill::save_optimized(*loaded().runner, folder); });
}

void Model::save_frozen(const std::filesystem::path& file, std::string_view signature) const {
  const Signature chosen = signature.empty() ? this->signature() : this->signature(signature);
  with_context(fmt::format("Model::save_frozen(\"{}\")", file.string()),
               [&] { tenrill::save_frozen(*loaded().runner, chosen.bound_->info(), file); });
}

std::vector<std::string> Model::tags() const { return loaded().runner->source().tags; }

std::vector<std::string> Model::devices() const {
  return loaded().runner->shared([](const Engine& engine) { return engine.session().devices(); });
}

std::vector<std::string> Model::explain() const {
  return loaded().runner->shared([](const Engine& engine) { return engine.notes(); });
}

}  // namespace tenrill
