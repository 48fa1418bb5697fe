#include <tenrill/core/literal.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>

#include "ops/cases.h"
#include "support/support.h"

#define UNARY(name) ENTRY(#name, tr::name(c[0]))
#define BINARY(name) ENTRY(#name, tr::name(c.value(0), c.value(1)))
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define OPERATOR(symbol) ENTRY("operator" #symbol, {c[0] symbol c[1], c[0] symbol 2, 3 symbol c[1]})
#define ASSIGNMENT(symbol)  \
  ENTRY("operator" #symbol, \
        [&](tr::Tensor copy) { return std::vector{copy symbol c[1], c[0]}; }(c[0]))
// NOLINTEND(bugprone-macro-parentheses)

namespace {

tr::CloseOptions closeness(const cases::Call& c) {
  tr::CloseOptions options{.equal_nan = c.flag("equal_nan")};
  if (c.has("rtol")) options.rtol = c.number("rtol");
  if (c.has("atol")) options.atol = c.number("atol");
  return options;
}

// clang-format off
const std::vector<cases::Entry> table{
    BINARY(add), BINARY(subtract), BINARY(multiply), BINARY(divide), BINARY(divide_no_nan),
    BINARY(floor_divide), BINARY(mod), BINARY(remainder), BINARY(fmod), BINARY(pow), BINARY(power),
    BINARY(maximum), BINARY(minimum), BINARY(squared_difference), BINARY(equal), BINARY(not_equal),
    BINARY(less), BINARY(less_equal), BINARY(greater), BINARY(greater_equal), BINARY(logical_and),
    BINARY(logical_or), BINARY(logical_xor), BINARY(bitwise_and), BINARY(bitwise_or),
    BINARY(bitwise_xor), BINARY(left_shift), BINARY(right_shift), BINARY(logaddexp), BINARY(xlogy),
    BINARY(hypot), BINARY(atan2), BINARY(arctan2), BINARY(complex), UNARY(negative), UNARY(abs),
    UNARY(sign), UNARY(square), UNARY(reciprocal), UNARY(isnan), UNARY(isinf), UNARY(isfinite),
    UNARY(logical_not), UNARY(invert), UNARY(sqrt), UNARY(rsqrt), UNARY(exp), UNARY(exp2),
    UNARY(expm1), UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(sin), UNARY(cos),
    UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), UNARY(sinh), UNARY(cosh), UNARY(tanh),
    UNARY(asinh), UNARY(acosh), UNARY(atanh), UNARY(arcsin), UNARY(arccos), UNARY(arctan),
    UNARY(arcsinh), UNARY(arccosh), UNARY(arctanh), UNARY(deg2rad), UNARY(rad2deg), UNARY(erf),
    UNARY(erfc), UNARY(erfinv), UNARY(lgamma), UNARY(digamma), UNARY(floor), UNARY(ceil),
    UNARY(trunc), UNARY(real), UNARY(imag), UNARY(conj), UNARY(angle), OPERATOR(+), OPERATOR(-),
    OPERATOR(*), OPERATOR(/), OPERATOR(%), OPERATOR(==), OPERATOR(!=), OPERATOR(<), OPERATOR(<=),
    OPERATOR(>), OPERATOR(>=), OPERATOR(&), OPERATOR(|), OPERATOR(^), OPERATOR(<<), OPERATOR(>>),
    ASSIGNMENT(+=), ASSIGNMENT(-=), ASSIGNMENT(*=), ASSIGNMENT(/=),
    ENTRY("operator-/unary", -c[0]), ENTRY("operator~", ~c[0]), ENTRY("operator!", !c[0]),
    ENTRY("clip", tr::clip(c[0], c.value(1), c.value(2))),
    ENTRY("clip_by_value", tr::clip_by_value(c[0], c.value(1), c.value(2))),
    ENTRY("add_n", tr::add_n(c.inputs)),
    ENTRY("isclose", tr::isclose(c[0], c[1], closeness(c))),
    ENTRY("allclose", tr::allclose(c[0], c[1], closeness(c))),
    ENTRY("where", tr::where(c[0], c.value(1), c.value(2))),
    ENTRY("round", tr::round(c[0], static_cast<int>(c.optional_integer("decimals").value_or(0)))),
    ENTRY("nan_to_num", tr::nan_to_num(c[0], c.number("nan"))),
};
// clang-format on

TEST(Elementwise, AgreesWithTheReference) {
  cases::check("elementwise", {"arithmetic.h", "logic.h", "math.h", "operators.h"}, table);
}

TEST(Misuse, NeverCrashes) { cases::misuse("elementwise", table); }

TEST(Operators, LeaveSmallFloatsToPlainArithmetic) {
  static_assert(std::is_same_v<decltype(tr::half(1) + tr::half(2)), float>);
  static_assert(std::is_same_v<decltype(tr::half(1) < 2), bool>);
  EXPECT_TRUE(support::same(tr::half(1) + tr::tensor(2.0), tr::tensor(3.0)));
}

TEST(Operators, TakeStrings) {
  EXPECT_TRUE(support::same(tr::tensor({"a", "b"}) == "b", tr::tensor({false, true})));
  EXPECT_TRUE(support::same(tr::tensor("a") + "b", tr::tensor("ab")));
}

}  // namespace
