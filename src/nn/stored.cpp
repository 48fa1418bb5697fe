#include "nn/stored.h"

#include "ops/common.h"

namespace tenrill::nn {

TensorMap values_of(const VariableMap& variables) {
  TensorMap values;
  for (const auto& [key, variable] : variables) values.emplace(key, variable.read());
  return values;
}

void require_fit(std::string_view name, const Variable& variable, const Tensor& value) {
  if (value.dtype() == variable.dtype() && variable.shape().is_compatible_with(value.shape())) {
    return;
  }
  fail("the value for \"{}\" is {}; expected {}", name, ops::describe(value),
       describe(variable.dtype(), variable.shape()));
}

void require_match(const VariableMap& variables, const TensorMap& values) {
  for (const auto& [key, variable] : variables) {
    if (!values.contains(key)) {
      fail("there is no value for \"{}\". There are: {}.", key, quoted_list(values));
    }
    require_fit(key, variable, values.at(key));
  }
  for (const auto& [key, value] : values) {
    if (!variables.contains(key)) {
      fail("there is no variable for \"{}\". There are: {}.", key, quoted_list(variables));
    }
  }
}

void assign_all(const VariableMap& variables, const TensorMap& values) {
  require_match(variables, values);
  for (const auto& [key, variable] : variables) variable.assign(values.at(key));
}

void put_under(std::string_view prefix, const TensorMap& values, TensorMap& all) {
  for (const auto& [key, value] : values) all[std::string(prefix) + key] = value;
}

TensorMap found_under(std::string_view prefix, const TensorMap& all) {
  TensorMap values;
  for (const auto& [key, value] : all) {
    if (key.starts_with(prefix)) values.emplace(key.substr(prefix.size()), value);
  }
  return values;
}

}  // namespace tenrill::nn
