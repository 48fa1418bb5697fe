import numpy as np
import tensorflow as tf
from gradient_cases import case, complex_, op, raw, real

KINK = {"differences": "it has a kink there"}


def on_reals_and_complexes(name, *reals):
    """One case for both dtypes, since each case has its cost."""
    count = len(reals)
    keys = ["x"] if count == 1 else ["y", "dy"]

    def both(*values):
        halves = values[:count], values[count:]
        return [getattr(raw, name)(**dict(zip(keys, half, strict=True))) for half in halves]

    case(name, both, *reals, *(complex_(3) for _ in reals))


for name in ("Square", "Reciprocal", "Inv", "Exp", "Expm1", "Sigmoid", "Atan", "Asinh"):
    on_reals_and_complexes(name, real(2, 2))
for name in ("Sin", "Cos", "Sinh", "Cosh", "Tanh"):
    on_reals_and_complexes(name, real(2, 2))
for name in ("Sqrt", "Rsqrt", "Log", "Acosh"):
    on_reals_and_complexes(name, real(3, low=1.2, high=3))
for name in ("Log1p", "Tan", "Asin", "Acos", "Atanh"):
    on_reals_and_complexes(name, real(4, low=-0.9, high=0.9))
for name in ("SqrtGrad", "RsqrtGrad", "ReciprocalGrad", "InvGrad", "TanhGrad", "SigmoidGrad"):
    on_reals_and_complexes(name, real(3, low=0.3), real(3))

op("Abs", real(2, 3))
op("Abs", np.array([-1.0, 0, 2]), checks=KINK)
op("Sign", real(3))
op("Sign", complex_(3), checks={"python": "it gives zero, though a complex sign turns"})
op("ComplexAbs", complex_(2, 2), Tout=tf.float64)
op("ComplexAbs", np.array([0, 1 + 2j]), Tout=tf.float64, checks=KINK)
op("Angle", complex_(2, 2), Tout=tf.float64)
