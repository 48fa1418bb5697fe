#include "serve/signature_info.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/natural_order.h"
#include "graph/endpoints.h"
#include "proto/object_graph.h"

namespace tenrill {
namespace {

void sort_by_name(auto& items) {
  std::ranges::sort(items, natural_less, [](const auto& item) -> auto& { return item.name; });
}

class SignatureReader {
 public:
  explicit SignatureReader(const proto::GraphDef& graph)
      // Up to this version, an empty shape meant an unknown one as well as a scalar.
      : empty_shape_is_unknown_(!graph.versions || graph.versions->producer <= 21) {
    for (const proto::NodeDef& node : graph.node) {
      if (node.op == "PlaceholderWithDefault") nodes_with_default_.insert(node.name);
      if (node.op == "NoOp") groups_.insert(node.name);
    }
  }

  [[nodiscard]] SignatureInfo read(const std::string& name, const proto::SignatureDef& def) const {
    SignatureInfo signature{name, {}, {}};
    for (const auto& [key, tensor] : def.inputs) add(key, tensor, signature.inputs);
    for (const auto& [key, tensor] : def.outputs) {
      // TensorFlow 1 can list an operation, such as a training step, as an output with no dtype.
      const std::string_view node = proto::source_node(tensor.name);
      if (!node.empty() && (tensor.dtype == DType{} || groups_.contains(node))) {
        signature.targets.emplace_back(node);
      } else {
        add(key, tensor, signature.outputs);
      }
    }
    for (TensorInfo& input : signature.inputs) {
      input.optional = def.defaults.contains(input.name) ||
                       nodes_with_default_.contains(proto::source_node(input.graph_name));
    }
    sort_by_name(signature.inputs);
    sort_by_name(signature.outputs);
    return signature;
  }

 private:
  [[nodiscard]] Shape shape_of(const proto::TensorInfo& tensor) const {
    if (!tensor.tensor_shape || (empty_shape_is_unknown_ && tensor.tensor_shape->dim.empty())) {
      return Shape::unknown_rank();
    }
    return proto::to_shape(*tensor.tensor_shape);
  }

  void add(const std::string& name, const proto::TensorInfo& tensor,
           std::vector<TensorInfo>& list) const {
    const DType dtype = proto::without_reference(tensor.dtype);
    const Shape shape = shape_of(tensor);
    if (tensor.composite_tensor) {
      for (int index = 0; const proto::TensorInfo& part : tensor.composite_tensor->components) {
        add(fmt::format("{}.{}", name, index++), part, list);
      }
    } else if (const auto& sparse = tensor.coo_sparse) {
      constexpr std::int64_t any = Shape::unknown;
      const std::int64_t rank = shape.has_rank() ? std::ssize(shape.dims()) : any;
      list.push_back({name + ".indices", DType::int64, {any, rank}, sparse->indices_tensor_name});
      list.push_back({name + ".values", dtype, {any}, sparse->values_tensor_name});
      list.push_back(
          {name + ".dense_shape", DType::int64, {rank}, sparse->dense_shape_tensor_name});
    } else {
      list.push_back({name, dtype, shape, tensor.name});
    }
  }

  bool empty_shape_is_unknown_;
  std::set<std::string_view> nodes_with_default_;
  std::set<std::string_view> groups_;
};

// A signature that returns nothing, such as a reset, names no node. The object graph names its
// function, and one node calls that.
std::vector<std::string> calls_of(std::string_view signature, const proto::MetaGraphDef& meta_graph,
                                  const proto::GraphDef& definition) {
  const auto objects = proto::parse<proto::SavedObjectGraph>(meta_graph.object_graph_def).nodes;
  std::size_t id = 0;
  for (const std::string_view step : {std::string_view("signatures"), signature}) {
    if (id >= objects.size()) return {};
    const auto child =
        std::ranges::find(objects[id].children, step, &proto::ObjectReference::local_name);
    if (child == objects[id].children.end()) return {};
    id = static_cast<std::size_t>(child->node_id);
  }
  if (id >= objects.size()) return {};
  const auto& function = objects[id].bare_concrete_function;
  if (!function) return {};
  for (const proto::NodeDef& node : definition.node) {
    const auto called = node.attr.find("f");
    if (called != node.attr.end() && !called->second.func.empty() &&
        called->second.func[0].name == function->concrete_function_name) {
      return {node.name};
    }
  }
  return {};
}

// Every output of the nodes that nothing uses, but for those that callers cannot read.
std::vector<std::string> likely_fetches(const GraphState& graph, const Sinks& sinks) {
  std::vector<std::string> fetches;
  for (const std::string& name : sinks.results) {
    const capi::Operation node = graph.operation(name);
    for (int index = 0; index < capi::output_count(node); ++index) {
      const DType dtype = capi::dtype_of({node, index});
      if (dtype == DType::resource || dtype == DType::variant) continue;
      fetches.push_back(index == 0 ? name : capi::name_of(capi::Output{node, index}));
    }
  }
  return fetches;
}

}  // namespace

std::vector<SignatureInfo> declared_signatures(const proto::MetaGraphDef& meta_graph,
                                               const proto::GraphDef& definition) {
  const SignatureReader reader(definition);
  std::vector<SignatureInfo> signatures;
  for (const auto& [name, def] : meta_graph.signature_def) {
    if (name.starts_with("__saved_model_")) continue;
    signatures.push_back(reader.read(name, def));
    if (def.outputs.empty()) signatures.back().targets = calls_of(name, meta_graph, definition);
  }
  sort_by_name(signatures);
  return signatures;
}

TensorInfo graph_tensor_info(const GraphState& graph, std::string_view name) {
  const capi::Output output = graph.output(name);
  return {std::string(name), capi::dtype_of(output), graph.shape(output), capi::name_of(output)};
}

SignatureInfo graph_signature(const GraphState& graph, const proto::GraphDef& definition,
                              const std::vector<std::string>& feeds,
                              const std::vector<std::string>& fetches) {
  const Sinks sinks = fetches.empty() ? find_sinks(definition) : Sinks();
  const std::vector<std::string> wanted = fetches.empty() ? likely_fetches(graph, sinks) : fetches;
  SignatureInfo signature{std::string(default_signature_name), {}, {}};
  for (const std::string& name : wanted)
    signature.outputs.push_back(graph_tensor_info(graph, name));
  for (const std::string& name : feeds) signature.inputs.push_back(graph_tensor_info(graph, name));

  for (const Placeholder& placeholder : placeholders_for(definition, wanted, feeds)) {
    if (!feeds.empty() && !placeholder.has_default) {
      fail("the fetches ({}) also need \"{}\", which is not among the feeds", quoted_list(wanted),
           placeholder.name);
    }
    signature.inputs.push_back(graph_tensor_info(graph, placeholder.name));
    signature.inputs.back().optional = placeholder.has_default;
  }
  // People also want to know what the targets take.
  for (const Placeholder& placeholder : placeholders_for(definition, sinks.targets, feeds)) {
    if (std::ranges::count(signature.inputs, placeholder.name, &TensorInfo::name) > 0) continue;
    signature.inputs.push_back(graph_tensor_info(graph, placeholder.name));
    signature.inputs.back().optional = placeholder.has_default || !wanted.empty();
  }
  sort_by_name(signature.inputs);
  sort_by_name(signature.outputs);
  return signature;
}

}  // namespace tenrill
