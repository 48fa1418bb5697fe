#include "keras/graph/calls.h"

#include "base/fail.h"

namespace tenrill::keras {
namespace {

constexpr const char* tensor_class = "__keras_tensor__";

// Keras 2 has a tensor as such a list, with the call's keywords as a fourth item.
Json converted(const Json& value, Json& keywords) {
  const bool is_constant = value.is_array() && value.size() >= 3 && value[0] == "_CONSTANT_VALUE";
  if (is_constant || origin_in_list(value)) {
    if (value.size() == 4) keywords = value[3];
    if (is_constant) return value[2];
    return {{"class_name", tensor_class},
            {"config", {{"keras_history", {value[0], value[1], value[2]}}}}};
  }
  Json result = value;
  if (result.is_structured()) {
    for (Json& each : result) each = converted(each, keywords);
  }
  return result;
}

void gather_origins(const Json& value, std::vector<Origin>& origins) {
  if (const std::optional<Origin> origin = origin_of(value)) {
    origins.push_back(*origin);
  } else if (value.is_structured()) {
    for (const Json& each : value) gather_origins(each, origins);
  }
}

}  // namespace

std::optional<Origin> origin_in_list(const Json& value) {
  if (!value.is_array() || value.size() < 3 || value.size() > 4 || !value[0].is_string() ||
      !value[1].is_number_integer() || !value[2].is_number_integer()) {
    return std::nullopt;
  }
  return Origin{value[0], value[1], value[2]};
}

std::optional<Origin> origin_of(const Json& value) {
  if (class_of(value) != tensor_class) return std::nullopt;
  std::optional<Origin> origin = origin_in_list(member(member(value, "config"), "keras_history"));
  if (!origin) fail(ErrorCode::data_loss, "a tensor comes from nowhere");
  return origin;
}

std::vector<Origin> origins_in(const Json& value) {
  std::vector<Origin> origins;
  gather_origins(value, origins);
  return origins;
}

Json as_keras_3_call(const Json& node) {
  Json call;
  if (member(node, "args").is_array() && node.contains("kwargs")) {
    call = node;
  } else {
    Json keywords = Json::object();
    Json first = converted(node, keywords);
    if (first.is_array() && first.size() == 1 && origin_of(first[0])) first = Json(first[0]);
    Json unused;
    call = {{"args", Json::array({first})}, {"kwargs", converted(keywords, unused)}};
  }
  if (!call["kwargs"].is_object()) fail(ErrorCode::data_loss, "a call is {}", shown(node));
  return call;
}

}  // namespace tenrill::keras
