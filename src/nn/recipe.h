#pragma once

#include <tenrill/nn/detail.h>
#include <tenrill/nn/layer.h>

#include <any>
#include <tuple>
#include <typeinfo>

namespace tenrill::nn {

using detail::Recipe;

/// How one of tenrill's objects was made. One that was made of a user's function has none.
struct detail::Recipe {
  std::string kind;    ///< Keras's name for its class.
  std::any arguments;  ///< A tuple of them.
};

using detail::RecipeAccess;

struct detail::RecipeAccess {
  static std::shared_ptr<const Recipe>& of(detail::Remembering& object) { return object.recipe_; }
  static const Recipe* find(const detail::Remembering& object) { return object.recipe_.get(); }
  static std::shared_ptr<const Recipe>& of(const Layer& layer);
  static const Recipe* find(const Layer& layer) { return of(layer).get(); }
};

/// Without its namespaces and template arguments.
std::string class_name(const std::type_info& type);

/// The object, which now remembers a class and its arguments.
template <class T, class... Arguments>
T made_as(std::string kind, const T& made, const Arguments&... arguments) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): only some kinds are handles
  T object = made;
  RecipeAccess::of(object) =
      std::make_shared<const Recipe>(Recipe{std::move(kind), std::tuple(arguments...)});
  return object;
}

/// For a constructor to call with all that it was given.
template <class T, class... Arguments>
void remember(T& object, const Arguments&... arguments) {
  std::string kind;
  if constexpr (std::derived_from<T, Layer>) {
    kind = object.kind();
  } else {
    kind = class_name(typeid(T));
  }
  RecipeAccess::of(object) =
      std::make_shared<const Recipe>(Recipe{std::move(kind), std::tuple(arguments...)});
}

}  // namespace tenrill::nn
