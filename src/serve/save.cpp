// Writing an optimised model.

#include <algorithm>

#include "base/fail.h"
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

}  // namespace

void save_optimized(const Runner& runner, const std::filesystem::path& folder) {
  const auto [state, settings] = runner.exclusive([](const std::unique_ptr<Engine>& engine) {
    if (!engine->is_optimized()) fail(ErrorCode::unimplemented, "it {}", engine->notes().at(0));
    return std::pair(engine->snapshot(), engine->settings());
  });
  const Source& source = runner.source();
  io::SavedModelContents contents{.assets = asset_variables(state, source)};
  optimizer::Names kept;
  for (const auto& [name, path] : contents.assets) kept.insert(name);
  const proto::GraphDef definition = io::parse_graph_def(source.graph_def);
  Emitted emitted =
      optimizer::optimize_portably(optimizer::Outline(definition), state, source.signatures, kept);
  std::erase_if(contents.assets,
                [&](const auto& asset) { return !emitted.resources.contains(asset.first); });
  contents.signatures = signatures_of(source, emitted);
  contents.graph = std::move(emitted.graph);
  if (!source.tags.empty()) contents.tags = source.tags;
  contents.state = std::move(emitted.resources);
  contents.state.merge(emitted.weights);
  contents.other_files[settings_file] = to_json(settings);
  io::write_saved_model(folder, std::move(contents));
}

}  // namespace tenrill
