"""Arithmetic, comparisons, logic, operators and elementwise functions."""

import operator

import numpy as np
import tensorflow as tf
from op_cases import bfloat16, case, raises, refuses, sample, write

np.seterr(all="ignore")
SIGNED = [np.int8, np.int16, np.int32, np.int64]
INTEGERS = [*SIGNED, np.uint8, np.uint16, np.uint32, np.uint64]
FLOATS = [np.float16, bfloat16, np.float32, np.float64]
COMPLEX = [np.complex64, np.complex128]
REALS = INTEGERS + FLOATS
NUMBERS = REALS + COMPLEX
SHAPES = [((2, 3), (3,)), ((), (4,)), ((3, 1, 2), (4, 1)), ((0, 3), (1, 3)), ((5,), ())]
SPECIAL = np.float32([np.nan, np.inf, -np.inf, 0, -0.0, 0.5, -0.5, 1, 1.5, 2.5, -2.5, -1])
# No two neighbouring axes broadcast alike, so the kernels cannot merge any.
DEEP = [(2, 1, 2, 1, 2, 1, 2), (2, 1, 2, 1, 3, 1)]


def exact(function):
    """NumPy's function, which computes bfloat16 as float32 for some."""

    def call(*inputs):
        result = np.asarray(function(*inputs))
        narrow = inputs[0].dtype == bfloat16 and result.dtype == np.float32
        return result.astype(bfloat16) if narrow else result

    return call


def in_float64(function):
    """The function's result in the inputs' precision, or float64 for integers."""

    def call(*inputs):
        dtype = inputs[0].dtype
        wide = [x.astype(np.complex128 if dtype.kind == "c" else np.float64) for x in inputs]
        result = np.asarray(function(*wide))
        return result if dtype.kind in "biu" else result.astype(dtype)

    return call


def unary(names, function, dtypes, low=-4, high=4, special=True):
    for name in names.split():
        for i, dtype in enumerate(dtypes):
            x = sample([(2, 3), (7,), (), (2, 1, 3)][i % 4], dtype, low, high)
            case(name, [x], function(x))
        for x in [sample((0, 2), dtypes[-1]), SPECIAL][: 1 + special]:
            case(name, [x], function(x))


def binary(names, function, dtypes, low=-4, high=4, special=False):
    for name in names.split():
        for i, dtype in enumerate(dtypes):
            # An empty result alone would not show that the dtype works.
            for left, right in SHAPES if i == 0 else [SHAPES[i % 3]]:
                a, b = sample(left, dtype), sample(right, dtype, low, high)
                case(name, [a, b], function(a, b))
        if special:
            case(name, [SPECIAL[:, None], SPECIAL], function(SPECIAL[:, None], SPECIAL))


binary("add", np.add, NUMBERS, special=True)
binary("subtract", np.subtract, NUMBERS, special=True)
binary("multiply", np.multiply, NUMBERS, special=True)
binary("divide", in_float64(np.divide), NUMBERS, special=True)
binary("divide_no_nan", in_float64(tf.math.divide_no_nan), NUMBERS, 0, 1)
for name in ["floor_divide", "mod", "remainder", "fmod"]:
    function = exact(getattr(np, name))
    binary(name, function, INTEGERS + FLOATS[2:], 1, 4)
    binary(name, function, SIGNED, -4, -1)
    for dtype in FLOATS:
        a, b = np.array([[7], [-7], [0.5]], dtype), np.array([2, -2, 0.25], dtype)
        case(name, [a, b], function(a, b))
    refuses(name, [np.int32([1]), np.int32([0])], "division by zero")
    lowest = np.int64([-(2**63)])
    case(name, [lowest, np.int64([-1])], function(lowest, -1))
case("floor_divide", [np.float64(1), 0.1], tf.math.floordiv(np.float64(1), 0.1).numpy())
binary("pow power", exact(np.power), INTEGERS, 0, 5)
for dtype in FLOATS + COMPLEX:
    a, b = sample((2, 3), dtype, 0.5, 2), sample((3,), dtype, -2, 2)
    case("pow", [a, b], in_float64(np.power)(a, b))
a, b = np.complex64([[0], [2j]]), np.complex64([0, 2])
case("pow", [a, b], a**b)
raises("pow", [np.int32([2]), -1], lambda: np.int32([2]) ** -1, "negative")
binary("maximum", np.maximum, [*REALS, bool], special=True)
binary("minimum", np.minimum, [*REALS, bool], special=True)
binary("squared_difference", lambda a, b: np.square(a - b), INTEGERS + FLOATS[2:])
binary("squared_difference", tf.math.squared_difference, COMPLEX)
for name in ["clip", "clip_by_value"]:
    for x in [sample((2, 3), np.uint8), sample((5,), np.int64), SPECIAL]:
        case(name, [x, 1, 2], np.clip(x, 1, 2))
        case(name, [x, 3, x], np.clip(x, 3, x))
for dtype in [np.int32, np.float32, np.complex128]:
    for count in [1, 3]:
        parts = [sample((2, 3), dtype) for _ in range(count)]
        case("add_n", parts, sum(parts))
refuses("add_n", [], "empty list")

unary("negative", np.negative, NUMBERS)
unary("abs", np.abs, NUMBERS)
unary("sign", np.sign, NUMBERS)
unary("square", np.square, NUMBERS)
unary("reciprocal", in_float64(np.reciprocal), NUMBERS)

for name in ["equal", "not_equal"]:
    binary(name, getattr(np, name), [*NUMBERS, bool, object], special=True)
for name in ["less", "less_equal", "greater", "greater_equal"]:
    binary(name, getattr(np, name), [*REALS, bool], special=True)
for name in ["isclose", "allclose"]:
    function = getattr(np, name)
    binary(name, function, [np.int32, np.uint8, np.float64, np.complex64], special=True)
    for options in [{}, {"equal_nan": True}, {"rtol": 0.1}, {"atol": 0.03, "equal_nan": True}]:
        b = SPECIAL * np.float32(1.01)
        case(name, [SPECIAL, b], function(SPECIAL, b, **options), **options)
for name in ["isnan", "isinf", "isfinite"]:
    function = getattr(np, name)
    unary(name, function, [bool, np.int32])
    for x in [SPECIAL.astype(dtype) for dtype in FLOATS] + [SPECIAL.view(np.complex64)]:
        case(name, [x], function(x))
for name in ["and", "or", "xor"]:
    binary(f"logical_{name}", getattr(np, f"logical_{name}"), [bool, np.int8], special=True)
    binary(f"bitwise_{name}", getattr(np, f"bitwise_{name}"), [*INTEGERS, bool])
unary("logical_not", np.logical_not, [bool, np.uint32, np.complex64])
unary("invert", np.invert, [*INTEGERS, bool], special=False)
for name in ["left_shift", "right_shift"]:
    binary(name, getattr(np, name), INTEGERS, 0, 7)
    a, b = np.int32([[-5], [5]]), np.int32([-1, 31, 32, 40])
    case(name, [a, b], getattr(np, name)(a, b))

for i, dtype in enumerate([*NUMBERS, bool, object]):
    left, right = SHAPES[i % 5]
    inputs = [sample(right, bool), sample(left, dtype), sample(right, dtype)]
    case("where", inputs, np.where(*inputs))
mask, x = sample((2, 3), bool), sample((3,))
case("where", [mask, x, 0], np.where(mask, x, 0))
case("where", [mask, 1, 0.5], np.where(mask, 1, 0.5))
case("where", [SPECIAL, 1, 0], np.where(SPECIAL, 1, 0))
a, b = sample(DEEP[0]), sample(DEEP[1])
case("where", [a > 0, a, b], np.where(a > 0, a, b))
case("add", [a, b], a + b)
case("less", [b, a], b < a)

SOME = [np.int32, *FLOATS, *COMPLEX]
for name in ["exp", "exp2", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh"]:
    unary(name, in_float64(getattr(np, name)), SOME, -1, 1)
for name in ["sqrt", "log", "log2", "log10", "log1p"]:
    unary(name, in_float64(getattr(np, name)), SOME, 1, 9)
for dtype, reach in [(np.float32, 10), (np.float64, 22)]:
    # Exactly, since `floor(log10(x))` counts digits.
    whole = np.arange(-reach, reach + 1, dtype=dtype)
    case("log10", [np.array([f"1e{n:.0f}" for n in whole], dtype)], whole, tolerance=0)
    whole = np.arange(-120, 121, dtype=dtype)
    case("log2", [np.ldexp(dtype(1), np.int32(whole))], whole, tolerance=0)
    case("exp2", [whole], np.ldexp(dtype(1), np.int32(whole)), tolerance=0)
case("log10", [10 ** np.arange(19)], np.arange(19.0), tolerance=0)
unary("rsqrt", in_float64(lambda x: 1 / np.sqrt(x)), SOME, 1, 9)
for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]:
    low, high = (1, 4) if name == "cosh" else (0, 0.9)
    function = in_float64(getattr(np, f"arc{name}"))
    unary(f"a{name}", function, SOME, low, high)
    unary(f"arc{name}", function, FLOATS[2:], low, high)
for name in ["deg2rad", "rad2deg"]:
    unary(name, in_float64(getattr(np, name)), SOME[:5])
for name in ["erf", "erfc", "erfinv", "lgamma", "digamma"]:
    function = in_float64(getattr(tf.math, name))
    unary(name, function, FLOATS, 0.1, 0.9, special=name in ["erf", "erfc"])
binary("logaddexp", in_float64(np.logaddexp), SOME[:5], special=True)
case("logaddexp", [np.float32([1000]), 1000], np.logaddexp(np.float32([1000]), 1000))
binary("xlogy", in_float64(tf.math.xlogy), SOME[:5], 1, 4, special=True)
binary("hypot", in_float64(np.hypot), SOME[:5], special=True)
case("hypot", [np.float32([3e30]), 4e30], np.hypot(np.float32([3e30]), 4e30))
binary("atan2 arctan2", in_float64(np.arctan2), SOME[:5], special=True)
for name in ["floor", "ceil", "trunc", "round"]:
    unary(name, exact(getattr(np, name)), SOME[:5])
for decimals in [-1, 2]:
    for dtype in FLOATS[2:]:
        x = sample((9,), dtype, -99, 99)
        case("round", [x], np.round(x, decimals), decimals=decimals)
case("round", [np.float32([1e30, 0.5])], np.float32([1e30, 0.5]), decimals=10)
refuses("round", [np.int32([15])], "expected floats", decimals=-1)
for x in [np.int32([3]), np.float16(SPECIAL), np.float64(SPECIAL), SPECIAL.view(np.complex64)]:
    case("nan_to_num", [x], np.nan_to_num(x, nan=7), nan=7)
binary("complex", lambda a, b: a + 1j * b, FLOATS[2:])
for name in ["real", "imag", "conj", "angle"]:
    unary(name, getattr(np, name), [np.int32, np.float64, *COMPLEX])

OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod", "==": "eq", "!=": "ne",
    "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "&": "and_", "|": "or_", "^": "xor",
    "<<": "lshift", ">>": "rshift",
}  # fmt: skip
for symbol, name in OPERATORS.items():
    function = getattr(operator, name)
    for dtype in [np.int32, np.uint8]:
        a, b = sample((2, 3), dtype, 1, 4), sample((3,), dtype, 1, 4)
        case(f"operator{symbol}", [a, b], [function(a, b), function(a, 2), function(3, b)])
        if symbol in "+-*/":
            case(f"operator{symbol}=", [a, b], [function(a, b), a])
unary("operator-/unary", np.negative, [np.int32])
unary("operator~", np.invert, [np.int32, bool], special=False)
unary("operator!", np.logical_not, [np.int32, bool])

words = sample((2, 3), object)
case("add", [words, words[0]], words + words[0])
for dtype in [np.uint8, np.float16, np.complex64]:
    x = sample((3,), dtype)
    case("subtract", [200, x], 200 - x)
case("add", [1, 0.5], np.add(1, 0.5))
raises("add", [sample((2,), np.uint8), 300], lambda: np.uint8([1]) + 300, "300 does not fit uint8")
refuses("multiply", [sample((2,), np.int32), 2.5], "2.5 does not fit int32")
refuses("add", [sample((2,)), sample((2,), np.float64)], "float32[2] and float64[2]")
refuses("add", [sample((2,), bool)] * 2, "expected integers, floats, complex numbers or strings")
refuses("less", [sample((2,), np.complex64)] * 2, "got complex64[2]")
raises("bitwise_and", [SPECIAL, SPECIAL], lambda: SPECIAL & SPECIAL, "expected bools or integers")
for name in ["add", "equal"]:
    a, b = sample((2, 3)), sample((2,))
    raises(name, [a, b], lambda a=a, b=b: a + b, "Incompatible shapes")
a, b = sample(DEEP[0]), sample((3, 1, 1, 1, 1, 1, 1))
raises("add", [a, b], lambda: a + b, "do not broadcast")
write()
