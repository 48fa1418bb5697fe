// Laying traced functions out as a SavedModel: a graph for sessions, and objects for Python.

#include "io/export/export.h"

#include <tenrill/core/eager_scope.h>
#include <tenrill/core/literal.h>
#include <tenrill/graph/graph.h>

#include <algorithm>

#include "base/fail.h"
#include "core/thread_state.h"
#include "function/call.h"
#include "io/export/portable.h"
#include "io/export/python_objects.h"
#include "state/access.h"

namespace tenrill {
namespace io {
namespace {

bool writes_a_table(const Graph& graph) {
  return std::ranges::any_of(graph.functions(), [](const Function& function) {
    return std::ranges::any_of(state_of(function).definition().node_def, [](const auto& node) {
      return node.op.starts_with("LookupTableInsert") || node.op.starts_with("LookupTableRemove") ||
             node.op.starts_with("LookupTableImport");
    });
  });
}

proto::TensorInfo tensor_info(const Tensor& tensor, const Shape& shape) {
  return {{}, graph_name(tensor), tensor.dtype(), proto::from_shape(shape), {}, {}};
}

class Layout {
 public:
  Layout(const std::vector<TracedSignature>& signatures, const Holdings& holdings) {
    for (const TracedSignature& signature : signatures) {
      graph_.add_function(signature.by_position);
      graph_.add_function(signature.by_name);
    }
    const bool tables_change = writes_a_table(graph_);
    const GraphScope scope(graph_);
    for (const auto& [kind, tensor] : holdings.items()) {
      if (kind == Holdings::Kind::variable) add_variable(tensor);
      if (kind == Holdings::Kind::table) add_table(tensor, tables_change);
      if (kind == Holdings::Kind::asset) add_asset(tensor.item<std::string>());
      if (kind == Holdings::Kind::constant) add_constant(tensor);
    }
    for (const TracedSignature& signature : signatures) {
      with_context(fmt::format("signature \"{}\"", signature.name),
                   [&] { add_signature(signature); });
    }
  }

  SavedModelContents finish() {
    contents_.graph = proto::parse<proto::GraphDef>(graph_.to_graph_def());
    make_portable(contents_.graph);
    contents_.object_graph = objects_.for_model();
    contents_.checkpoint_objects = objects_.for_checkpoint();
    return std::move(contents_);
  }

 private:
  // A holding, in the graph and among the objects.
  struct Place {
    Tensor tensor;
    std::int32_t object;
  };

  Operation add_storage(const std::string& name, const Tensor& value, const Shape& shape) {
    const Operation node =
        graph_.add("VarHandleOp", {}, {{"dtype", value.dtype()}, {"shape", shape}}, name);
    contents_.state[node.name()] = {proto::parse<proto::NodeDef>(node.to_node_def()), {value}};
    return node;
  }

  void add_variable(const Tensor& handle) {
    const detail::VariableInfo& info = *TensorAccess::state(handle).variable;
    const Tensor value = [&] {
      const EagerScope eagerly;
      return VariableAccess::variable(handle).read();
    }();
    const Operation node = add_storage(node_name(info.name), value, info.shape);
    places_.push_back({node.output(), objects_.add_variable(info)});
    contents_.checkpoint_keys[node.name()] = objects_.key_of(places_.back().object);
  }

  void add_table(const Tensor& handle, bool is_written) {
    const std::string name = fmt::format("tenrill.table_{}", places_.size());
    const TableFunctions table = [&] {
      const EagerScope eagerly;
      return table_functions(handle, name, is_written);
    }();
    graph_.add_function(table.create);
    const Tensor made = graph_.add(table.op, {}, table.attributes, name).output();
    contents_.initializers.push_back(producer(call(table.fill, {made}).at(0)).name());
    places_.push_back({made, objects_.add_table(table)});
  }

  // A loader gives the path only to the init op, so a variable keeps it.
  void add_asset(const std::filesystem::path& path) {
    const std::size_t index = contents_.assets.size();
    const Operation node = add_storage(fmt::format("tenrill.asset_{:09}", index), tensor(""), {});
    contents_.assets[node.name()] = path;
    places_.push_back({dispatch("ReadVariableOp", {node.output()}, {{"dtype", DType::string}})[0],
                       objects_.add_asset(index)});
  }

  void add_constant(const Tensor& value) {
    const Tensor node = graph_.constant(value);
    places_.push_back({node, objects_.add_constant(producer(node).name())});
  }

  void add_signature(const TracedSignature& signature) {
    proto::SignatureDef& declared = contents_.signatures[signature.name];
    declared.method_name = "tensorflow/serving/predict";
    std::vector<Tensor> arguments;
    for (const auto& [name, dtype, shape] : signature.sorted_inputs()) {
      arguments.push_back(graph_.placeholder(dtype, shape, node_name(signature.name + "_" + name)));
      declared.inputs[name] = tensor_info(arguments.back(), shape);
    }
    std::vector<std::int32_t> held;
    for (const std::size_t position : signature.held) {
      arguments.push_back(places_[position].tensor);
      held.push_back(places_[position].object);
    }
    const std::vector<Tensor> results = call(signature.by_name, arguments);
    for (std::size_t i = 0; i < results.size(); ++i)
      declared.outputs[signature.outputs[i].name] =
          tensor_info(results[i], signature.outputs[i].shape);
    objects_.add_signature(signature, held);
  }

  Graph graph_;
  PythonObjects objects_;
  SavedModelContents contents_;
  std::vector<Place> places_;
};

void write_export(const std::filesystem::path& folder,
                  const std::map<std::string, ExportedFunction>& functions, const char* alias) {
  with_context(fmt::format("export_saved_model(\"{}\")", folder.string()),
               [&] { write_saved_model(folder, lay_out(functions, alias)); });
}

}  // namespace

SavedModelContents lay_out(const std::map<std::string, ExportedFunction>& functions,
                           const char* alias) {
  if (functions.empty()) fail("there is no signature");
  const ModeScope apart(nullptr, nullptr, nullptr);  // from the caller's trace, tapes and device
  Holdings holdings;
  for (const auto& [name, function] : functions) {
    for (const Variable& variable : function.variables) holdings.add(variable.handle());
  }
  std::vector<TracedSignature> signatures;
  for (const auto& named : functions) {
    with_context(fmt::format("signature \"{}\"", named.first), [&] {
      signatures.push_back(trace_signature(named.first, named.second, holdings));
    });
  }
  if (alias != nullptr) signatures.push_back(alias_of(signatures.front(), alias, holdings));
  return Layout(signatures, holdings).finish();
}

}  // namespace io

Tensor asset(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path whole = std::filesystem::absolute(path, error).lexically_normal();
  if (!whole.has_filename()) whole = whole.parent_path();
  if (!std::filesystem::exists(whole, error))
    fail(ErrorCode::not_found, "asset(\"{}\"): there is no such file or folder", path.string());
  Tensor text = tensor(whole.string());
  TensorAccess::state(text).is_asset = true;
  return text;
}

void export_saved_model(const std::filesystem::path& folder,
                        const std::map<std::string, ExportedFunction>& signatures) {
  io::write_export(folder, signatures, nullptr);
}

void export_saved_model(const std::filesystem::path& folder, const ExportedFunction& function) {
  io::write_export(folder, {{"serve", function}}, "serving_default");
}

}  // namespace tenrill
