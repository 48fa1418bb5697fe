#include "keras/config/json.h"

#include <tenrill/base/limits.h>
#include <tenrill/core/eager_scope.h>

#include <array>
#include <cmath>
#include <limits>

#include "core/tensor_state.h"
#include "ops/common.h"

namespace tenrill::keras {
namespace {

// Python's words for the floats that JSON lacks, and what stands for each while it is parsed.
struct OddFloat {
  std::string_view word;
  std::string_view stand_in;
  double value;
};

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr auto odd_floats = std::to_array<OddFloat>({
    {"NaN", R"({"__float__":0})", std::numeric_limits<double>::quiet_NaN()},
    {"Infinity", R"({"__float__":1})", infinity},
    {"-Infinity", R"({"__float__":2})", -infinity},
});

// Swaps each of those that is outside strings for its other form, and checks the depth.
std::string swapped(std::string_view text, std::string_view OddFloat::* from,
                    std::string_view OddFloat::* to) {
  std::string result;
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t length = 1;
    if (text[at] == '"') {
      while (at + length < text.size() && text[at + length] != '"')
        length += text[at + length] == '\\' ? 2U : 1U;
      ++length;
    }
    const auto* odd = std::ranges::find_if(
        odd_floats, [&](const OddFloat& each) { return text.substr(at).starts_with(each.*from); });
    if (odd != odd_floats.end()) {
      result += odd->*to;
      at += (odd->*from).size();
      continue;
    }
    if (text[at] == ']' || text[at] == '}') --depth;
    if ((text[at] == '[' || text[at] == '{') && ++depth > limits::max_keras_config_depth)
      fail("it nests more than {} deep", limits::max_keras_config_depth);
    result += text.substr(at, length);
    at += length;
  }
  return result;
}

void revive(Json& value) {
  if (!value.is_structured()) return;
  for (Json& each : value) revive(each);
  if (const Json& odd = member(value, "__float__"); odd.is_number_unsigned() && odd < 3) {
    value = odd_floats.at(odd.get<std::size_t>()).value;
  } else if (const std::string kind = class_of(value);
             kind == "__tuple__" || kind == "TensorShape") {
    Json& items = value.contains("items") ? value["items"] : value["config"];
    value = Json(std::move(items.contains("value") ? items["value"] : items));
  }
}

void hide_odd_floats(Json& value) {
  if (value.is_structured()) {
    for (Json& each : value) hide_odd_floats(each);
  } else if (value.is_number_float() && !std::isfinite(value.get<double>())) {
    value = {{"__float__", std::isnan(value.get<double>()) ? 0 : (value > 0 ? 1 : 2)}};
  }
}

void collect(const Json& value, std::span<const std::int64_t> sizes, std::vector<double>& numbers,
             DType& dtype) {
  if (sizes.empty() && (value.is_number() || value.is_boolean())) {
    numbers.push_back(value.is_boolean() ? value.get<bool>() : value.get<double>());
    if (value.is_number_float()) dtype = DType::float32;
    if (value.is_number_integer() && dtype == DType::boolean) dtype = DType::int32;
    return;
  }
  if (sizes.empty() || !value.is_array() || std::ssize(value) != sizes.front())
    fail("{} is not part of an array of numbers", shown(value));
  for (const Json& each : value) collect(each, sizes.subspan(1), numbers, dtype);
}

Json lists_of(std::span<const double> numbers, std::span<const std::int64_t> sizes) {
  if (sizes.empty()) return numbers.front();
  Json list = Json::array();
  const auto count = static_cast<std::size_t>(sizes.front());
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t each = numbers.size() / count;
    list.push_back(lists_of(numbers.subspan(i * each, each), sizes.subspan(1)));
  }
  return list;
}

}  // namespace

Json parse_json(std::string_view text) {
  try {
    Json value = Json::parse(swapped(text, &OddFloat::word, &OddFloat::stand_in));
    revive(value);
    return value;
  } catch (const Json::exception& error) {
    fail(ErrorCode::data_loss, "it is not valid JSON: {:.200}", error.what());
  }
}

std::string json_text(const Json& value) {
  Json plain = value;
  hide_odd_floats(plain);
  try {
    return swapped(plain.dump(), &OddFloat::stand_in, &OddFloat::word);
  } catch (const Json::exception&) {
    fail("a name or a token is not UTF-8");
  }
}

std::string shown(const Json& value) {
  constexpr std::size_t most = 60;
  const std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > most ? text.substr(0, most) + "..." : text;
}

const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string text_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

Json serialized(std::string_view module, std::string_view class_name, Json config) {
  return {{"module", module},
          {"class_name", class_name},
          {"config", std::move(config)},
          {"registered_name", nullptr}};
}

std::string function_name(const Json& value) {
  if (value.is_string()) return value;
  if (class_of(value) == "__lambda__") {
    fail(
        "it is Python code, which is never run. Export a SavedModel instead: "
        "model.export(\"folder\")");
  }
  if (class_of(value) != "function") fail("{} is not a function's name", shown(value));
  return text_at(value, "config");
}

DType dtype_named(const Json& name) {
  using enum DType;
  for (const DType dtype : {float32, float64, float16, bfloat16, int8, int16, int32, int64, uint8,
                            uint16, uint32, uint64, boolean, string}) {
    if (name == std::string(to_string(dtype))) return dtype;
  }
  fail("the dtype {} is not supported", shown(name));
}

Tensor constant_from(const Json& value) {
  const bool is_array = class_of(value) == "__numpy__" || class_of(value) == "__tensor__";
  const Json& lists = is_array ? member(member(value, "config"), "value") : value;
  std::vector<std::int64_t> sizes;
  for (const Json* part = &lists; part->is_array(); part = &part->front()) {
    sizes.push_back(std::ssize(*part));
    if (part->empty()) break;
  }
  std::vector<double> numbers;
  DType dtype = DType::boolean;
  collect(lists, sizes, numbers, dtype);
  if (is_array) dtype = dtype_named(member(member(value, "config"), "dtype"));
  const EagerScope eagerly;
  Tensor constant =
      ops::convert(Tensor::copy(numbers, sizes), dtype == DType::float64 ? DType::float32 : dtype);
  TensorAccess::state(constant).make_constant_everywhere();
  return constant;
}

Json sizes_json(const Shape& shape) {
  Json sizes = Json::array();
  for (const std::int64_t size : shape)
    sizes.push_back(size == Shape::unknown ? Json() : Json(size));
  return sizes;
}

Json nested_lists(const Tensor& value) {
  return lists_of(ops::convert(value, DType::float64).to_vector<double>(), value.shape().dims());
}

}  // namespace tenrill::keras
