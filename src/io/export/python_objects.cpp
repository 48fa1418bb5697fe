#include "io/export/python_objects.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "io/checkpoint.h"
#include "proto/structure.h"

namespace tenrill::io {
namespace {

using proto::StructuredValue;
using Values = std::vector<std::string>;

// The objects that every export starts with, and the root's names for them.
enum Fixed : std::uint8_t { root, signatures, variables, trainable, non_trainable, resources };
constexpr auto fixed_names = std::to_array<std::string_view>(
    {"", "signatures", "variables", "trainable_variables", "non_trainable_variables", "resources"});
// What Python's loader sets on the root.
constexpr auto loader_names = std::to_array<std::string_view>(
    {"graph_debug_info", "tensorflow_version", "tensorflow_git_version", "fingerprint"});

template <class Holder, class Field>
Holder with(std::optional<Field> Holder::* field, std::type_identity_t<Field> value) {
  Holder holder;
  holder.*field = std::move(value);
  return holder;
}

std::string py_none() { return proto::serialize(with(&StructuredValue::none_value, "")); }

std::string py_list(Values values) {
  return proto::serialize(with(&StructuredValue::list_value, {{}, std::move(values)}));
}

std::string py_tuple(Values values) {
  return proto::serialize(with(&StructuredValue::tuple_value, {{}, std::move(values)}));
}

std::string py_spec(const InputSpec& spec) {
  return proto::serialize(with(&StructuredValue::tensor_spec_value,
                               {{}, spec.name, proto::from_shape(spec.shape), spec.dtype}));
}

std::string py_dict(const std::vector<InputSpec>& specs) {
  proto::DictValue dict;
  for (const InputSpec& spec : specs) dict.entries[spec.name] = py_spec(spec);
  return proto::serialize(with(&StructuredValue::dict_value, dict));
}

// What `inspect.getfullargspec` gives for a function of nothing, or of `inputs`.
std::string argument_spec(bool has_argument) {
  const std::string name = proto::serialize(with(&StructuredValue::string_value, "inputs"));
  proto::NamedTupleValue spec;
  spec.name = "FullArgSpec";
  spec.values = {{{}, "args", py_list(has_argument ? Values{name} : Values{})},
                 {{}, "varargs", py_none()},
                 {{}, "varkw", py_none()},
                 {{}, "defaults", py_none()},
                 {{}, "kwonlyargs", py_list({})},
                 {{}, "kwonlydefaults", py_none()},
                 {{}, "annotations", py_dict({})}};
  return proto::serialize(with(&StructuredValue::named_tuple_value, spec));
}

proto::SavedObject user_object(std::string identifier) {
  return with(&proto::SavedObject::user_object, {{}, std::move(identifier), {{}, 1}});
}

}  // namespace

PythonObjects::PythonObjects() {
  add(user_object("_generic_user_object"));
  for (const std::string_view name : std::span(fixed_names).subspan(1)) {
    const bool is_list = name != fixed_names[signatures];
    adopt(root, std::string(name),
          add(user_object(is_list ? "trackable_list_wrapper" : "signature_map")));
  }
}

std::int32_t PythonObjects::add(proto::SavedObject object) {
  graph_.nodes.push_back(std::move(object));
  return static_cast<std::int32_t>(graph_.nodes.size() - 1);
}

void PythonObjects::adopt(std::int32_t parent, std::string name, std::int32_t child) {
  graph_.nodes[static_cast<std::size_t>(parent)].children.push_back({{}, child, std::move(name)});
}

std::size_t PythonObjects::append(std::int32_t list, std::int32_t child) {
  const std::size_t position = graph_.nodes[static_cast<std::size_t>(list)].children.size();
  adopt(list, std::to_string(position), child);
  return position;
}

std::int32_t PythonObjects::add_function(const Function& function, const Values& arguments,
                                         std::string result, std::vector<std::int32_t> held) {
  graph_.concrete_functions[function.name()] = {
      {}, std::move(held), py_tuple({py_tuple(arguments), py_dict({})}), std::move(result)};
  return add(
      with(&proto::SavedObject::function,
           {{}, {function.name()}, {{}, argument_spec(!arguments.empty()), py_tuple(arguments)}}));
}

std::int32_t PythonObjects::add_variable(const detail::VariableInfo& variable) {
  const std::int32_t id = add(with(
      &proto::SavedObject::variable,
      {{}, variable.dtype, proto::from_shape(variable.shape), variable.trainable, variable.name}));
  keys_[id] = fmt::format("variables/{}{}", append(variables, id), value_suffix);
  append(variable.trainable ? trainable : non_trainable, id);
  return id;
}

std::int32_t PythonObjects::add_table(const TableFunctions& table) {
  const std::int32_t id = add(with(&proto::SavedObject::resource, ""));
  append(resources, id);
  adopt(id, "_create_resource",
        add_function(table.create, {}, py_spec({"", DType::resource, {}}), {}));
  adopt(id, "_initialize", add_function(table.fill, {}, py_spec({"", DType::int64, {}}), {id}));
  return id;
}

std::int32_t PythonObjects::add_asset(std::size_t index) {
  const std::int32_t id =
      add(with(&proto::SavedObject::asset, {{}, static_cast<std::int32_t>(index)}));
  append(resources, id);
  return id;
}

std::int32_t PythonObjects::add_constant(const std::string& node) {
  return add(with(&proto::SavedObject::constant, {{}, node}));
}

void PythonObjects::add_signature(const TracedSignature& signature,
                                  const std::vector<std::int32_t>& held) {
  const auto& [name, inputs, outputs, positions, by_position, by_name] = signature;
  if (name.empty() || name.starts_with('_') || std::ranges::count(fixed_names, name) > 0 ||
      std::ranges::count(loader_names, name) > 0) {
    fail("Python has another use for that name. Choose another.");
  }
  Values specs(inputs.size());
  std::ranges::transform(inputs, specs.begin(), py_spec);
  adopt(root, name,
        add_function(by_position, specs.size() > 1 ? Values{py_list(specs)} : specs,
                     outputs.size() == 1 ? py_spec(outputs[0]) : py_dict(outputs), held));

  graph_.concrete_functions[by_name.name()] = {
      {}, held, py_tuple({py_tuple({}), py_dict(inputs)}), py_dict(outputs)};
  proto::SavedBareConcreteFunction bare{{}, by_name.name(), {}, inputs.size() == 1 ? 1 : 0};
  for (const InputSpec& input : signature.sorted_inputs())
    bare.argument_keywords.push_back(input.name);
  adopt(signatures, name, add(with(&proto::SavedObject::bare_concrete_function, bare)));
}

const std::string& PythonObjects::key_of(std::int32_t variable) const { return keys_.at(variable); }

std::string PythonObjects::for_model() const { return proto::serialize(graph_); }

std::string PythonObjects::for_checkpoint() const {
  proto::TrackableObjectGraph tracked;
  for (const proto::SavedObject& object : graph_.nodes) {
    const auto id = static_cast<std::int32_t>(tracked.nodes.size());
    proto::TrackableObject& node = tracked.nodes.emplace_back();
    node.children = object.children;
    if (object.variable)
      node.attributes = {{{}, "VARIABLE_VALUE", object.variable->name, key_of(id)}};
  }
  return proto::serialize(tracked);
}

}  // namespace tenrill::io
