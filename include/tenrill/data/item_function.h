#pragma once

/// @file
/// How `map` and `filter` call functions of any form. Nothing here is for programs to name.

#include <tenrill/data/item.h>

#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tenrill::detail {

using ItemFunction = std::function<data::Item(const data::Item&)>;

template <class T>
data::Item as_item(const T& result) {
  if constexpr (std::is_convertible_v<const T&, data::Item>) {
    return result;
  } else if constexpr (std::is_convertible_v<const T&, Tensor>) {
    return Tensor(result);
  } else {
    return std::apply([](const auto&... each) { return data::Item{Tensor(each)...}; }, result);
  }
}

// Calls a function with as many tensors as it takes. `Tensors` are those tried so far.
template <class F, class... Tensors>
data::Item call_with_tensors(F& function, const data::Item& item) {
  constexpr std::size_t most_arguments = 16;
  if constexpr (std::is_invocable_v<F&, const Tensors&...>) {
    return as_item(std::apply(function, item.unpack<sizeof...(Tensors)>()));
  } else if constexpr (sizeof...(Tensors) < most_arguments) {
    return call_with_tensors<F, Tensor, Tensors...>(function, item);
  } else {
    static_assert(sizeof(F) == 0, "expected a function of a data::Item, or of tensors");
    return {};
  }
}

// The result refers to `function`.
template <class F>
ItemFunction item_function(F& function) {
  return [&function](const data::Item& item) {
    if constexpr (std::is_invocable_v<F&, const data::Item&>) {
      return as_item(function(item));
    } else {
      return call_with_tensors<F, Tensor>(function, item);
    }
  };
}

}  // namespace tenrill::detail
