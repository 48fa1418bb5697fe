#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/attribute.h>
#include <tenrill/core/tensor.h>

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenrill {

/// One of an op's inputs: a tensor, or a list of them.
class Operand {
 public:
  /// One tensor.
  Operand(Tensor tensor) noexcept : one_(std::move(tensor)) {}
  /// What converts to one, such as a Variable.
  template <class T>
    requires(std::convertible_to<const T&, Tensor> && !std::same_as<T, Tensor>)
  Operand(const T& tensor) : one_(tensor) {}
  /// A list of tensors.
  Operand(std::vector<Tensor> list) noexcept : list_(std::move(list)), is_list_(true) {}

  /// Whether it was made from a list, even one of a single tensor.
  [[nodiscard]] bool is_list() const noexcept { return is_list_; }
  /// The tensor, or the list's.
  [[nodiscard]] std::span<const Tensor> tensors() const noexcept {
    return is_list_ ? std::span<const Tensor>(list_) : std::span(&one_, 1);
  }

 private:
  Tensor one_;
  std::vector<Tensor> list_;
  bool is_list_ = false;
};

/// Runs one of the runtime's ops by name or, while a graph is being built on this thread, adds it
/// to the graph. Returns its outputs, with lists flattened. Attributes that follow from the inputs,
/// and those with defaults, can be left out.
TENRILL_API std::vector<Tensor> dispatch(std::string_view op, std::span<const Operand> inputs,
                                         const Attributes& attributes = {});

/// As above, for inputs in braces: `dispatch("AddV2", {x, y})`.
inline std::vector<Tensor> dispatch(std::string_view op, std::initializer_list<Operand> inputs,
                                    const Attributes& attributes = {}) {
  return dispatch(op, std::span(inputs.begin(), inputs.size()), attributes);
}

/// Whether the runtime has an op of that name.
TENRILL_API bool has_op(std::string_view op);

/// The serialized OpDef of one of the runtime's ops. Throws if it has none of that name.
TENRILL_API std::string op_def(std::string_view op);

/// The names of all the runtime's ops, sorted, with those of the libraries that were loaded.
TENRILL_API std::vector<std::string> op_names();

/// Loads a library of custom ops, for `dispatch` and for models, and returns the names of its ops.
/// It must have been built for the runtime in use, and is never unloaded.
TENRILL_API std::vector<std::string> load_op_library(const std::filesystem::path& path);

}  // namespace tenrill
