#include "c/values.h"

namespace tenrill::c {
namespace {

template <class T, class Listed = T>
List attribute_values(const Attribute& attribute) {
  const std::vector<T> values =
      attribute.is_list() ? attribute.as_list<T>() : std::vector<T>{attribute.as<T>()};
  List list;
  for (const T& value : values) list.entries.push_back({"", content_of<Listed>(value)});
  return list;
}

List values_of(const Attribute& attribute) {
  switch (attribute.kind()) {
    case AttributeKind::none:
      return {};
    case AttributeKind::integer:
      return attribute_values<std::int64_t>(attribute);
    case AttributeKind::floating:
      return attribute_values<float, double>(attribute);
    case AttributeKind::boolean:
      return attribute_values<bool>(attribute);
    case AttributeKind::dtype:
      return attribute_values<DType>(attribute);
    case AttributeKind::shape:
      return attribute_values<Shape>(attribute);
    case AttributeKind::tensor:
      return attribute_values<Tensor>(attribute);
    default:
      return attribute_values<std::string>(attribute);
  }
}

Feed feed_from(const tenrill_value& feed) {
  if (feed.name != nullptr) return {feed.name, from<Tensor>(feed)};
  const Values pair = items_of(feed);
  if (pair.size() != 2) fail("a feed has neither a name nor two items");
  return {from<Endpoint>(pair[0]), from<Tensor>(pair[1])};
}

}  // namespace

TENRILL_HANDLE(tenrill_session, Session);

extern "C" {

tenrill_error* tenrill_graph_new(tenrill_graph** graph) {
  return give(__func__, graph, [] { return Graph(); });
}

tenrill_error* tenrill_graph_import(tenrill_graph* graph, tenrill_bytes graph_def,
                                    tenrill_values options) {
  return guard(__func__, [&] {
    Arguments given(options);
    ImportOptions chosen;
    given.option("prefix", chosen.prefix);
    given.option("make_names_unique", chosen.make_names_unique);
    if (const tenrill_value* map = given.take("input_map"))
      chosen.input_map = named_tensors(items_of(*map));
    given.finish();
    get(graph)->import(view(graph_def), chosen);
  });
}

tenrill_error* tenrill_graph_serialize(tenrill_graph* graph, tenrill_text** graph_def) {
  return give(__func__, graph_def, [&] { return get(graph)->to_graph_def(); });
}

tenrill_error* tenrill_graph_placeholder(tenrill_graph* graph, tenrill_dtype dtype,
                                         tenrill_shape shape, const char* name,
                                         tenrill_tensor** tensor) {
  return give(__func__, tensor, [&] {
    return get(graph)->placeholder(dtype_from(dtype), shape_from(shape),
                                   name != nullptr ? name : "Placeholder");
  });
}

tenrill_error* tenrill_graph_constant(tenrill_graph* graph, tenrill_tensor* value, const char* name,
                                      tenrill_tensor** tensor) {
  return give(__func__, tensor,
              [&] { return get(graph)->constant(*get(value), name != nullptr ? name : "Const"); });
}

tenrill_error* tenrill_graph_add(tenrill_graph* graph, const char* op, tenrill_values arguments,
                                 const char* name, tenrill_operation** operation) {
  return give(__func__, operation, [&] {
    const auto held = get(graph);
    const GraphScope scope(*held);  // for a variable to be read in
    const auto [inputs, attributes] = OpArguments(arguments);
    return held->add(need_text(op, "op"), inputs, attributes, name != nullptr ? name : "");
  });
}

tenrill_error* tenrill_graph_operation(tenrill_graph* graph, const char* name,
                                       tenrill_operation** operation) {
  return give(__func__, operation, [&] { return get(graph)->operation(need_text(name, "name")); });
}

tenrill_error* tenrill_graph_tensor(tenrill_graph* graph, const char* name,
                                    tenrill_tensor** tensor) {
  return give(__func__, tensor, [&] { return get(graph)->tensor(need_text(name, "name")); });
}

tenrill_error* tenrill_graph_operations(tenrill_graph* graph, tenrill_list** operations) {
  return give(__func__, operations, [&] { return list_of(get(graph)->operations()); });
}

tenrill_error* tenrill_graph_gradients(tenrill_values targets, tenrill_values sources,
                                       tenrill_list** gradients) {
  return give(__func__, gradients, [&] {
    return list_of(tenrill::gradients(each<Tensor>(targets), each<GradientSource>(sources)));
  });
}

tenrill_error* tenrill_last_operation(tenrill_operation** operation) {
  return give(__func__, operation, [] {
    const std::optional<Operation> last = last_operation();
    return last ? make<tenrill_operation>(*last) : nullptr;
  });
}

tenrill_error* tenrill_tensor_producer(tenrill_tensor* tensor, tenrill_operation** operation,
                                       size_t* output) {
  return give(__func__, operation, [&] {
    const auto held = get(tensor);
    need(output, "output") = output_index(*held);
    return producer(*held);
  });
}

tenrill_error* tenrill_operation_info(tenrill_operation* operation, tenrill_list** info) {
  return give(__func__, info, [&] {
    const auto held = get(operation);
    return List{{{"name", held->name()}, {"type", held->type()}, {"device", held->device()}}};
  });
}

tenrill_error* tenrill_operation_inputs(tenrill_operation* operation, tenrill_list** tensors) {
  return give(__func__, tensors, [&] { return list_of(get(operation)->inputs()); });
}

tenrill_error* tenrill_operation_outputs(tenrill_operation* operation, tenrill_list** tensors) {
  return give(__func__, tensors, [&] { return list_of(get(operation)->outputs()); });
}

tenrill_error* tenrill_operation_control_inputs(tenrill_operation* operation,
                                                tenrill_list** operations) {
  return give(__func__, operations, [&] { return list_of(get(operation)->control_inputs()); });
}

tenrill_error* tenrill_operation_attribute_names(tenrill_operation* operation,
                                                 tenrill_list** names) {
  return give(__func__, names, [&] {
    List list;
    for (const auto& [name, value] : get(operation)->attributes())
      list.entries.push_back({"", name});
    return list;
  });
}

tenrill_error* tenrill_operation_attribute(tenrill_operation* operation, const char* name,
                                           tenrill_list** values, int32_t* is_list) {
  return give(__func__, values, [&] {
    const Attribute attribute = get(operation)->attribute(need_text(name, "name"));
    need(is_list, "is_list") = attribute.is_list() ? 1 : 0;
    return values_of(attribute);
  });
}

tenrill_error* tenrill_session_new(tenrill_graph* graph, tenrill_values options,
                                   tenrill_session** session) {
  return give(__func__, session, [&] {
    Arguments given(options);
    const SessionOptions chosen = session_options(given);
    given.finish();
    return Session(*get(graph), chosen);
  });
}

tenrill_error* tenrill_session_run(tenrill_session* session, tenrill_values feeds,
                                   tenrill_values fetches, tenrill_values targets,
                                   tenrill_list** results) {
  return give(__func__, results, [&] {
    std::vector<Feed> fed;
    for (const tenrill_value& feed : view(feeds)) fed.push_back(feed_from(feed));
    return list_of(get(session)->run(fed, each<Endpoint>(fetches), each<Target>(targets)));
  });
}

}  // extern "C"
}  // namespace tenrill::c
