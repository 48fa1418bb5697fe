#pragma once

#include <tenrill/base/dtype.h>

#include <string>
#include <string_view>
#include <vector>

#include "capi/api.h"

// Reading a graph's nodes. Consumers and control outputs change as nodes are added, so the caller
// keeps those reads apart from that.
namespace tenrill::capi {

/// A node of a graph, valid while the graph lives.
using Operation = TF_Operation*;

/// One output of a node. Its index is in range: TensorFlow crashes otherwise.
using Output = TF_Output;

/// One input of a node.
using Input = TF_Input;

inline bool operator==(Output a, Output b) { return a.oper == b.oper && a.index == b.index; }

[[nodiscard]] std::string_view name_of(Operation operation);
/// The tensor's full name: "node:index".
[[nodiscard]] std::string name_of(Output output);
[[nodiscard]] std::string_view type_of(Operation operation);
[[nodiscard]] std::string device_of(Operation operation);
[[nodiscard]] int output_count(Operation operation);
/// How many tensors one of its op's inputs or outputs stands for.
[[nodiscard]] int input_length(Operation operation, const std::string& argument);
[[nodiscard]] int output_length(Operation operation, const std::string& argument);
/// The dtype of the values, also for a reference to a TF1 variable.
[[nodiscard]] DType dtype_of(Output output);

[[nodiscard]] std::vector<Output> inputs_of(Operation operation);
[[nodiscard]] std::vector<Input> consumers_of(Output output);
[[nodiscard]] std::vector<Operation> control_inputs_of(Operation operation);
[[nodiscard]] std::vector<Operation> control_outputs_of(Operation operation);
[[nodiscard]] std::string node_def_of(Operation operation);

}  // namespace tenrill::capi
