#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/shape.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capi/api.h"
#include "capi/host_tensor.h"
#include "capi/operation.h"

namespace tenrill::capi {

/// The serialized OpList of every op that the runtime has.
std::string all_ops();

/// Loads a library of custom ops for good, and returns their serialized OpList.
std::string load_op_library(const std::string& path);

/// A node to add. Its inputs match its op's arguments in number and in being lists.
struct NodeSpec {
  struct Argument {
    std::vector<Output> tensors;
    bool is_list;
  };

  std::string type;
  std::string name;
  std::string device;
  std::vector<Argument> inputs;
  std::vector<Operation> control_inputs;
  std::vector<Operation> colocate_with;
  /// Names, and serialized AttrValues that are known to parse.
  std::vector<std::pair<const std::string*, std::string_view>> attributes;
};

/// How to import a GraphDef. Tensors in it are named by a node and an index.
struct ImportSpec {
  using TensorName = std::pair<std::string, int>;

  std::string prefix;
  std::string default_device;
  bool make_names_unique = false;
  bool make_prefix_unique = false;     ///< Change the prefix, and not the names under it.
  std::vector<std::string> new_names;  ///< Full names, for which the graph must have no node yet.
  std::vector<std::pair<TensorName, Output>> input_map;
  std::vector<std::pair<std::string, Operation>> control_map;
  std::vector<Operation> control_inputs;
  std::vector<TensorName> return_tensors;
  std::vector<std::string> return_operations;
};

struct ImportResults {
  std::vector<Output> tensors;
  std::vector<Operation> operations;
  std::vector<std::string> unknown_inputs;  ///< Keys of the input map that the GraphDef lacks.
};

/// A part of a graph, to make a function of.
struct FunctionSpec {
  std::string name;
  std::string description;
  std::vector<Operation> body;
  std::vector<Output> inputs;
  std::vector<Output> outputs;
  std::vector<std::string> output_names;  ///< One for each output, or none.
  std::vector<Operation> targets;
};

/// A graph, and the functions that it calls. Every handle given to it is one of its own.
class Graph {
 public:
  Graph();

  Operation add(const NodeSpec& node);
  ImportResults import(std::string_view graph_def, const ImportSpec& spec);
  void add_function(std::string_view function_def);
  /// Adds to what shape inference knows of an output.
  void set_shape(Output output, const Shape& shape);
  /// Tells shape inference what the variable behind a resource holds.
  void set_variable_type(Output output, DType dtype, const Shape& shape);

  /// Null if there is none of that name.
  [[nodiscard]] Operation find(const std::string& name) const;
  [[nodiscard]] std::vector<Operation> operations() const;
  /// What shape inference knows of an output.
  [[nodiscard]] Shape shape_of(Output output) const;
  /// The value of an output that follows from constants alone; otherwise an empty handle.
  [[nodiscard]] HostTensor constant_value(Output output) const;
  /// The serialized OpDef of a registered op, or of one of this graph's functions.
  [[nodiscard]] std::optional<std::string> op_def(const std::string& type) const;

  [[nodiscard]] std::string to_graph_def() const;
  [[nodiscard]] std::string to_function_def(const FunctionSpec& spec) const;
  /// The serialized FunctionDefs of its library.
  [[nodiscard]] std::vector<std::string> function_defs() const;

  [[nodiscard]] TF_Graph* get() const noexcept { return graph_.get(); }

 private:
  Owned<TF_Graph, &Api::TF_DeleteGraph> graph_;
};

}  // namespace tenrill::capi
