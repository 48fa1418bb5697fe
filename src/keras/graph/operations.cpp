#include "keras/graph/operations.h"

#include <tenrill/core/eager_scope.h>

#include <cctype>
#include <sstream>

#include "keras/graph/calls.h"
#include "nn/node.h"
#include "nn/recipe.h"

namespace tenrill::keras {
namespace {

constexpr const char* input_key = "__input__";

// The recipe's arguments of an operation that was loaded.
struct Application {
  const OperationClass* operation;
  Json values;
};

std::vector<std::string> words_of(const std::string& text, char separator = ' ') {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) {
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

struct Parameter {
  std::vector<std::string> names;
  bool is_in_call;
  bool is_unsupported;
};

std::vector<Parameter> parameters_of(const OperationClass& operation) {
  std::vector<Parameter> all;
  bool is_in_call = true;
  for (const std::string& word : words_of(operation.parameters)) {
    if (word == ";") {
      is_in_call = false;
    } else {
      const bool is_unsupported = word.starts_with('!');
      all.push_back(
          {words_of(word.substr(is_unsupported ? 1 : 0), '|'), is_in_call, is_unsupported});
    }
  }
  return all;
}

bool is_of_keras_2(const Json& entry) { return class_of(entry).ends_with("OpLambda"); }

const OperationClass& find_operation(const std::string& name, bool by_tf_name) {
  static const auto* const index = [] {
    auto* made = new std::map<std::pair<bool, std::string>, const OperationClass*>;
    for (const OperationClass& each : operation_classes()) {
      (*made)[{false, words_of(each.name, '.').back()}] = &each;
      for (const std::string& tf_name : words_of(each.tf_names)) (*made)[{true, tf_name}] = &each;
    }
    return made;
  }();
  const auto found = index->find({by_tf_name, name});
  if (found == index->end()) {
    fail(ErrorCode::unimplemented, "the operation {}{} is not supported", by_tf_name ? "tf." : "",
         name);
  }
  return *found->second;
}

// Moves the tensors of a value to `tensors`.
void number_inputs(Json& value, Json& tensors) {
  if (origin_of(value)) {
    tensors.push_back(std::exchange(value, {{input_key, tensors.size()}}));
  } else if (value.is_structured()) {
    if (value.contains(input_key)) fail(ErrorCode::data_loss, "an argument is {}", shown(value));
    // Keras 2's form of a slice.
    if (value.contains("start") && value.contains("step"))
      value = {{"class_name", "__slice__"}, {"config", Json(value)}};
    for (Json& each : class_of(value) == "__slice__" ? value["config"] : value)
      number_inputs(each, tensors);
  }
}

Json with_inputs(Json value, const Json& inputs) {
  if (value.contains(input_key)) return inputs.at(value[input_key].get<std::size_t>());
  if (value.is_structured()) {
    for (Json& each : value) each = with_inputs(each, inputs);
  }
  return value;
}

Json named_values(const OperationClass& operation, const Json& entry, const Json& call) {
  const std::vector<Parameter> parameters = parameters_of(operation);
  Json given = call["kwargs"];
  if (!is_of_keras_2(entry) && member(entry, "config").is_object()) given.update(entry["config"]);
  given.erase("name");
  const Json& arguments = call["args"];
  Json values = Json::object();
  const bool takes_any_number = parameters.front().names.front() == "operands";
  if (takes_any_number) values["operands"] = arguments;
  for (std::size_t i = 0; i < arguments.size() && !takes_any_number; ++i) {
    if (i >= parameters.size() || !parameters[i].is_in_call) fail("it has too many arguments");
    values[parameters[i].names.front()] = arguments[i];
  }
  for (const auto& item : given.items()) {
    const auto found = std::ranges::find_if(parameters, [&](const Parameter& each) {
      return std::ranges::count(each.names, item.key()) > 0;
    });
    const bool is_set = !item.value().is_null() && item.value() != false;
    if (found == parameters.end()) fail("the option \"{}\" is unknown", item.key());
    if (found->is_unsupported && is_set)
      fail("{}={} is not supported", item.key(), shown(item.value()));
    if (!found->is_unsupported) values[found->names.front()] = item.value();
  }
  if (is_of_keras_2(entry)) {
    const std::string function = text_at(entry["config"], "function");
    if (function == "nn.gelu") values.emplace("approximate", false);
    if (std::string mode = text_at(values, "mode"); !mode.empty()) {
      for (char& letter : mode)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
      if (mode != "constant") values.erase("constant_values");
      values["mode"] = mode;
    }
    // There it is the parts' sizes, and here the places between them.
    if (function == "split" && values["indices_or_sections"].is_array())
      fail("tf.split by sizes is not supported");
    // It has a constant as bare lists, which Keras 3 does not take for a tensor.
    for (const char* name : {"x", "x1", "x2", "condition"}) {
      if (!member(values, name).is_array()) continue;
      Json tensors = Json::array();
      Json lists = values[name];
      number_inputs(lists, tensors);
      if (!tensors.empty()) continue;
      values[name] = {
          {"class_name", "__tensor__"},
          {"config", {{"value", lists}, {"dtype", to_string(constant_from(lists).dtype())}}}};
    }
  }
  return values;
}

// Keras's order of dtypes, in which floats of any size come after integers.
DType wider(DType a, DType b) {
  const auto rank = [](DType dtype) {
    return std::pair(ops::is_floating(dtype) ? 2 : static_cast<int>(dtype != DType::boolean),
                     size_of(dtype));
  };
  return rank(a) < rank(b) ? b : a;
}

}  // namespace

Tensor Operands::tensor_of(const Json& value) const {
  if (value.contains(input_key)) return inputs_.at(value[input_key].get<std::size_t>());
  return constant_from(value);
}

Tensor Operands::tensor(std::string_view name) const { return tensor_of((*this)[name]); }

nn::Tensors Operands::tensors(std::string_view name) const {
  const Json& list = (*this)[name];
  if (!list.is_array()) return {tensor(name)};
  nn::Tensors all;
  DType dtype = DType::boolean;
  for (const Json& each : list) dtype = wider(dtype, all.emplace_back(tensor_of(each)).dtype());
  for (Tensor& each : all) each = ops::convert(each, dtype);
  return all;
}

std::pair<Tensor, Tensor> Operands::pair(std::string_view a, std::string_view b) const {
  const Tensor first = tensor(a);
  const Tensor second = tensor(b);
  DType dtype = wider(first.dtype(), second.dtype());
  // A Python number takes the dtype of a tensor of its kind.
  for (const auto& [name, other] : {std::pair(a, second.dtype()), {b, first.dtype()}}) {
    const Json& value = (*this)[name];
    if (value.is_number() &&
        (ops::is_floating(other) || (value.is_number_integer() && ops::is_integer(other)))) {
      dtype = other;
    }
  }
  return {ops::convert(first, dtype), ops::convert(second, dtype)};
}

ops::Ints Operands::integers(std::string_view name) const {
  const Json& value = (*this)[name];
  if (value.is_null()) fail("it lacks \"{}\"", name);
  const EagerScope eagerly;
  const Tensor numbers = with_context(name, [&] { return constant_from(value); });
  if (ops::is_floating(numbers.dtype()))
    fail("{} is {}; expected whole numbers", name, shown(value));
  return ops::convert(numbers, DType::int64).to_vector<std::int64_t>();
}

std::int64_t Operands::needed(std::string_view name) const {
  const ops::Ints values = integers(name);
  if (values.size() != 1) fail("{} is {}; expected one number", name, shown((*this)[name]));
  return values.front();
}

std::optional<std::int64_t> Operands::integer(std::string_view name) const {
  return (*this)[name].is_null() ? std::nullopt : std::optional(needed(name));
}

double Operands::number(std::string_view name, double otherwise) const {
  const Json& value = (*this)[name];
  if (!value.is_null() && !value.is_number())
    fail("{} is {}; expected a number", name, shown(value));
  return value.is_null() ? otherwise : value.get<double>();
}

Axes Operands::axes(std::string_view name) const {
  return (*this)[name].is_null() ? Axes() : Axes(integers(name));
}

// An .h5 file names no modules, but only layers can be trainable.
bool is_operation(const Json& entry) {
  if (is_of_keras_2(entry) || text_at(entry, "module").starts_with("keras.src.ops")) return true;
  const Json& config = member(entry, "config");
  return !entry.contains("module") && !config.contains("trainable") && !config.contains("layers") &&
         class_of(entry) != "InputLayer";
}

std::pair<nn::Layer, Json> operation_from(const Json& entry, const Json& call) {
  const bool is_old = is_of_keras_2(entry);
  const std::string kind = is_old ? text_at(member(entry, "config"), "function") : class_of(entry);
  const OperationClass& operation = find_operation(kind, is_old);
  Json values = named_values(operation, entry, call);
  Json tensors = Json::array();
  number_inputs(values, tensors);
  const nn::Forward forward = [&operation, values](const nn::Call& given) {
    return operation.run(Operands(values, given.inputs));
  };
  const nn::Layer step = nn::PlainLayer({
      .kind = nn::operation_kind,
      .name = text_at(entry, "name"),
      .casting = nn::Casting::none,
      .max_inputs = nn::any_number,
      .build = [forward](nn::Site& /*site*/) { return nn::Forward(forward); },
  });
  nn::RecipeAccess::of(step) =
      std::make_shared<const nn::Recipe>(nn::Recipe{"", Application{&operation, values}});
  return {step, tensors};
}

Json operation_entry(const nn::Layer& step, const Json& inputs) {
  const nn::Recipe& recipe = *nn::RecipeAccess::find(step);
  Application application{};
  if (const auto* sides = std::any_cast<nn::NumberSides>(&recipe.arguments)) {
    const auto& [left, right] = *sides;
    application = {&find_operation(recipe.kind, false),
                   {{"x1", left ? Json(*left) : inputs.front()},
                    {"x2", right ? Json(*right) : inputs.back()}}};
  } else {
    application = std::any_cast<Application>(recipe.arguments);
  }
  const Json values = with_inputs(application.values, inputs);
  Json config{{"name", step.name()}};
  Json arguments = Json::array();
  for (const Parameter& parameter : parameters_of(*application.operation)) {
    const std::string& name = parameter.names.front();
    if (!values.contains(name)) continue;
    if (!parameter.is_in_call) {
      config[name] = values[name];
    } else if (name == "operands") {
      arguments = values[name];
    } else {
      arguments.push_back(values[name]);
    }
  }
  const std::vector<std::string> place = words_of(application.operation->name, '.');
  Json entry = serialized("keras.src.ops." + place[0], place[1], config);
  entry["registered_name"] = place[1];
  entry["inbound_nodes"] = Json::array({{{"args", arguments}, {"kwargs", Json::object()}}});
  return entry;
}

}  // namespace tenrill::keras
