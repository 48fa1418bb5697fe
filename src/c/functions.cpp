#include "c/scopes.h"
#include "c/values.h"

namespace tenrill::c {
namespace {

struct Body {
  std::vector<Tensor> operator()(const std::vector<Tensor>& inputs) const {
    std::vector<Own<tenrill_tensor>> owned;
    std::vector<tenrill_tensor*> lent;
    owned.reserve(inputs.size());
    lent.reserve(inputs.size());
    for (const Tensor& input : inputs)
      lent.push_back(owned.emplace_back(make<tenrill_tensor>(input)).get());
    const Own<tenrill_list> outputs(make<tenrill_list>(List{.is_open = true}));
    const auto list = get(outputs.get());
    const CallbackScopes scopes;
    rethrow(callback(argument.get(), lent.data(), lent.size(), outputs.get()));
    std::vector<Tensor> results;
    results.reserve(list->entries.size());
    for (const List::Entry& entry : list->entries)
      results.push_back(*std::get<Held>(entry.content).as<tenrill_tensor>());
    return results;
  }

  tenrill_jit_body callback;
  std::shared_ptr<void> argument;
};

JitOptions jit_options(tenrill_values values) {
  Arguments given(values);
  JitOptions options;
  given.option("xla", options.xla);
  given.option("max_traces", options.max_traces);
  const auto dtypes = given.option_or<std::vector<DType>>("dtypes", {});
  const auto shapes = given.option_or<std::vector<Shape>>("shapes", {});
  given.finish();
  if (dtypes.size() != shapes.size())
    fail("there are {} dtypes and {} shapes", dtypes.size(), shapes.size());
  for (std::size_t i = 0; i < dtypes.size(); ++i)
    options.input_signature.push_back({dtypes[i], shapes[i]});
  return options;
}

}  // namespace

TENRILL_HANDLE(tenrill_jit, Jitted<Body>);

extern "C" {

tenrill_error* tenrill_function_from_graph(const char* name, tenrill_values inputs,
                                           tenrill_values outputs, tenrill_values targets,
                                           tenrill_function** function) {
  return give(__func__, function, [&] {
    return Function::from_graph(need_text(name, "name"), each<Tensor>(inputs),
                                each<Tensor>(outputs), {.targets = each<Operation>(targets)});
  });
}

tenrill_error* tenrill_function_parse(tenrill_bytes function_def, tenrill_values callees,
                                      tenrill_function** function) {
  return give(__func__, function, [&] {
    return Function::from_function_def(view(function_def), each<Function>(callees));
  });
}

tenrill_error* tenrill_function_serialize(tenrill_function* function, tenrill_text** function_def) {
  return give(__func__, function_def, [&] { return get(function)->to_function_def(); });
}

tenrill_error* tenrill_function_name(tenrill_function* function, const char** name) {
  return give(__func__, name, [&] { return get(function)->name().c_str(); });
}

tenrill_error* tenrill_function_call(tenrill_function* function, tenrill_values arguments,
                                     tenrill_list** outputs) {
  return give(__func__, outputs, [&] {
    const auto [operands, attributes] = OpArguments(arguments);
    std::vector<Tensor> inputs;
    for (const Operand& operand : operands)
      inputs.insert(inputs.end(), operand.tensors().begin(), operand.tensors().end());
    return list_of((*get(function))(inputs, attributes));
  });
}

tenrill_error* tenrill_jit_new(tenrill_jit_body body, tenrill_release_callback release,
                               void* argument, tenrill_values options, tenrill_jit** jit) {
  if (jit != nullptr) *jit = nullptr;
  return guard(__func__, [&] {
    Body kept{body, releasing(release, argument)};
    need(body, "body");
    need(jit, "jit");
    *jit = make<tenrill_jit>(std::move(kept), jit_options(options));
  });
}

tenrill_error* tenrill_jit_output(tenrill_list* outputs, tenrill_values tensors) {
  return guard(__func__, [&] {
    const auto list = get(outputs);
    if (!list->is_open) fail("the list is not the outputs of a body");
    for (const Tensor& tensor : each<Tensor>(tensors))
      list->entries.push_back({"", hold<tenrill_tensor>(tensor)});
  });
}

tenrill_error* tenrill_jit_call(tenrill_jit* jit, tenrill_values inputs, tenrill_list** outputs) {
  return give(__func__, outputs, [&] { return list_of((*get(jit))(each<Tensor>(inputs))); });
}

tenrill_error* tenrill_jit_trace_count(tenrill_jit* jit, size_t* count) {
  return give(__func__, count, [&] { return get(jit)->trace_count(); });
}

}  // extern "C"
}  // namespace tenrill::c
