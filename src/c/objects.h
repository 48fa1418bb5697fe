#pragma once

#include <tenrill/tenrill.h>

#include <string>
#include <variant>
#include <vector>

#include "c/errors.h"

// What the handles that several files use refer to.
namespace tenrill::c {

/// With copies of what `tenrill_variable_info` points to.
struct KnownVariable {
  explicit KnownVariable(const Variable& given)
      : variable(given), name(given.name()), shape(given.shape()) {}

  Variable variable;
  std::string name;
  Shape shape;
};

/// Results. Only the outputs of a jit's body change once there is a handle.
struct List {
  using Content =
      std::variant<std::monostate, bool, std::int64_t, double, std::string, DType, Shape, Held>;
  struct Entry {
    std::string name;
    Content content;
  };

  std::vector<Entry> entries;
  bool is_open = false;
};

TENRILL_HANDLE(tenrill_text, std::string);
TENRILL_HANDLE(tenrill_list, List);
TENRILL_HANDLE(tenrill_tensor, Tensor);
TENRILL_HANDLE(tenrill_variable, KnownVariable);
TENRILL_HANDLE(tenrill_graph, Graph);
TENRILL_HANDLE(tenrill_operation, Operation);
TENRILL_HANDLE(tenrill_function, Function);

template <class T>
List::Content content_of(const T& item) {
  if constexpr (std::same_as<T, Tensor>) {
    return item.defined() ? List::Content(hold<tenrill_tensor>(item)) : List::Content();
  } else if constexpr (std::same_as<T, Variable>) {
    return hold<tenrill_variable>(item);
  } else if constexpr (std::same_as<T, Operation>) {
    return hold<tenrill_operation>(item);
  } else {
    return item;
  }
}

/// Of a vector, or of a map by name.
List list_of(const auto& items) {
  List list;
  list.entries.reserve(items.size());
  for (const auto& item : items) {
    if constexpr (requires { item.second; }) {
      list.entries.push_back({item.first, content_of(item.second)});
    } else {
      list.entries.push_back({"", content_of(item)});
    }
  }
  return list;
}

inline tenrill_shape shape_view(const Shape& shape) {
  return {shape.begin(), shape.has_rank() ? std::ssize(shape.dims()) : TENRILL_UNKNOWN_SIZE};
}

/// What calls a release callback when its last copy goes, or at once if it cannot be made.
inline std::shared_ptr<void> releasing(tenrill_release_callback release, void* argument) {
  if (release == nullptr) return {std::shared_ptr<void>(), argument};
  return {argument, release};
}

}  // namespace tenrill::c
