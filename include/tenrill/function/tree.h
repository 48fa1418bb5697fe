#pragma once

/// @file
/// How `jit`, control flow and `grad` take nested values apart. A tree is a Tensor, or a vector,
/// array, pair, tuple, optional or map of trees. Nothing here is for programs to name.

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/state/variable.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill::detail {

// A tree taken apart.
struct TENRILL_API Leaves {
  void note(std::string_view text);
  void note(const void* bytes, std::size_t size);
  void note(const Variable& variable);

  std::vector<Tensor> tensors;
  std::string layout;               // all but its tensors, in a form that is only to be compared
  std::vector<Variable> variables;  // so that no other takes the address in `layout`
};

// What a trace takes as fixed, and so is made again for each value of.
template <class T>
concept Setting = std::is_arithmetic_v<T> || std::is_enum_v<T> || Text<T> ||
                  std::is_same_v<T, Variable> || std::is_same_v<T, Shape>;

template <Setting T>
void note(Leaves& leaves, const T& value) {
  if constexpr (Text<T>) {
    leaves.note(as_text(value));
  } else if constexpr (std::is_same_v<T, Variable>) {
    leaves.note(value);
  } else if constexpr (std::is_same_v<T, Shape>) {
    leaves.note(to_string(value));
  } else {
    leaves.note(&value, sizeof(value));
  }
}

// Calls `visit` on each tensor of a tree, and notes the rest in `leaves`.
template <bool TakesSettings, class T, class Visit>
void walk(T& tree, Leaves& leaves, const Visit& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, Tensor>) {
    visit(tree);
  } else if constexpr (Setting<Plain>) {
    static_assert(TakesSettings,
                  "a C++ value or a Variable cannot change from one run of a trace to the next: "
                  "use tensor(value) or variable.read()");
    note(leaves, tree);
  } else if constexpr (requires { tree.has_value(); }) {
    note(leaves, tree.has_value());
    if (tree.has_value()) walk<TakesSettings>(*tree, leaves, visit);
  } else if constexpr (requires {
                         typename Plain::mapped_type;
                         typename Plain::key_compare;
                       }) {
    note(leaves, tree.size());
    for (auto& [key, value] : tree) {
      note(leaves, key);
      walk<TakesSettings>(value, leaves, visit);
    }
  } else if constexpr (requires { std::tuple_size<Plain>::value; }) {
    std::apply([&](auto&... each) { (walk<TakesSettings>(each, leaves, visit), ...); }, tree);
  } else {
    static_assert(
        requires {
          typename Plain::allocator_type;
          tree.data();
        }, "expected a Tensor, or a vector, array, pair, tuple, optional or std::map of them");
    note(leaves, tree.size());
    for (auto& each : tree) walk<TakesSettings>(each, leaves, visit);
  }
}

template <bool TakesSettings = false, class T>
Leaves leaves_of(const T& tree) {
  Leaves leaves;
  walk<TakesSettings>(tree, leaves,
                      [&](const Tensor& tensor) { leaves.tensors.push_back(tensor); });
  return leaves;
}

// The tree with other tensors. Those that `tensors` runs out for are undefined.
template <class T>
T rebuilt(T tree, const std::vector<Tensor>& tensors) {
  Leaves ignored;
  std::size_t next = 0;
  walk<true>(tree, ignored,
             [&](Tensor& tensor) { tensor = next < tensors.size() ? tensors[next++] : Tensor(); });
  return tree;
}

// Where a tree is wanted, a Variable on its own stands for its value.
template <class T>
using TreeOf =
    std::conditional_t<std::is_same_v<std::decay_t<T>, Variable>, Tensor, std::decay_t<T>>;

// What a function returns, as a tree: an empty one if it returns nothing.
template <class F, class... Args>
auto call_for_tree(F& function, const Args&... arguments) {
  using Result = decltype(function(arguments...));
  if constexpr (std::is_void_v<Result>) {
    function(arguments...);
    return std::tuple<>();
  } else {
    return TreeOf<Result>(function(arguments...));
  }
}

// The other way: nothing for an empty tuple.
template <class T>
auto as_result(T tree) {
  if constexpr (!std::is_same_v<T, std::tuple<>>) return tree;
}

// Throws unless two trees have the same layout and dtypes. The texts say what they are.
TENRILL_API void require_alike(const Leaves& given, std::string_view given_is,
                               const Leaves& expected, std::string_view expected_is);

}  // namespace tenrill::detail
