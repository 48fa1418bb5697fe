#pragma once

#include <tenrill/nn/layers/augmentation.h>
#include <tenrill/nn/layers/recurrent.h>
#include <tenrill/nn/layers/reshaping.h>

#include <stdexcept>

#include "nn/described.h"

// Keras's arguments as ours, which have the same names.
namespace described {

using Int = std::int64_t;

template <class Base>
using Makers = std::map<std::string, Base (*)(const Json&)>;

tr::nn::RecurrentLayer recurrent_layer(const Json& description);

template <class T>
T as(const Json& value) {
  using Ints = std::vector<std::int64_t>;
  namespace nn = tr::nn;
  if constexpr (requires(T optional) { optional.has_value(); }) {
    return value.is_null() ? T() : T(as<typename T::value_type>(value));
  } else if constexpr (std::same_as<T, tr::Shape>) {
    Ints sizes;
    for (const Json& size : value) sizes.push_back(size.is_null() ? -1 : size.get<std::int64_t>());
    return sizes;
  } else if constexpr (std::same_as<T, tr::Axes> || std::same_as<T, tr::SpatialSizes>) {
    if (value.is_null()) return {};
    return value.is_array() ? T(value.get<Ints>()) : T(value.get<std::int64_t>());
  } else if constexpr (std::same_as<T, nn::Borders>) {
    T borders = 0;
    borders.sizes.clear();
    for (const Json& each : value) {
      if (each.is_array()) borders.ends.emplace_back(each[0], each[1]);
      if (!each.is_array()) borders.sizes.push_back(each);
    }
    return borders;
  } else if constexpr (std::same_as<T, nn::Factor>) {
    return value.is_array() ? T(value[0].get<double>(), value[1].get<double>())
                            : T(value.get<double>());
  } else if constexpr (std::same_as<T, tr::Value>) {
    if (!value.is_array()) return value.get<double>();
    return tr::Tensor::copy(value.get<std::vector<float>>(), {value.size()});
  } else if constexpr (std::same_as<T, std::string>) {
    return value.is_null() ? "none" : value.get<std::string>();
  } else if constexpr (std::same_as<T, nn::ActivationFunction>) {
    return value.get<std::string>();
  } else if constexpr (std::same_as<T, nn::Initializer>) {
    return initializer(value);
  } else if constexpr (std::same_as<T, nn::Regularizer>) {
    return regularizer(value);
  } else if constexpr (std::same_as<T, nn::LearningRate>) {
    return value.is_number() ? T(value.get<double>()) : schedule(value);
  } else if constexpr (std::same_as<T, nn::Layer>) {
    return layer(value);
  } else if constexpr (std::same_as<T, nn::RecurrentLayer>) {
    return recurrent_layer(value);
  } else {
    return value.get<T>();
  }
}

template <class Options>
Options options_from(Json given) {
  Options options;
  const auto read = [&]<class T>(const char* name, T& member) {
    if (given.contains(name)) member = as<T>(given[name]);
    given.erase(name);
  };
// C++20 cannot list a struct's members, so each name is tried.
#define OPTION(name) \
  if constexpr (requires { options.name; }) read(#name, options.name);
#include "nn/option_names.inc"
#undef OPTION
  if (!given.empty()) throw std::runtime_error("there are no such options: " + given.dump());
  return options;
}

/// `T(arguments..., options)`. Trailing arguments can be missing if all have defaults.
template <class Base, class T, class Options, class... Arguments>
Base make(const Json& description) {
  const Json& given = description["args"];
  if constexpr (std::is_default_constructible_v<T>) {
    if (given.empty() && description["options"].empty()) return T();
  }
  return [&]<std::size_t... Position>(std::index_sequence<Position...>) {
    return T(as<Arguments>(given.at(Position))..., options_from<Options>(description["options"]));
  }(std::index_sequence_for<Arguments...>());
}

/// The last part of a kind such as "layers.Dense".
inline std::string class_name(const Json& description) {
  const std::string kind = description["kind"];
  return kind.substr(kind.rfind('.') + 1);
}

}  // namespace described
