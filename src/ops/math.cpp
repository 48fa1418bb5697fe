#include <tenrill/ops/creation.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "ops/elementwise.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor analytic(const char* name, const char* op, const Tensor& x) {
  return unary(name, x, kind::plain, [&](const Tensor& t) { return run(op, {inexact(t)}); });
}

// `work` in at least float32, and rounded once at the end.
template <class Work>
Tensor precisely(const char* name, const Tensor& x, unsigned kinds, Work work) {
  return unary(name, x, kinds, [&](const Tensor& t) {
    const Tensor number = inexact(t);
    return convert(work(widened(number)), number.dtype());
  });
}

template <class Work>
Tensor precisely(const char* name, const Value& a, const Value& b, Work work) {
  return binary(name, a, b, kind::ordered, [&](const Tensor& x, const Tensor& y) {
    const Tensor number = inexact(x);
    return convert(work(widened(number), widened(inexact(y))), number.dtype());
  });
}

Tensor special(const char* name, const char* op, const Tensor& x) {
  return precisely(name, x, kind::ordered, [&](const Tensor& t) { return run(op, {t}); });
}

Tensor to_whole(const char* name, const char* op, const Tensor& x) {
  return unary(name, x, kind::ordered,
               [&](const Tensor& t) { return is_floating(t.dtype()) ? run(op, {t}) : t; });
}

Tensor part(const char* op, const Tensor& x) {
  return run(op, {x}, {{"Tout", real_dtype(x.dtype())}});
}

// The quotient alone misses whole results: it gives 2.9999999999999996 for log10(1000).
Tensor logarithm(const Tensor& x, double base, double log_of_base) {
  Tensor quotient = log(x) / log_of_base;
  if (is_complex(x.dtype())) return quotient;
  const Tensor whole = run("Rint", {quotient});
  // A negative power of ten is rounded correctly by a division, but not by `Pow`.
  const Tensor power = pow(base, abs(whole));
  const Tensor is_power = logical_and(isfinite(power), choose(whole < 0, 1 / power, power) == x);
  return quotient + stop_gradient(choose(is_power, whole - quotient, 0));
}

double largest(DType dtype) {
  if (dtype == DType::float16) return half::from_bits(0x7BFF);
  if (dtype == DType::bfloat16) return bfloat16::from_bits(0x7F7F);
  if (dtype == DType::float32) return std::numeric_limits<float>::max();
  return std::numeric_limits<double>::max();
}

}  // namespace

Tensor sqrt(const Tensor& x) { return analytic("sqrt", "Sqrt", x); }
Tensor rsqrt(const Tensor& x) { return analytic("rsqrt", "Rsqrt", x); }
Tensor exp(const Tensor& x) { return analytic("exp", "Exp", x); }
Tensor expm1(const Tensor& x) { return analytic("expm1", "Expm1", x); }
Tensor log(const Tensor& x) { return analytic("log", "Log", x); }
Tensor log1p(const Tensor& x) { return analytic("log1p", "Log1p", x); }
Tensor sin(const Tensor& x) { return analytic("sin", "Sin", x); }
Tensor cos(const Tensor& x) { return analytic("cos", "Cos", x); }
Tensor tan(const Tensor& x) { return analytic("tan", "Tan", x); }
Tensor asin(const Tensor& x) { return analytic("asin", "Asin", x); }
Tensor acos(const Tensor& x) { return analytic("acos", "Acos", x); }
Tensor atan(const Tensor& x) { return analytic("atan", "Atan", x); }
Tensor sinh(const Tensor& x) { return analytic("sinh", "Sinh", x); }
Tensor cosh(const Tensor& x) { return analytic("cosh", "Cosh", x); }
Tensor tanh(const Tensor& x) { return analytic("tanh", "Tanh", x); }
Tensor asinh(const Tensor& x) { return analytic("asinh", "Asinh", x); }
Tensor acosh(const Tensor& x) { return analytic("acosh", "Acosh", x); }
Tensor atanh(const Tensor& x) { return analytic("atanh", "Atanh", x); }

Tensor arcsin(const Tensor& x) { return asin(x); }
Tensor arccos(const Tensor& x) { return acos(x); }
Tensor arctan(const Tensor& x) { return atan(x); }
Tensor arcsinh(const Tensor& x) { return asinh(x); }
Tensor arccosh(const Tensor& x) { return acosh(x); }
Tensor arctanh(const Tensor& x) { return atanh(x); }
Tensor arctan2(const Value& a, const Value& b) { return atan2(a, b); }

Tensor erf(const Tensor& x) { return special("erf", "Erf", x); }
Tensor erfc(const Tensor& x) { return special("erfc", "Erfc", x); }
Tensor erfinv(const Tensor& x) { return special("erfinv", "Erfinv", x); }
Tensor lgamma(const Tensor& x) { return special("lgamma", "Lgamma", x); }
Tensor digamma(const Tensor& x) { return special("digamma", "Digamma", x); }

Tensor exp2(const Tensor& x) {
  return precisely("exp2", x, kind::plain, [](const Tensor& t) { return pow(2, t); });
}

Tensor log2(const Tensor& x) {
  return precisely("log2", x, kind::plain,
                   [](const Tensor& t) { return logarithm(t, 2, std::numbers::ln2); });
}

Tensor log10(const Tensor& x) {
  return precisely("log10", x, kind::plain,
                   [](const Tensor& t) { return logarithm(t, 10, std::numbers::ln10); });
}

Tensor deg2rad(const Tensor& x) {
  return precisely("deg2rad", x, kind::ordered,
                   [](const Tensor& t) { return t * (std::numbers::pi / 180); });
}

Tensor rad2deg(const Tensor& x) {
  return precisely("rad2deg", x, kind::ordered,
                   [](const Tensor& t) { return t * (180 / std::numbers::pi); });
}

Tensor logaddexp(const Value& a, const Value& b) {
  return precisely("logaddexp", a, b, [](const Tensor& x, const Tensor& y) {
    // Equal infinities have no difference.
    return maximum(x, y) + log1p(exp(-abs(choose(x == y, 0, x - y))));
  });
}

Tensor xlogy(const Value& a, const Value& b) {
  return precisely("xlogy", a, b,
                   [](const Tensor& x, const Tensor& y) { return zip("Xlogy", x, y); });
}

Tensor hypot(const Value& a, const Value& b) {
  return precisely("hypot", a, b, [](const Tensor& x, const Tensor& y) {
    const Tensor longer = maximum(abs(x), abs(y));
    const Tensor ratio = divide_no_nan(minimum(abs(x), abs(y)), longer);
    return choose(logical_or(isinf(x), isinf(y)), std::numeric_limits<double>::infinity(),
                  longer * sqrt(1 + square(ratio)));
  });
}

Tensor atan2(const Value& a, const Value& b) {
  return precisely("atan2", a, b,
                   [](const Tensor& y, const Tensor& x) { return zip("Atan2", y, x); });
}

Tensor floor(const Tensor& x) { return to_whole("floor", "Floor", x); }
Tensor ceil(const Tensor& x) { return to_whole("ceil", "Ceil", x); }

Tensor trunc(const Tensor& x) {
  return unary("trunc", x, kind::ordered, [](const Tensor& t) {
    return is_floating(t.dtype()) ? choose(t < 0, ceil(t), floor(t)) : t;
  });
}

Tensor round(const Tensor& x, int decimals) {
  if (!is_floating(x.dtype()) && decimals >= 0) return to_whole("round", "Rint", x);
  return precisely("round", x, kind::floats, [&](const Tensor& t) {
    if (decimals == 0) return run("Rint", {t});
    const double scale = std::pow(10.0, std::abs(static_cast<double>(decimals)));
    if (decimals < 0) return run("Rint", {t / scale}) * scale;
    // A number that overflows when it is scaled has no such decimals.
    const Tensor scaled = t * scale;
    return choose(isfinite(scaled), run("Rint", {scaled}) / scale, t);
  });
}

Tensor nan_to_num(const Tensor& x, double nan) {
  return unary("nan_to_num", x, kind::plain, [&](const Tensor& t) {
    if (is_complex(t.dtype())) return complex(nan_to_num(real(t), nan), nan_to_num(imag(t), nan));
    if (!is_floating(t.dtype())) return t;
    return choose(isnan(t), nan, clip(t, -largest(t.dtype()), largest(t.dtype())));
  });
}

Tensor complex(const Value& a, const Value& b) {
  return binary("complex", a, b, kind::floats, [](const Tensor& x, const Tensor& y) {
    require(size_of(x.dtype()) >= 4, x, "float32 or float64");
    const DType result = x.dtype() == DType::float32 ? DType::complex64 : DType::complex128;
    return run("Complex", {x, y}, {{"Tout", result}});
  });
}

Tensor real(const Tensor& x) {
  return unary("real", x, kind::plain,
               [](const Tensor& t) { return is_complex(t.dtype()) ? part("Real", t) : t; });
}

Tensor imag(const Tensor& x) {
  return unary("imag", x, kind::plain, [](const Tensor& t) {
    return is_complex(t.dtype()) ? part("Imag", t) : zeros_like(t);
  });
}

Tensor conj(const Tensor& x) {
  return unary("conj", x, kind::plain,
               [](const Tensor& t) { return is_complex(t.dtype()) ? run("Conj", {t}) : t; });
}

Tensor angle(const Tensor& x) {
  return unary("angle", x, kind::plain, [](const Tensor& t) {
    return is_complex(t.dtype()) ? part("Angle", t) : atan2(0, t);
  });
}

}  // namespace tenrill
