#pragma once

#include <tenrill/base/shape.h>
#include <tenrill/core/attribute.h>

#include <optional>
#include <string_view>

// On processors with AVX-512, oneDNN gives wrong values, or crashes, when one matrix on the right
// multiplies a batch that has two or more axes. Such a product takes another way to its result.
namespace tenrill {

/// An op to run on the same inputs.
struct Detour {
  std::string op;
  Attributes attributes;
};

/// Whether an op of that type can need one.
bool can_need_detour(std::string_view op);

/// The detour for such an op on two operands, if it needs one.
std::optional<Detour> detour_of(std::string_view op, const Attributes& attributes, DType dtype,
                                const Shape& left, const Shape& right);

}  // namespace tenrill
