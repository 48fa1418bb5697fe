// Writing an optimised model, as a SavedModel or a frozen graph.

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "io/atomic_file.h"
#include "io/model_file.h"
#include "io/saved_model_writer.h"
#include "serve/optimizer/optimize.h"
#include "serve/trial.h"

namespace tenrill {
namespace {

using optimizer::Emitted;
using NewNames = proto::Map<std::string>;

NewNames new_names(const std::vector<TensorInfo>& tensors, const std::vector<std::string>& names) {
  NewNames renamed;
  for (std::size_t i = 0; i < tensors.size(); ++i) renamed[tensors[i].graph_name] = names[i];
  return renamed;
}

// What is no tensor is an operation that the signature runs.
void rename(proto::TensorInfo& tensor, const NewNames& names, const std::string& operation) {
  if (tensor.composite_tensor) {
    for (proto::TensorInfo& part : tensor.composite_tensor->components)
      rename(part, names, operation);
  } else if (auto& sparse = tensor.coo_sparse) {
    for (std::string* name : {&sparse->values_tensor_name, &sparse->indices_tensor_name,
                              &sparse->dense_shape_tensor_name}) {
      *name = names.at(*name);
    }
  } else {
    tensor.name = names.contains(tensor.name) ? names.at(tensor.name) : operation;
  }
}

proto::SignatureDef declaration_of(const SignatureInfo& signature, const Emitted& emitted,
                                   const Emitted::Ends& ends) {
  const auto describe = [](const TensorInfo& tensor) {
    return proto::TensorInfo{
        {}, tensor.graph_name, tensor.dtype, proto::from_shape(tensor.shape), {}, {}};
  };
  const optimizer::NodeIndex nodes(emitted.graph.node);
  proto::SignatureDef declared;
  for (std::size_t i = 0; i < signature.inputs.size(); ++i) {
    const TensorInfo& input = signature.inputs[i];
    // A frozen graph also lists the inputs that only its targets take.
    if (!input.optional || nodes.find(ends.inputs[i])->op != "Placeholder")
      declared.inputs[input.name] = describe(input);
  }
  for (const TensorInfo& output : signature.outputs)
    declared.outputs[output.name] = describe(output);
  return declared;
}

proto::Map<proto::SignatureDef> signatures_of(const Source& source, const Emitted& emitted) {
  proto::Map<proto::SignatureDef> all;
  for (std::size_t i = 0; i < source.signatures.size(); ++i) {
    const SignatureInfo& signature = source.signatures[i];
    const Emitted::Ends& ends = emitted.entries[i];
    const auto found = source.declared.find(signature.name);
    proto::SignatureDef& declared = all[signature.name] =
        found != source.declared.end() ? found->second : declaration_of(signature, emitted, ends);
    if (declared.outputs.empty()) declared.outputs["done"] = {};
    for (auto& [name, input] : declared.inputs)
      rename(input, new_names(signature.inputs, ends.inputs), "");
    for (auto& [name, output] : declared.outputs)
      rename(output, new_names(signature.outputs, ends.outputs), ends.targets.at(0));
  }
  return all;
}

// By the variable that holds it, each asset's path. Those variables have to follow the folder.
proto::Map<std::filesystem::path> asset_variables(const io::State& state, const Source& source) {
  proto::Map<std::filesystem::path> paths;
  for (const auto& [name, resource] : state) {
    const Tensor& value = resource.values.at(0);
    if (resource.is_table() || value.dtype() != DType::string || value.rank() != 0) continue;
    for (const io::Asset& asset : source.assets) {
      if (asset.path.string() == value.item<std::string>()) paths[name] = asset.path;
    }
  }
  return paths;
}

std::pair<io::State, Settings> optimized_state(const Runner& runner) {
  return runner.exclusive([](const std::unique_ptr<Engine>& engine) {
    if (!engine->is_optimized()) fail(ErrorCode::unimplemented, "it {}", engine->notes().at(0));
    return std::pair(engine->snapshot(), engine->settings());
  });
}

// Puts the weights into the nodes that read them.
void embed_weights(Emitted& emitted) {
  std::erase_if(emitted.graph.node,
                [&](const proto::NodeDef& node) { return emitted.weights.contains(node.name); });
  for (proto::NodeDef& node : emitted.graph.node) {
    const auto weight = emitted.weights.find(node.input.empty() ? "" : node.input[0]);
    if (weight == emitted.weights.end()) continue;
    const Tensor& value = weight->second.values.at(0);
    node = io::make_node(node.name, "Const", {}, {{"dtype", value.dtype()}, {"value", value}});
  }
}

// The ends get the signature's names, and all other nodes a prefix that keeps them apart.
void name_ends(Emitted& emitted, const SignatureInfo& signature) {
  const Emitted::Ends& ends = emitted.entries.at(0);
  NewNames names;
  std::set<std::string> taken;
  const auto name_end = [&](const std::string& tensor, const std::string& wanted) {
    std::string name = io::node_name(wanted);
    while (!taken.insert(name).second) name += '_';
    names[std::string(proto::source_node(tensor))] = name;
  };
  for (std::size_t i = 0; i < ends.inputs.size(); ++i)
    name_end(ends.inputs[i], signature.inputs[i].name);
  for (std::size_t i = 0; i < ends.outputs.size(); ++i)
    name_end(ends.outputs[i], signature.outputs[i].name);
  std::erase_if(emitted.graph.node,
                [&](const auto& node) { return node.name == ends.targets.at(0); });
  const auto renamed = [&](std::string_view old) {
    const auto found = names.find(old);
    return found != names.end() ? found->second : fmt::format("tenrill.frozen/{}", old);
  };
  for (proto::NodeDef& node : emitted.graph.node) {
    node.name = renamed(node.name);
    for (std::string& input : node.input) {
      const std::string source(proto::source_node(input));
      input.replace(input.starts_with('^') ? 1 : 0, source.size(), renamed(source));
    }
  }
}

}  // namespace

void save_frozen(const Runner& runner, const SignatureInfo& signature,
                 const std::filesystem::path& file) {
  const io::State state = optimized_state(runner).first;
  const proto::GraphDef definition = io::parse_graph_def(runner.source().graph_def);
  optimizer::Names kept;
  for (const auto& [name, path] : asset_variables(state, runner.source())) kept.insert(name);
  Emitted emitted =
      optimizer::optimize_portably(optimizer::Outline(definition), state, {&signature, 1}, kept);
  if (!emitted.resources.empty()) {
    fail(ErrorCode::unimplemented,
         "a frozen graph cannot hold tables, assets or variables that change. It needs {}.",
         quoted_list(emitted.resources));
  }
  embed_weights(emitted);
  name_ends(emitted, signature);
  io::write_file(file, proto::serialize(emitted.graph));
}

io::SavedModelContents optimized_contents(const Source& source, const proto::GraphDef& definition,
                                          const io::State& state) {
  io::SavedModelContents contents{.assets = asset_variables(state, source)};
  optimizer::Names kept;
  for (const auto& [name, path] : contents.assets) kept.insert(name);
  Emitted emitted =
      optimizer::optimize_portably(optimizer::Outline(definition), state, source.signatures, kept);
  std::erase_if(contents.assets,
                [&](const auto& asset) { return !emitted.resources.contains(asset.first); });
  contents.signatures = signatures_of(source, emitted);
  contents.graph = std::move(emitted.graph);
  if (!source.tags.empty()) contents.tags = source.tags;
  contents.state = std::move(emitted.resources);
  contents.state.merge(emitted.weights);
  return contents;
}

void save_optimized(const Runner& runner, const std::filesystem::path& folder) {
  const auto [state, settings] = optimized_state(runner);
  const Source& source = runner.source();
  io::SavedModelContents contents =
      optimized_contents(source, io::parse_graph_def(source.graph_def), state);
  contents.other_files[settings_file] = to_json(settings);
  io::write_saved_model(folder, std::move(contents));
}

}  // namespace tenrill
