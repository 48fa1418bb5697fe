#pragma once

#include <tenrill/core/tensor.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

// JSON as Python writes it, with Keras's forms for what JSON lacks.
namespace tenrill::keras {

using Json = nlohmann::json;

/// It takes NaN and Infinity, and gives tuples as arrays.
Json parse_json(std::string_view text);
/// The reverse, but for the tuples.
std::string json_text(const Json& value);
/// The start of that, for a message.
std::string shown(const Json& value);

/// A member; null if it is missing, or if `object` is none.
const Json& member(const Json& object, std::string_view key);
/// A member that is text; empty if it is anything else.
std::string text_at(const Json& object, std::string_view key);
/// The class of a serialized object; empty for any other value.
inline std::string class_of(const Json& value) { return text_at(value, "class_name"); }
/// An object as Keras serializes one.
Json serialized(std::string_view module, std::string_view class_name, Json config);

/// A function's name, in any of the forms that Keras has had for one. Throws for any other value.
std::string function_name(const Json& value);
DType dtype_named(const Json& name);
/// A number, nested lists of them, or an array of NumPy's or a backend's. Floats are float32.
Tensor constant_from(const Json& value);
/// With null for an unknown size.
Json sizes_json(const Shape& shape);
/// A tensor of numbers as nested lists.
Json nested_lists(const Tensor& value);

}  // namespace tenrill::keras
