#include <tenrill/serve/inspect.h>

#include <algorithm>

#include "base/fail.h"
#include "base/natural_order.h"
#include "graph/endpoints.h"
#include "io/checkpoint.h"
#include "io/io_ops.h"
#include "io/model_file.h"
#include "io/restore.h"
#include "io/saved_model_files.h"
#include "keras/archive.h"
#include "serve/loader.h"
#include "serve/signature_info.h"

namespace tenrill {
namespace {

namespace fs = std::filesystem;

std::uintmax_t size_of_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  return error ? 0 : size;
}

std::uintmax_t size_of_folder(const fs::path& folder) {
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    total += size_of_file(*entry);
  }
  return total;
}

ModelInfo inspect_saved_model(const fs::path& folder, const proto::SavedModel& saved_model) {
  ModelInfo info{ModelFormat::saved_model, folder, size_of_folder(folder), {}, {}};
  bool has_checkpoint = io::has_variables(folder);
  for (const proto::MetaGraphDef& graph : saved_model.meta_graphs) {
    const proto::GraphDef definition = io::parse_graph_def(graph.graph_def);
    has_checkpoint = has_checkpoint || io::needs_checkpoint(graph, definition);
    info.graphs.push_back({.tags = graph.meta_info_def.tags,
                           .tensorflow_version = graph.meta_info_def.tensorflow_version,
                           .signatures = declared_signatures(graph, definition),
                           .io_ops = io::io_ops_in(definition, graph)});
  }
  if (has_checkpoint) {
    const io::CheckpointPrefix prefix(io::find_variables(folder));
    with_context("the files in variables/ are truncated or damaged", [&] {
      for (const io::StoredVariable& variable : io::list_variables(prefix.string())) {
        info.variables.push_back({variable.name, variable.dtype, variable.shape, variable.key});
      }
    });
  }
  return info;
}

ModelInfo inspect_frozen_graph(const fs::path& path, std::string_view graph_def) {
  const proto::GraphDef definition = io::parse_graph_def(graph_def);
  const GraphState graph(graph_def, definition);
  ModelInfo info{ModelFormat::frozen_graph, path, size_of_file(path), {}, {}};
  info.graphs.push_back({.signatures = {graph_signature(graph, definition, {}, {})},
                         .targets = find_sinks(definition).targets,
                         .io_ops = io::io_ops_in(definition)});
  for (const proto::NodeDef& node : definition.node) {
    if (!is_variable(node)) continue;
    // The import has checked that both attributes are there.
    info.variables.push_back(
        {node.name, node.attr.at("dtype").type.value_or(DType{}),
         proto::to_shape(node.attr.at("shape").shape.value_or(proto::TensorShape())), node.name});
  }
  return info;
}

ModelInfo inspect_keras_file(const fs::path& path) {
  const io::SavedModelContents contents = keras_file_as_export(path);
  ModelInfo info{ModelFormat::keras,
                 fs::absolute(path),
                 fs::is_directory(path) ? size_of_folder(path) : size_of_file(path),
                 {{.signatures = signatures_of(contents), .io_ops = io::io_ops_in(contents.graph)}},
                 {}};
  for (const auto& [name, variable] : contents.state)
    info.variables.push_back(
        {name, variable.values.at(0).dtype(), variable.values[0].shape(), name});
  return info;
}

ModelInfo inspect_any(const fs::path& path) {
  if (keras::is_keras_file(path)) return inspect_keras_file(path);
  const io::ModelFile file = io::read_model_file(path);
  return file.saved_model ? inspect_saved_model(file.path.parent_path(), *file.saved_model)
                          : inspect_frozen_graph(file.path, file.graph_def);
}

}  // namespace

ModelInfo inspect_model(const fs::path& path) {
  return with_context(fmt::format("inspect_model(\"{}\")", path.string()), [&] {
    ModelInfo info = inspect_any(path);
    std::ranges::sort(info.variables, natural_less, &VariableInfo::key);
    return info;
  });
}

}  // namespace tenrill
