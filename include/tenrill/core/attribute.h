#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/base/shape.h>
#include <tenrill/core/tensor.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tenrill {

class Function;

/// What an Attribute, or each element of a list, holds.
enum class AttributeKind {
  none,  ///< Nothing, or an empty list, which fits a list of any kind.
  integer,
  floating,
  boolean,
  string,
  dtype,
  shape,
  tensor,
  function,
  placeholder,  ///< In a function's body, the name of one of the function's own attributes.
};

namespace detail {

class Callee;
struct AttributeAccess;

// The type that TensorFlow stores a `T` as.
template <class T>
using AttributeType = std::conditional_t<
    std::is_same_v<T, bool>, bool,
    std::conditional_t<std::is_integral_v<T>, std::int64_t,
                       std::conditional_t<std::is_floating_point_v<T>, float,
                                          std::conditional_t<Text<T>, std::string, T>>>>;

template <class T, class... Options>
concept OneOf = (std::same_as<T, Options> || ...);

}  // namespace detail

/// A C++ type that an attribute can hold one of, or a list of.
template <class T>
concept AttributeValue = detail::OneOf<detail::AttributeType<T>, bool, std::int64_t, float,
                                       std::string, DType, Shape, Tensor, Function>;

/// A setting of an op that is fixed before it runs, such as its strides or its dtype.
class TENRILL_API Attribute {
 public:
  /// No value.
  Attribute() = default;

  /// One value. Floats are stored as float32, and a tensor's elements are copied.
  template <AttributeValue T>
  Attribute(const T& value) : Attribute(of<detail::AttributeType<T>>(stored(value))) {}

  /// A list.
  template <AttributeValue T>
  Attribute(const std::vector<T>& values) : Attribute(of_list<T>(values)) {}

  /// A list such as `{1, 2, 2, 1}`.
  template <AttributeValue T>
  Attribute(std::initializer_list<T> values) : Attribute(of_list<T>(values)) {}

  /// The attribute that a serialized AttrValue describes. Throws if the bytes are not one.
  static Attribute from_serialized(std::string_view attr_value);

  /// The serialized AttrValue.
  [[nodiscard]] const std::string& serialized() const noexcept { return serialized_; }

  /// What it, or each of its elements, holds.
  [[nodiscard]] AttributeKind kind() const;
  /// Whether it is a list.
  [[nodiscard]] bool is_list() const;

  /// The value as `bool`, `std::int64_t`, `float`, `std::string`, `DType`, `Shape` or `Tensor`.
  /// A function or a placeholder reads as a string: its name. Throws if it holds something else.
  template <class T>
    requires detail::OneOf<T, bool, std::int64_t, float, std::string, DType, Shape, Tensor>
  [[nodiscard]] T as() const;

  /// The elements of a list, of the types that `as` takes.
  template <class T>
    requires detail::OneOf<T, bool, std::int64_t, float, std::string, DType, Shape, Tensor>
  [[nodiscard]] std::vector<T> as_list() const;

  /// Whether two attributes are serialized alike.
  friend bool operator==(const Attribute& a, const Attribute& b) {
    return a.serialized_ == b.serialized_;
  }

 private:
  friend struct detail::AttributeAccess;

  template <class T>
  static decltype(auto) stored(const T& value) {
    if constexpr (detail::Text<T>) {
      return std::string(detail::as_text(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<detail::AttributeType<T>>(value);
    } else {
      return value;
    }
  }

  template <class T, class Range>
  static Attribute of_list(const Range& values) {
    std::vector<detail::AttributeType<T>> list;
    list.reserve(values.size());
    for (const T& value : values) list.push_back(stored(value));
    return list_of(list);
  }

  template <class T>
  static Attribute of(const T& value);
  template <class T>
  static Attribute list_of(const std::vector<T>& values);

  std::string serialized_;
  std::vector<std::shared_ptr<const detail::Callee>> functions_;  // those that it names
};

/// @cond
template <>
TENRILL_API Attribute Attribute::of(const Function& value);
template <>
TENRILL_API Attribute Attribute::list_of(const std::vector<Function>& values);
/// @endcond

/// An op's attributes, by name.
using Attributes = std::map<std::string, Attribute, std::less<>>;

}  // namespace tenrill
