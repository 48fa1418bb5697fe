#include "c/values.h"

namespace tenrill::c {
namespace {

tenrill_error* update(const char* function, void (Variable::*change)(const Value&) const,
                      tenrill_variable* variable, const tenrill_value* value) {
  return guard(function,
               [&] { (get(variable)->variable.*change)(from<Value>(need(value, "value"))); });
}

}  // namespace

extern "C" {

tenrill_error* tenrill_variable_new(tenrill_tensor* value, tenrill_values options,
                                    tenrill_variable** variable) {
  return give(__func__, variable, [&] {
    Arguments given(options);
    VariableOptions chosen;
    given.option("name", chosen.name);
    given.option("trainable", chosen.trainable);
    given.option("shape", chosen.shape);
    given.finish();
    return Variable(*get(value), chosen);
  });
}

tenrill_error* tenrill_variable_info(tenrill_variable* variable, tenrill_info* info) {
  return give(__func__, info, [&] {
    const auto known = get(variable);
    return tenrill_info{known->name.c_str(), shape_view(known->shape),
                        static_cast<tenrill_dtype>(known->variable.dtype()),
                        known->variable.trainable() ? std::uint32_t{TENRILL_IS_TRAINABLE} : 0};
  });
}

tenrill_error* tenrill_variable_read(tenrill_variable* variable, tenrill_tensor** value) {
  return give(__func__, value, [&] { return get(variable)->variable.read(); });
}

tenrill_error* tenrill_variable_assign(tenrill_variable* variable, const tenrill_value* value) {
  return update(__func__, &Variable::assign, variable, value);
}

tenrill_error* tenrill_variable_assign_add(tenrill_variable* variable, const tenrill_value* value) {
  return update(__func__, &Variable::assign_add, variable, value);
}

tenrill_error* tenrill_variable_assign_sub(tenrill_variable* variable, const tenrill_value* value) {
  return update(__func__, &Variable::assign_sub, variable, value);
}

tenrill_error* tenrill_variable_resource(tenrill_variable* variable, tenrill_tensor** resource) {
  return give(__func__, resource, [&] { return get(variable)->variable.handle(); });
}

tenrill_error* tenrill_variable_initializer(tenrill_variable* variable,
                                            tenrill_operation** initializer) {
  return give(__func__, initializer, [&] { return get(variable)->variable.initializer(); });
}

}  // extern "C"
}  // namespace tenrill::c
