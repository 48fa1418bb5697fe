import numpy as np
import tensorflow as tf
from gradient_cases import case, complex_, constant, fed, op, raw, real

TIE = {"differences": "it has a kink there"}
NO_RULE = {"python": "it has no rule"}
NO_CONJUGATE = {"python": "it does not conjugate"}


def positive(*shape):
    return real(*shape, low=0.5)


for name in ("Add", "AddV2", "Sub", "Mul", "MulNoNan", "Div", "RealDiv", "DivNoNan", "Pow"):
    op(name, positive(2, 1, 3), positive(4, 1))
    op(name, complex_(), complex_(3), checks=NO_CONJUGATE if name == "MulNoNan" else None)
op("Mul", real(2, 3), real(2, 3))
op("Mul", real(1, 3), real(2, 3))
op("Mul", real(0, 3), real(1, 3))
op("Mul", real(2, 1, 2, 1, 2, 2), real(2, 2, 2))
op(
    "Mul",
    real(2, 3, dtype=np.float16),
    real(3, dtype=np.float16),
    checks={"differences": "too few digits"},
)
case("Mul", lambda x: x * x, real(2, 3))
op("AddN", (real(3), real(3), real(3)))
op("Neg", real(3))
op("DivNoNan", real(3), np.array([0.0, 1, 0]), checks=TIE)
op("MulNoNan", np.array([np.inf, 1]), constant([0.0, 2]), checks=TIE)
op("Pow", np.array([-2.0, 0, 3]), np.array([2.0, 3, 2]), checks=TIE)

for name in ("Maximum", "Minimum", "SquaredDifference", "Atan2", "FloorMod"):
    op(name, real(2, 3), real(3))
for name in ("TruncateMod", "Mod"):
    op(name, real(2, 3), real(3, low=0.3, high=0.9), checks=NO_RULE)
for name in ("Maximum", "Minimum"):
    op(name, np.array([1.0, 2, 3]), np.float64(2), checks=TIE)
op(
    "SquaredDifference",
    complex_(3),
    complex_(2, 1),
    checks={"python": "it lets the result's imaginary part vary"},
)
op("NextAfter", real(2, 3), real(3))
op("ClipByValue", real(8), np.float64(-0.5), np.float64(0.5))
op("ClipByValue", np.array([-1.0, 0, 1, 2]), np.zeros(4), np.ones(4), checks=TIE)
for name in ("Xlogy", "Xlog1py", "Xdivy"):
    op(name, real(2, 3), positive(3))
    op(name, np.array([0.0, 1]), positive(2), checks=TIE)
    op(name, complex_(3), complex_(3), checks=NO_CONJUGATE)

op("Select", fed([True, False]), real(2, 3), real(2, 3))
op("SelectV2", fed([[True], [False]]), real(3), real())
for source, dtype in ((real(3), tf.float32), (real(3), tf.complex128), (complex_(3), tf.float64)):
    op("Cast", source, DstT=dtype)
case("Cast", lambda x: tf.gather(tf.cast(x, tf.float32), [2, 0, 2]), real(3, 2))
op("Conj", complex_(3))
op("Real", complex_(3), Tout=tf.float64)
op("Imag", complex_(3), Tout=tf.float64)
op("Complex", real(2, 1), real(3), Tout=tf.complex128)

for name in ("Floor", "Ceil", "Round", "Rint"):
    op(name, real(3))
for name in ("FloorDiv", "TruncateDiv"):
    op(name, real(3), positive(3))
for name in ("ArgMax", "ArgMin"):
    case(
        name,
        lambda x, name=name: tf.cast(getattr(raw, name)(input=x, dimension=0), x.dtype),
        real(3),
    )
