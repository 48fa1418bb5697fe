#pragma once

#include <any>
#include <array>
#include <map>

#include "keras/config/fields.h"
#include "nn/recipe.h"

// One line of a table says how a class is both read and written: tenrill's options have the names
// of Keras's arguments.
namespace tenrill::keras {

template <class Base>
struct Class {
  std::function<Base(Fields&)> read;
  /// From the arguments in its recipe.
  std::function<Json(const std::any&, Writing&)> write;
};

template <class Base>
using Classes = std::map<std::string, Class<Base>, std::less<>>;

/// In place of the options of a class that has none.
struct NoOptions {};

/// Calls `visit` with each member's name and pointer. C++20 cannot list them, so each name is
/// tried.
template <class Options>
void for_each_option(const auto& visit) {
#define TENRILL_OPTION(name) \
  if constexpr (requires { &Options::name; }) visit(#name, &Options::name);
#include "keras/config/option_names.inc"
#undef TENRILL_OPTION
}

/// The class of what `make(arguments..., options)` gives. `names` are those of the arguments.
template <class Base, class Options, class... Arguments>
Class<Base> made_by(auto make, const std::array<const char*, sizeof...(Arguments)>& names = {}) {
  constexpr bool has_options = !std::same_as<Options, NoOptions>;
  const auto read = [make, names](Fields& fields) -> Base {
    Options options;
    for_each_option<Options>([&](const char* key, auto at) { fields.optional(key, options.*at); });
    const auto arguments = [&]<std::size_t... Position>(std::index_sequence<Position...>) {
      return std::tuple<Arguments...>{fields.required<Arguments>(names[Position])...};
    }(std::index_sequence_for<Arguments...>());
    fields.finish();
    if constexpr (has_options) {
      return std::apply(make, std::tuple_cat(arguments, std::tie(options)));
    } else {
      return std::apply(make, arguments);
    }
  };
  const auto write = [names](const std::any& kept, Writing& writing) {
    using Kept = std::conditional_t<has_options, std::tuple<Arguments..., Options>,
                                    std::tuple<Arguments...>>;
    const Kept& given = std::any_cast<const Kept&>(kept);
    Json config = Json::object();
    [&]<std::size_t... Position>(std::index_sequence<Position...>) {
      (put<Arguments>(config, names[Position], std::get<Position>(given), nullptr, writing), ...);
    }(std::index_sequence_for<Arguments...>());
    if constexpr (has_options) {
      const Options usual;
      const Options& options = std::get<sizeof...(Arguments)>(given);
      for_each_option<Options>(
          [&](const char* key, auto at) { put(config, key, options.*at, &(usual.*at), writing); });
    }
    return config;
  };
  return {read, write};
}

/// The class `T`, whose constructor takes the arguments and then the options.
template <class Base, class T, class Options, class... Arguments>
Class<Base> class_for(const std::array<const char*, sizeof...(Arguments)>& names = {}) {
  return made_by<Base, Options, Arguments...>(
      [](const auto&... given) -> Base { return T(given...); }, names);
}

}  // namespace tenrill::keras
