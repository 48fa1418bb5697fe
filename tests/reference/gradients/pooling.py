import numpy as np
import tensorflow as tf
from gradient_cases import case, op, raw, real

FLAT = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "padding": "SAME"}
DEEP = {"ksize": [1, 2, 2, 2, 1], "strides": [1, 1, 2, 1, 1], "padding": "VALID"}


def apart(*shape):
    """Float32 values further from each other than the step of a finite difference."""
    ranks = real(int(np.prod(shape))).argsort()
    return (ranks / 16 - 1).astype(np.float32).reshape(shape)


def routing(family, direction, version, window):
    def call(x, grad):
        y = tf.stop_gradient(getattr(raw, family + version)(input=x, **window))
        kernel = getattr(raw, family + direction + version)
        return kernel(orig_input=x, orig_output=y, grad=grad, **window)

    return call


op("MaxPool", real(2, 4, 3, 2), **FLAT)
op("MaxPool", np.ones((1, 4, 3, 1)), **FLAT, checks={"differences": "there are ties"})
padded = FLAT | {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 0, 0, 1, 0, 0]}
op("MaxPool", real(1, 4, 3, 2), **padded, checks={"python": "second: it has no kernel"})
op("MaxPoolV2", real(2, 4, 3, 2), FLAT["ksize"], FLAT["strides"], padding="VALID")
op("MaxPool3D", apart(1, 3, 4, 2, 2), **DEEP)
for includes in (False, True):
    op("MaxPoolWithArgmax", real(2, 4, 3, 2), **FLAT, include_batch_in_index=includes)

for family, version, window, x, y in [
    ("MaxPool", "", FLAT, (2, 4, 3, 2), (2, 2, 3, 2)),
    ("MaxPool", "V2", FLAT, (2, 4, 3, 2), (2, 2, 3, 2)),
    ("MaxPool3D", "", DEEP, (1, 3, 4, 2, 2), (1, 2, 2, 1, 2)),
]:
    for direction, shape in [("Grad", y), ("GradGrad", x)]:
        name = family + direction + version
        function = routing(family, direction, version, window)
        grad = real(*shape, dtype=np.float32)
        case(name, function, apart(*x), grad, python=name != "MaxPoolGradGradV2" or "no rule")

op("AvgPool", real(2, 4, 3, 2), **FLAT)
op("AvgPool3D", apart(1, 3, 4, 2, 2), **DEEP)
op("AvgPoolGrad", [2, 4, 3, 2], real(2, 2, 3, 2), **FLAT)
op("AvgPool3DGrad", [1, 3, 4, 2, 2], apart(1, 2, 2, 1, 2), **DEEP)

for name in ("FractionalMaxPool", "FractionalAvgPool"):
    ratios = {"pooling_ratio": [1, 1.5, 1.7, 1], "overlapping": True}
    op(name, real(1, 6, 7, 2), **ratios, deterministic=True, seed=1, seed2=2)
