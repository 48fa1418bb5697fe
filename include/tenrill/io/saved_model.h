#pragma once

/// @file
/// Writing functions as a SavedModel, for `Model::load`, Python, TensorFlow Serving and the
/// TensorFlow Lite converter.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/function/tree.h>
#include <tenrill/state/variable.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill {

/// One input of an exported function.
struct InputSpec {
  std::string name = {};                ///< What callers know it by.
  DType dtype = DType::float32;         ///< The type of its elements.
  Shape shape = Shape::unknown_rank();  ///< With -1 for a size that varies, such as the batch's.
};

/// A function with named inputs and outputs, which becomes a signature.
struct ExportedFunction {
  /// What it takes.
  std::vector<InputSpec> inputs = {};
  /// It is traced once, as by `jit`. The variables, tables and assets that it uses are saved too.
  std::function<TensorMap(const TensorMap&)> function = {};
  /// Variables to list first and in this order, whether it uses them or not.
  std::vector<Variable> variables = {};
};

namespace detail {

template <class Tree>
TensorMap named_outputs(const Tree& tree) {
  TensorMap outputs;
  if constexpr (requires { outputs.insert(tree.begin(), tree.end()), tree.key_comp(); }) {
    outputs.insert(tree.begin(), tree.end());
  } else {
    for (Tensor& tensor : leaves_of(tree).tensors)
      outputs.emplace("output_" + std::to_string(outputs.size()), std::move(tensor));
  }
  return outputs;
}

template <class F, std::size_t... Position>
ExportedFunction by_position(F function, const std::vector<InputSpec>& inputs,
                             std::index_sequence<Position...> /*positions*/) {
  return {inputs, [function = std::move(function), inputs](const TensorMap& given) mutable {
            return named_outputs(call_for_tree(function, given.at(inputs[Position].name)...));
          }};
}

}  // namespace detail

/// Names the arguments of a function of tensors, jitted or not. If it returns a map, the keys name
/// the outputs; otherwise they are "output_0", "output_1" and so on.
template <class F, std::size_t Count>
ExportedFunction exported(F function, const InputSpec (&inputs)[Count]) {
  return detail::by_position(std::move(function), {inputs, inputs + Count},
                             std::make_index_sequence<Count>());
}

/// As above, for a function with no arguments.
template <class F>
ExportedFunction exported(F function) {
  return detail::by_position(std::move(function), {}, std::index_sequence<>());
}

/// The absolute path of a file or folder, as a string scalar. An export that uses this tensor takes
/// a copy of the file along, and reads that copy wherever it is loaded.
[[nodiscard]] TENRILL_API Tensor asset(const std::filesystem::path& path);

/// Writes a SavedModel with these signatures; "serving_default" is the one that servers call. The
/// folder appears whole or not at all. It must be new, empty or an earlier export of tenrill's.
TENRILL_API void export_saved_model(const std::filesystem::path& folder,
                                    const std::map<std::string, ExportedFunction>& signatures);

/// As above, with one function under both of Keras's names: "serve" and "serving_default".
TENRILL_API void export_saved_model(const std::filesystem::path& folder,
                                    const ExportedFunction& function);

}  // namespace tenrill
