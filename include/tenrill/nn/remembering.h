#pragma once

/// @file
/// Nothing here is for programs to name.

#include <memory>

namespace tenrill::nn {
struct Recipe;
struct RecipeAccess;
}  // namespace tenrill::nn

namespace tenrill::detail {

// The base of what knows the arguments that it was made with, so that it can be saved.
class Remembering {
  friend struct nn::RecipeAccess;

  std::shared_ptr<const nn::Recipe> recipe_;
};

}  // namespace tenrill::detail
