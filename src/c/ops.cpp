#include "c/values.h"

namespace tenrill::c {
extern "C" {

tenrill_error* tenrill_op(const char* op, tenrill_values arguments, tenrill_list** outputs) {
  return give(__func__, outputs, [&] {
    const std::string_view name = need_text(op, "op");
    const auto [inputs, attributes] = with_context(name, [&] { return OpArguments(arguments); });
    return list_of(dispatch(name, inputs, attributes));
  });
}

tenrill_error* tenrill_op_names(tenrill_list** names) {
  return give(__func__, names, [] { return list_of(op_names()); });
}

tenrill_error* tenrill_op_def(const char* op, tenrill_text** op_def) {
  return give(__func__, op_def, [&] { return tenrill::op_def(need_text(op, "op")); });
}

tenrill_error* tenrill_load_op_library(const char* path, tenrill_list** names) {
  return give(__func__, names, [&] { return list_of(load_op_library(need_text(path, "path"))); });
}

tenrill_error* tenrill_index(void* x, tenrill_values indices, tenrill_tensor** result) {
  return give(__func__, result, [&] { return tensor_from(x)(each<Index>(indices)); });
}

tenrill_error* tenrill_index_set(void* x, tenrill_values indices, const tenrill_value* values,
                                 tenrill_tensor** result) {
  return give(__func__, result, [&] {
    return tensor_from(x).at(each<Index>(indices)).set(from<Value>(need(values, "values")));
  });
}

}  // extern "C"
}  // namespace tenrill::c
