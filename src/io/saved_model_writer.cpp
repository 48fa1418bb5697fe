#include "io/saved_model_writer.h"

#include <tenrill/core/literal.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "io/atomic_file.h"
#include "io/atomic_folder.h"
#include "io/checkpoint.h"
#include "io/files.h"
#include "io/model_file.h"

namespace tenrill::io {
namespace {

namespace fs = std::filesystem;
using Nodes = std::vector<proto::NodeDef>;

constexpr std::string_view own_mark = "tenrill";

// A graph that was written before may have some of these names.
std::string free_scope(const Nodes& nodes) {
  std::string scope = "save";
  while (std::ranges::any_of(nodes, [&](const auto& node) { return node.name.starts_with(scope); }))
    scope += '_';
  return scope + '/';
}

std::string add_constant(Nodes& nodes, std::string name, const Tensor& value) {
  nodes.push_back(
      make_node(std::move(name), "Const", {}, {{"dtype", value.dtype()}, {"value", value}}));
  return nodes.back().name;
}

// The checkpoint's tensors, in one order.
struct Listing {
  explicit Listing(const SavedModelContents& contents) {
    for (const auto& [node, resource] : contents.state) {
      const auto own_key = contents.checkpoint_keys.find(node);
      const std::string& name = own_key == contents.checkpoint_keys.end() ? node : own_key->second;
      for (std::size_t i = 0; i < resource.values.size(); ++i) {
        add(!resource.is_table() ? name : name + (i == 0 ? "-keys" : "-values"),
            resource.values[i]);
      }
    }
  }

  void add(std::string key, const Tensor& value) {
    keys.push_back(std::move(key));
    values.push_back(value);
    dtypes.push_back(value.dtype());
  }

  // Adds what SaveV2 and RestoreV2 take first, and gives its names.
  std::vector<std::string> add_arguments(Nodes& nodes, const std::string& scope,
                                         const std::string& prefix) const {
    const std::vector<std::string> no_slices(keys.size());
    return {add_constant(nodes, scope + "filename", tensor(prefix)),
            add_constant(nodes, scope + "keys", Tensor::copy(keys, {keys.size()})),
            add_constant(nodes, scope + "slices", Tensor::copy(no_slices, {keys.size()}))};
  }

  std::vector<std::string> keys;
  std::vector<Tensor> values;
  std::vector<DType> dtypes;
};

void write_checkpoint(const Listing& listing, const fs::path& prefix) {
  proto::GraphDef graph;
  std::vector<std::string> inputs = listing.add_arguments(graph.node, "", prefix.string());
  for (std::size_t i = 0; i < listing.values.size(); ++i) {
    inputs.push_back(fmt::format("value{}", i));
    graph.node.push_back(
        make_node(inputs.back(), "Placeholder", {}, {{"dtype", listing.dtypes[i]}}));
  }
  graph.node.push_back(make_node("save", "SaveV2", inputs, {{"dtypes", listing.dtypes}}));
  const SessionState session(std::make_shared<GraphState>(proto::serialize(graph), graph),
                             {.intra_op_threads = 1, .device = "cpu"}, {.grappler = false});
  std::vector<FedValue> feeds;
  for (const Tensor& value : listing.values) {
    const capi::Output place = session.graph().output(fmt::format("value{}", feeds.size()));
    feeds.push_back({{place, InputUse::reads}, &value});
  }
  const capi::Operation save = session.graph().operation("save");
  session.run(feeds, {}, {}, {&save, 1});
}

// Python finds the variables through the collection.
void add_saver(proto::MetaGraphDef& meta_graph, Nodes& nodes, const std::string& scope,
               const State& state, const Listing& listing) {
  const std::vector<std::string> arguments = listing.add_arguments(nodes, scope, "model");
  nodes.push_back(make_node(scope + "load", "RestoreV2", arguments, {{"dtypes", listing.dtypes}}));
  std::vector<std::string> saved = arguments;
  std::vector<std::string> writers;
  for (const auto& [name, resource] : state) {
    const std::string reader = fmt::format("{}read/{}", scope, name);
    const std::string writer = fmt::format("{}write/{}", scope, name);
    std::vector<std::string> loaded;
    for (std::size_t i = 0; i < resource.values.size(); ++i) {
      loaded.push_back(fmt::format("{}load:{}", scope, saved.size() - arguments.size()));
      saved.push_back(fmt::format("{}:{}", reader, i));
    }
    nodes.push_back(reader_of(resource, reader));
    nodes.push_back(writer_of(resource, writer, loaded));
    writers.push_back('^' + writer);
    if (resource.is_table()) continue;
    meta_graph.collection_def["variables"].bytes_list.value.push_back(
        proto::serialize(proto::VariableDef{{}, name + ":0", writer, reader + ":0", true}));
  }
  nodes.push_back(make_node(scope + "store", "SaveV2", saved, {{"dtypes", listing.dtypes}}));
  nodes.push_back(make_node(scope + "stored", "Identity", {arguments[0], '^' + scope + "store"},
                            {{"T", DType::string}}));
  nodes.push_back(make_node(scope + "restore_all", "NoOp", writers));
  constexpr int second_format = 2;
  meta_graph.saver_def = {
      {}, arguments[0] + ":0", scope + "stored:0", scope + "restore_all", second_format};
}

void add_init_op(proto::MetaGraphDef& meta_graph, Nodes& nodes, const std::string& scope,
                 const SavedModelContents& contents, const fs::path& folder) {
  std::vector<std::string> writers;
  if (!contents.assets.empty()) fs::create_directory(folder / "assets");
  std::map<fs::path, std::string> copies;
  for (const auto& [variable, path] : contents.assets) {
    std::string& name = copies[path];
    if (name.empty()) {
      name = path.filename();
      while (fs::exists(folder / "assets" / name)) name.insert(0, "_");
      fs::copy(path, folder / "assets" / name, fs::copy_options::recursive);
    }
    const std::string node = fmt::format("{}asset{}", scope, writers.size());
    add_constant(nodes, node, tensor(name));
    nodes.push_back(writer_of(contents.state.at(variable), node + "/write", {node}));
    writers.push_back('^' + nodes.back().name);
    proto::AssetFileDef& asset = meta_graph.asset_file_def.emplace_back();
    asset.tensor_info.name = node + ":0";
    asset.filename = name;
  }
  for (const std::string& node : contents.initializers) writers.push_back('^' + node);
  if (writers.empty()) return;
  nodes.push_back(make_node(scope + "init", "NoOp", writers));
  meta_graph.collection_def["saved_model_main_op"].node_list.value = {scope + "init"};
}

// The files of a model that was written here; none for any other.
std::set<fs::path> own_files(const fs::path& folder, const SavedModelContents& contents) {
  std::optional<proto::SavedModel> model;
  try {
    model = read_model_file(folder / "saved_model.pb").saved_model;
  } catch (const Error&) {
    return {};
  }
  if (!model || model->meta_graphs.size() != 1 ||
      model->meta_graphs[0].meta_info_def.meta_graph_version != own_mark ||
      model->meta_graphs[0].object_graph_def.empty() != contents.object_graph.empty()) {
    return {};
  }
  std::set<fs::path> files{"saved_model.pb", "variables/variables.index",
                           "variables/variables.data-00000-of-00001"};
  for (const auto& [name, text] : contents.other_files) files.insert(name);
  for (const proto::AssetFileDef& asset : model->meta_graphs[0].asset_file_def)
    files.insert(fs::path("assets") / asset.filename);
  return files;
}

void require_replaceable(const fs::path& folder, const SavedModelContents& contents) {
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder)) fail(ErrorCode::already_exists, "it is a file, not a folder");
  const std::set<fs::path> own = own_files(folder, contents);
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path name = entry->path().lexically_relative(folder);
    if (own.contains(name)) {
      entry.disable_recursion_pending();
    } else if (own.empty() || (name != "assets" && name != "variables")) {
      fail(ErrorCode::already_exists,
           "the folder has \"{}\", which tenrill did not write for such a model. Choose another.",
           name.string());
    }
  }
}

}  // namespace

void write_saved_model(const fs::path& folder, SavedModelContents contents) try {
  const AtomicFolder draft(folder);
  require_replaceable(draft.target(), contents);
  proto::SavedModel model;
  model.saved_model_schema_version = 1;
  proto::MetaGraphDef& meta_graph = model.meta_graphs.emplace_back();
  meta_graph.meta_info_def.meta_graph_version = own_mark;
  meta_graph.meta_info_def.tags = contents.tags;
  meta_graph.meta_info_def.tensorflow_version = capi::api().version;
  meta_graph.signature_def = contents.signatures;
  const std::string scope = free_scope(contents.graph.node);
  fs::create_directory(draft.path() / "variables");
  meta_graph.object_graph_def = contents.object_graph;
  Listing listing(contents);
  if (!contents.state.empty())
    add_saver(meta_graph, contents.graph.node, scope, contents.state, listing);
  if (!contents.checkpoint_objects.empty())
    listing.add(object_graph_key, tensor(contents.checkpoint_objects));
  if (!listing.keys.empty()) write_checkpoint(listing, draft.path() / "variables/variables");
  add_init_op(meta_graph, contents.graph.node, scope, contents, draft.path());
  meta_graph.graph_def = proto::serialize(contents.graph);
  write_file(draft.path() / "saved_model.pb", proto::serialize(model));
  for (const auto& [name, text] : contents.other_files) write_file(draft.path() / name, text);
  require_replaceable(draft.target(), contents);  // again, since writing can take long
  draft.commit();
} catch (const fs::filesystem_error& error) {
  fail_with_errno(error.code().value(), fmt::format("use \"{}\"", error.path1().string()));
}

}  // namespace tenrill::io
