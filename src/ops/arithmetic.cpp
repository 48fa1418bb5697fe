#include <tenrill/ops/arithmetic.h>
#include <tenrill/ops/operators.h>

#include "ops/elementwise.h"

namespace tenrill {

using namespace ops;

Tensor add(const Value& a, const Value& b) {
  return binary("add", a, b, kind::numbers | kind::strings, [](const Tensor& x, const Tensor& y) {
    return zip(x.dtype() == DType::string ? "Add" : "AddV2", x, y);
  });
}

Tensor subtract(const Value& a, const Value& b) {
  return binary_op("subtract", "Sub", a, b, kind::numbers);
}

Tensor multiply(const Value& a, const Value& b) {
  return binary_op("multiply", "Mul", a, b, kind::numbers);
}

Tensor divide(const Value& a, const Value& b) {
  return binary("divide", a, b, kind::numbers, [](const Tensor& x, const Tensor& y) {
    return zip("RealDiv", inexact(x), inexact(y));
  });
}

Tensor divide_no_nan(const Value& a, const Value& b) {
  return binary("divide_no_nan", a, b, kind::numbers, [](const Tensor& x, const Tensor& y) {
    return zip("DivNoNan", inexact(x), inexact(y));
  });
}

Tensor floor_divide(const Value& a, const Value& b) {
  return binary_op("floor_divide", "FloorDiv", a, b, kind::reals);
}

Tensor mod(const Value& a, const Value& b) {
  return binary_op("mod", "FloorMod", a, b, kind::reals);
}

Tensor remainder(const Value& a, const Value& b) { return mod(a, b); }

Tensor fmod(const Value& a, const Value& b) {
  return binary("fmod", a, b, kind::reals, [](const Tensor& x, const Tensor& y) {
    if (is_floating(x.dtype()))
      return convert(zip("TruncateMod", widened(x), widened(y)), x.dtype());
    // `TruncateMod` lacks most integers, and calls a division by zero an internal error.
    const Tensor rest = zip("FloorMod", x, y);
    return choose(logical_and(rest, (x < 0) != (y < 0)), rest - y, rest);
  });
}

Tensor pow(const Value& a, const Value& b) {
  return binary("pow", a, b, kind::numbers, [](const Tensor& x, const Tensor& y) {
    // The complex kernel gives NaN for 0 to the power of 0.
    if (is_complex(x.dtype())) return zip("Pow", choose(logical_or(x, y), x, 1), y);
    if (!is_unsigned(x.dtype())) return zip("Pow", x, y);
    // There is no unsigned kernel, and the signed one wraps to the same bits.
    return convert(zip("Pow", convert(x, DType::int64), convert(y, DType::int64)), x.dtype());
  });
}

Tensor power(const Value& a, const Value& b) { return pow(a, b); }

Tensor maximum(const Value& a, const Value& b) {
  return binary_op("maximum", "Maximum", a, b, kind::ordered);
}

Tensor minimum(const Value& a, const Value& b) {
  return binary_op("minimum", "Minimum", a, b, kind::ordered);
}

Tensor squared_difference(const Value& a, const Value& b) {
  return binary("squared_difference", a, b, kind::numbers, [](const Tensor& x, const Tensor& y) {
    return is_integer(x.dtype()) ? square(zip("Sub", x, y)) : zip("SquaredDifference", x, y);
  });
}

Tensor clip(const Tensor& x, const Value& low, const Value& high) {
  return with_context("clip", [&] { return minimum(maximum(x, low), high); });
}

Tensor clip_by_value(const Tensor& x, const Value& low, const Value& high) {
  return clip(x, low, high);
}

Tensor add_n(const std::vector<Tensor>& tensors) {
  return with_context("add_n", [&] { return run("AddN", {tensors}); });
}

Tensor negative(const Tensor& x) {
  return unary("negative", x, kind::numbers, [](const Tensor& t) {
    return is_unsigned(t.dtype()) ? subtract(0, t) : run("Neg", {t});
  });
}

Tensor abs(const Tensor& x) {
  return unary("abs", x, kind::numbers, [](const Tensor& t) {
    if (is_complex(t.dtype())) return run("ComplexAbs", {t}, {{"Tout", real_dtype(t.dtype())}});
    return is_unsigned(t.dtype()) ? t : run("Abs", {t});
  });
}

Tensor sign(const Tensor& x) {
  return unary("sign", x, kind::numbers, [](const Tensor& t) {
    return is_unsigned(t.dtype()) ? minimum(t, 1) : run("Sign", {t});
  });
}

Tensor square(const Tensor& x) {
  return unary("square", x, kind::numbers, [](const Tensor& t) {
    // A session fuses `Square` with a `Sub` before it, even for integers that the fused op lacks.
    return is_integer(t.dtype()) ? run("Mul", {t, t}) : run("Square", {t});
  });
}

Tensor reciprocal(const Tensor& x) {
  return unary("reciprocal", x, kind::numbers,
               [](const Tensor& t) { return run("Reciprocal", {inexact(t)}); });
}

}  // namespace tenrill
