#pragma once

/// @file
/// Nothing here is for programs to name.

#include <memory>

namespace tenrill::nn::detail {

struct Blueprint;
class Fitting;
struct InitializerAccess;
struct LayerAccess;
struct LayerState;
struct LossAccess;
struct LossDefinition;
struct Node;
struct OptimizerDefinition;
struct Recipe;
struct RecipeAccess;
struct Recurrence;
struct StepState;
struct SymbolAccess;
class Vocabulary;

// The base of what knows the arguments that it was made with, so that it can be saved.
class Remembering {
  friend struct RecipeAccess;

  std::shared_ptr<const Recipe> recipe_;
};

}  // namespace tenrill::nn::detail
