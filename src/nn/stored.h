#pragma once

#include <tenrill/core/tensor_map.h>
#include <tenrill/nn/layer.h>

#include <map>
#include <string>
#include <string_view>

// Between variables and the named values that a checkpoint holds.
namespace tenrill::nn {

using VariableMap = std::map<std::string, Variable, std::less<>>;

/// Every variable of a layer, by the key that `Layer::state` gives it.
VariableMap variables_of(const Layer& layer);

/// Assigns to all of those, or to none, and lets the layers know.
void restore_variables(const Layer& layer, const TensorMap& values);

TensorMap values_of(const VariableMap& variables);

/// Throws unless the value can be assigned to the variable.
void require_fit(std::string_view name, const Variable& variable, const Tensor& value);
/// Throws unless each variable has a value that fits, and each value a variable.
void require_match(const VariableMap& variables, const TensorMap& values);
/// Assigns them all, or none.
void assign_all(const VariableMap& variables, const TensorMap& values);

/// Adds `values` to `all`, with `prefix` before each key.
void put_under(std::string_view prefix, const TensorMap& values, TensorMap& all);
/// The reverse.
TensorMap found_under(std::string_view prefix, const TensorMap& all);

}  // namespace tenrill::nn
