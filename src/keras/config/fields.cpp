// Between the values in Keras's configs and the members of tenrill's options.

#include "keras/config/fields.h"

#include <tenrill/keras/custom.h>
#include <tenrill/nn/layers/augmentation.h>
#include <tenrill/nn/layers/reshaping.h>

#include <cmath>

#include "keras/config/objects.h"
#include "nn/recipe.h"

namespace tenrill::keras {
namespace {

using ops::Ints;
using TextFunction = std::function<Tensor(const Tensor&)>;

template <class T, class... Others>
concept OneOf = (std::same_as<T, Others> || ...);
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

// Keys that tenrill has no option for, with the value at which each changes nothing.
const Json& idle_values() {
  static const Json values = parse_json(R"({
    "activity_regularizer": null, "axis": -1, "causal": false, "crop_to_aspect_ratio": false,
    "data_format": "channels_last", "decay": 0, "encoding": "utf-8", "from_sorted_ids": false,
    "groups": 1, "ignore_class": null, "input_axes": null, "kernel_constraint": null,
    "kernel_regularizer": null, "label_weights": null, "loss_scale_factor": null,
    "noise_shape": null, "optional": false, "output_axes": null, "pad_to_aspect_ratio": false,
    "quantization_config": null, "ragged": false, "renorm": false, "renorm_clipping": null,
    "rms_scaling": false, "seed": null, "sliding_window": null, "sparse": false,
    "time_major": false, "use_gate": false})");
  return values;
}

// Those that change nothing with any value: they repeat what is known, choose among kernels, or
// serve an option above.
bool is_always_idle(std::string_view key) {
  static const Json keys = parse_json(R"([
    "batch_input_shape", "batch_shape", "dtype", "fill_mode", "fill_value", "fn", "implementation",
    "input_length", "input_shape", "is_legacy_optimizer", "jit_compile", "kernel_initializer",
    "key_shape", "name", "num_labels", "query_shape", "renorm_momentum",
    "use_cudnn", "value_shape", "vocabulary_size"])");
  return std::ranges::count(keys, Json(key)) > 0;
}

template <class T>
T plain_from(const Json& value, std::string_view key) {
  if constexpr (std::same_as<T, std::string>) {
    if (value.is_null()) return key == "name" || key == "bias_axes" ? "" : "none";
    if (value == "auto" && key == "reduction") return "sum_over_batch_size";
    return function_name(value);
  } else if constexpr (std::same_as<T, bool>) {
    if (!value.is_boolean() && value != 0 && value != 1) fail("expected true or false");
    return value == true || value == 1;
  } else {
    if (value.is_array() && value.size() == 1) return plain_from<T>(value[0], key);
    if (value.is_null() && key == "weight_decay") return 0;
    if (value.is_object()) return plain_from<T>(nested_lists(constant_from(value)), key);
    if (!value.is_number()) fail("expected a number");
    const auto number = value.get<double>();
    if (std::integral<T> && !(number == std::floor(number) && std::abs(number) < 0x1p63))
      fail("expected a whole number");
    return value.get<T>();
  }
}

nn::Borders borders_from(const Json& value) {
  nn::Borders borders = 0;
  borders.sizes.clear();
  for (const Json& each : value) {
    if (!each.is_array()) {
      borders.sizes.push_back(plain_from<std::int64_t>(each, ""));
      continue;
    }
    if (each.size() != 2) fail("expected pairs");
    borders.ends.emplace_back(plain_from<std::int64_t>(each[0], ""),
                              plain_from<std::int64_t>(each[1], ""));
  }
  return borders;
}

template <class T>
T value_from(const Json& value, std::string_view key, Fields& owner) {
  if constexpr (Optional<T>) {
    return value.is_null() ? T() : T(value_from<typename T::value_type>(value, key, owner));
  } else if constexpr (Vector<T>) {
    if (value.is_object()) {
      const Json& lists = member(member(value, "config"), "value");
      if (!lists.is_array()) fail("expected a list");
      return value_from<T>(lists, key, owner);
    }
    T list;
    for (const Json& each : value) list.push_back(plain_from<typename T::value_type>(each, key));
    return list;
  } else if constexpr (std::same_as<T, Shape>) {
    Ints sizes;
    for (const Json& size : value)
      sizes.push_back(size.is_null() ? Shape::unknown : plain_from<std::int64_t>(size, key));
    return sizes;
  } else if constexpr (OneOf<T, Axes, SpatialSizes>) {
    return value.is_null() ? T() : T(value_from<Ints>(value, key, owner));
  } else if constexpr (std::same_as<T, nn::Borders>) {
    return borders_from(value);
  } else if constexpr (std::same_as<T, nn::Factor>) {
    nn::Factor factor = 0;
    factor.values = value_from<std::vector<double>>(value, key, owner);
    return factor;
  } else if constexpr (OneOf<T, Value, Tensor>) {
    if constexpr (std::same_as<T, Value>) {
      if (value.is_number()) return value.get<double>();
    }
    return constant_from(value);
  } else if constexpr (std::same_as<T, TextFunction>) {
    fail("it is not one of Keras's options");
  } else if constexpr (std::same_as<T, nn::Layer>) {
    return layer_from(value, owner.reading, fmt::format("{}/{}", owner.path, key));
  } else if constexpr (std::is_class_v<T> && !std::same_as<T, std::string>) {
    return object_from<T>(value, owner.reading);
  } else {
    return plain_from<T>(value, key);
  }
}

Json one_or_list(const Ints& values) {
  if (values.empty()) return nullptr;
  return values.size() == 1 ? Json(values[0]) : Json(values);
}

Json borders_json(const nn::Borders& borders) {
  if (borders.ends.empty()) return one_or_list(borders.sizes);
  Json pairs = Json::array();
  for (const auto& [before, after] : borders.ends) pairs.push_back({before, after});
  return pairs.size() == 1 ? pairs[0] : pairs;
}

}  // namespace

Fields::Fields(const Json& config, Reading& load, std::string name, std::string place)
    : left(config.is_null() ? Json::object() : config),
      reading(load),
      title(std::move(name)),
      path(std::move(place)) {
  if (!left.is_object()) fail(ErrorCode::data_loss, "its config is {}", shown(left));
}

Json Fields::take(std::string_view key) {
  const auto found = left.find(key);
  if (found == left.end()) return nullptr;
  Json value = std::move(*found);
  left.erase(found);
  return value;
}

void Fields::rename(std::string_view from, std::string_view to) {
  if (left.contains(from)) left[to] = take(from);
}

template <class T>
T Fields::required(std::string_view key) {
  if (!left.contains(key)) fail(ErrorCode::data_loss, "it lacks \"{}\"", key);
  const Json value = take(key);
  return with_context([&] { return fmt::format("\"{}\"", key); },
                      [&] { return value_from<T>(value, key, *this); });
}

template <class T>
void Fields::optional(std::string_view key, T& target) {
  if (left.contains(key)) reading.problems.attempt(title, [&] { target = required<T>(key); });
}

void Fields::finish() {
  for (const auto& [key, value] : left.items()) {
    const bool is_known = idle_values().contains(key);
    if (is_always_idle(key) || (is_known && idle_values()[key] == value)) continue;
    reading.problems.add(title, is_known ? fmt::format("{}={} is not supported", key, shown(value))
                                         : fmt::format("the option \"{}\" is unknown", key));
  }
  left.clear();
}

template <class T>
std::optional<Json> json_of(const T& value, std::string_view key, Writing& writing) {
  if constexpr (Optional<T>) {
    if (!value) return Json();
    return json_of(*value, key, writing);
  } else if constexpr (std::same_as<T, Shape>) {
    return key == "target_shape" ? Json(Ints(value.begin(), value.end())) : sizes_json(value);
  } else if constexpr (std::same_as<T, Axes>) {
    return one_or_list(value.list());
  } else if constexpr (std::same_as<T, SpatialSizes>) {
    return one_or_list(value.values);
  } else if constexpr (std::same_as<T, nn::Borders>) {
    return borders_json(value);
  } else if constexpr (std::same_as<T, nn::Factor>) {
    return value.values.size() == 1 ? Json(value.values[0]) : Json(value.values);
  } else if constexpr (std::same_as<T, Value>) {
    return nested_lists(value.is_number() ? value.to_tensor(DType::float64) : value.to_tensor());
  } else if constexpr (std::same_as<T, TextFunction>) {
    if (value) fail("it is a C++ function");
    return std::nullopt;
  } else if constexpr (std::derived_from<T, nn::Layer>) {
    return entry_of(value, writing);
  } else if constexpr (std::same_as<T, std::string>) {
    return value == "none" && key != "name" ? Json() : Json(value);
  } else if constexpr (std::is_class_v<T> && !Vector<T>) {
    return object_json(value, writing);
  } else {
    return Json(value);
  }
}

template <class T>
void put(Json& config, std::string_view key, const T& value, const T* usual, Writing& writing) {
  std::optional<Json> json = with_context([&] { return fmt::format("\"{}\"", key); },
                                          [&] { return json_of(value, key, writing); });
  // Keras takes that one's default from the user's settings.
  const bool is_usual =
      usual != nullptr && key != "data_format" && json == json_of(*usual, key, writing);
  if (json && !is_usual) config[key] = *std::move(json);
}

bool Config::has(std::string_view key) const {
  if (member(fields_->left, key).is_null()) fields_->take(key);
  return fields_->left.contains(key);
}

template <class T>
T Config::get(std::string_view key) const {
  return fields_->required<T>(key);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENRILL_FIELD(T)                                   \
  template T Fields::required<T>(std::string_view);        \
  template void Fields::optional<T>(std::string_view, T&); \
  template void put<T>(Json&, std::string_view, const T&, const T*, Writing&);
#define TENRILL_PUBLIC_FIELD(T) \
  TENRILL_FIELD(T) template TENRILL_API T Config::get<T>(std::string_view) const;
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
TENRILL_PUBLIC_FIELD(bool) TENRILL_PUBLIC_FIELD(std::int64_t) TENRILL_PUBLIC_FIELD(double)
TENRILL_PUBLIC_FIELD(std::string) TENRILL_PUBLIC_FIELD(Ints) TENRILL_PUBLIC_FIELD(Shape)
TENRILL_PUBLIC_FIELD(std::vector<double>) TENRILL_PUBLIC_FIELD(std::vector<std::string>)
TENRILL_PUBLIC_FIELD(nn::ActivationFunction) TENRILL_PUBLIC_FIELD(nn::Initializer)
TENRILL_PUBLIC_FIELD(nn::Regularizer) TENRILL_PUBLIC_FIELD(nn::Constraint)
TENRILL_PUBLIC_FIELD(nn::Layer)
TENRILL_FIELD(std::vector<float>) TENRILL_FIELD(Axes) TENRILL_FIELD(SpatialSizes)
TENRILL_FIELD(Value) TENRILL_FIELD(TextFunction) TENRILL_FIELD(nn::Borders)
TENRILL_FIELD(nn::LearningRate) TENRILL_FIELD(nn::RecurrentLayer)
TENRILL_FIELD(std::optional<bool>) TENRILL_FIELD(std::optional<std::int64_t>)
TENRILL_FIELD(std::optional<double>) TENRILL_FIELD(std::optional<Shape>)
TENRILL_FIELD(std::optional<Value>) TENRILL_FIELD(std::optional<nn::ActivationFunction>)
TENRILL_FIELD(std::optional<nn::RecurrentLayer>) TENRILL_FIELD(nn::Factor)
TENRILL_FIELD(std::optional<nn::Factor>)
template TENRILL_API Tensor Config::get<Tensor>(std::string_view) const;
// clang-format on
#undef TENRILL_PUBLIC_FIELD
#undef TENRILL_FIELD

}  // namespace tenrill::keras
