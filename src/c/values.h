#pragma once

#include <optional>
#include <span>

#include "c/objects.h"

// From the caller's values to C++'s. Each function throws for one of another kind.
namespace tenrill::c {

using Values = std::span<const tenrill_value>;

Values view(tenrill_values values);
std::string_view view(tenrill_bytes bytes);
Shape shape_from(tenrill_shape shape);
DType dtype_from(std::int64_t dtype);

/// Of a tensor's handle, or read from a variable's.
Tensor tensor_from(void* handle);
GradientSource source_from(void* handle);

/// values.cpp lists the types.
template <class T>
T from(const tenrill_value& value);

/// One value counts as a list of one.
Values items_of(const tenrill_value& value);

template <class T>
std::vector<T> each(Values values) {
  std::vector<T> all;
  all.reserve(values.size());
  for (const tenrill_value& value : values) all.push_back(from<T>(value));
  return all;
}

template <class T>
std::vector<T> each(tenrill_values values) {
  return each<T>(view(values));
}

/// Each must have a name of its own.
TensorMap named_tensors(Values values);

/// As an op takes them.
struct OpArguments {
  explicit OpArguments(tenrill_values arguments);

  std::vector<Operand> inputs;
  Attributes attributes;
};

/// A call's values, by position or by name. Each has to be taken.
class Arguments {
 public:
  explicit Arguments(tenrill_values values);

  /// The next that has no name.
  template <class T>
  T next() {
    const tenrill_value& value = next_value();
    return with_context([&] { return fmt::format("argument {}", position_); },
                        [&] { return converted<T>(value); });
  }
  [[nodiscard]] bool has_next() const;

  /// Leaves `target` alone if there is no such option.
  template <class T>
  void option(std::string_view name, T& target) {
    if (const tenrill_value* value = take(name))
      target = with_context(name, [&] { return converted<T>(*value); });
  }
  template <class T>
  T option_or(std::string_view name, T usual) {
    option(name, usual);
    return usual;
  }
  /// Null if there is none.
  const tenrill_value* take(std::string_view name);

  /// The options that were asked for.
  [[nodiscard]] const std::vector<std::string_view>& known() const { return known_; }

  /// Throws if one was not taken.
  void finish() const;

 private:
  template <class T>
  static T converted(const tenrill_value& value) {
    if constexpr (requires(T optional) { optional.has_value(); }) {
      return converted<typename T::value_type>(value);
    } else if constexpr (requires {
                           requires std::same_as<T, std::vector<typename T::value_type>>;
                         }) {
      return each<typename T::value_type>(items_of(value));
    } else {
      return from<T>(value);
    }
  }
  const tenrill_value& next_value();

  Values values_;
  std::size_t position_ = 0;
  std::vector<std::string_view> known_;
};

/// Takes those of a session.
SessionOptions session_options(Arguments& options);

}  // namespace tenrill::c
