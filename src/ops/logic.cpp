#include <tenrill/ops/creation.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>

#include "ops/elementwise.h"

namespace tenrill {

using namespace ops;

namespace {

constexpr unsigned bitwise_kinds = kind::bools | kind::integers;

// A test that no integer passes, and that a complex number passes if either part does.
Tensor classify(const char* name, const char* op, const Tensor& x) {
  return unary(name, x, kind::plain, [&](const Tensor& t) {
    if (is_complex(t.dtype())) return logical_or(run(op, {real(t)}), run(op, {imag(t)}));
    return is_floating(t.dtype()) ? run(op, {t}) : zeros_like(t, DType::boolean);
  });
}

Tensor logical(const char* name, const char* op, const Value& a, const Value& b) {
  return with_context(name, [&] { return zip(op, truth(a.to_tensor()), truth(b.to_tensor())); });
}

// TensorFlow clamps the count, so that `1 << 40` is not 0 and `1 << -1` is 1.
Tensor shift(const char* name, bool left, const Value& a, const Value& b) {
  return binary(name, a, b, kind::integers, [&](const Tensor& x, const Tensor& count) {
    const Tensor within = logical_and(count >= 0, count < 8 * size_of(x.dtype()));
    if (left) return choose(within, zip("LeftShift", x, count), 0);
    return choose(within, zip("RightShift", x, count), -convert(x < 0, x.dtype()));
  });
}

}  // namespace

Tensor equal(const Value& a, const Value& b) {
  return binary_op("equal", "Equal", a, b, kind::plain | kind::strings);
}

Tensor not_equal(const Value& a, const Value& b) {
  return binary_op("not_equal", "NotEqual", a, b, kind::plain | kind::strings);
}

Tensor less(const Value& a, const Value& b) {
  return binary_op("less", "Less", a, b, kind::ordered);
}

Tensor less_equal(const Value& a, const Value& b) {
  return binary_op("less_equal", "LessEqual", a, b, kind::ordered);
}

Tensor greater(const Value& a, const Value& b) {
  return binary_op("greater", "Greater", a, b, kind::ordered);
}

Tensor greater_equal(const Value& a, const Value& b) {
  return binary_op("greater_equal", "GreaterEqual", a, b, kind::ordered);
}

Tensor isclose(const Value& a, const Value& b, const CloseOptions& options) {
  return binary("isclose", a, b, kind::plain, [&](const Tensor& first, const Tensor& second) {
    const Tensor x = widened(inexact(first));
    const Tensor y = widened(inexact(second));
    const Tensor near = abs(x - y) <= abs(y) * options.rtol + options.atol;
    const Tensor close = logical_or(logical_and(near, isfinite(y)), x == y);
    return options.equal_nan ? logical_or(close, logical_and(isnan(x), isnan(y))) : close;
  });
}

Tensor allclose(const Value& a, const Value& b, const CloseOptions& options) {
  return all(isclose(a, b, options));
}

Tensor isnan(const Tensor& x) { return classify("isnan", "IsNan", x); }

Tensor isinf(const Tensor& x) { return classify("isinf", "IsInf", x); }

Tensor isfinite(const Tensor& x) {
  return unary("isfinite", x, kind::plain, [](const Tensor& t) {
    return is_floating(t.dtype()) ? run("IsFinite", {t}) : !logical_or(isnan(t), isinf(t));
  });
}

Tensor logical_and(const Value& a, const Value& b) {
  return logical("logical_and", "LogicalAnd", a, b);
}

Tensor logical_or(const Value& a, const Value& b) {
  return logical("logical_or", "LogicalOr", a, b);
}

Tensor logical_xor(const Value& a, const Value& b) {
  return logical("logical_xor", "NotEqual", a, b);
}

Tensor logical_not(const Tensor& x) {
  return with_context("logical_not", [&] { return run("LogicalNot", {truth(x)}); });
}

Tensor bitwise_and(const Value& a, const Value& b) {
  return binary_op("bitwise_and", "BitwiseAnd", a, b, bitwise_kinds);
}

Tensor bitwise_or(const Value& a, const Value& b) {
  return binary_op("bitwise_or", "BitwiseOr", a, b, bitwise_kinds);
}

Tensor bitwise_xor(const Value& a, const Value& b) {
  return binary_op("bitwise_xor", "BitwiseXor", a, b, bitwise_kinds);
}

Tensor invert(const Tensor& x) {
  return unary("invert", x, bitwise_kinds, [](const Tensor& t) {
    return run(t.dtype() == DType::boolean ? "LogicalNot" : "Invert", {t});
  });
}

Tensor left_shift(const Value& a, const Value& b) { return shift("left_shift", true, a, b); }

Tensor right_shift(const Value& a, const Value& b) { return shift("right_shift", false, a, b); }

Tensor where(const Tensor& condition, const Value& a, const Value& b) {
  return with_context("where", [&] { return choose(truth(condition), a, b); });
}

}  // namespace tenrill
