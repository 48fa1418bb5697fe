import numpy as np
import tensorflow as tf
from gradient_cases import case, constant, op, raw, real


def floats(*shape, **bounds):
    return real(*shape, dtype=np.float32, **bounds)


def statistics():
    return floats(3), floats(3, low=0.5)


def batch_norm(version, outputs=1, **attributes):
    def call(x, scale, offset, mean, variance):
        inputs = {"x": x, "scale": scale, "offset": offset, "mean": mean, "variance": variance}
        return getattr(raw, f"FusedBatchNorm{version}")(**inputs, **attributes)[:outputs]

    return call


def backward(version, is_training):
    def call(dy, x, scale, mean, variance):
        attributes = {"is_training": is_training, "epsilon": 0.01}
        forward = batch_norm(version, 6, **attributes)(x, scale, scale, mean, variance)
        kept = [*(forward[3:5] if is_training else (mean, variance)), *forward[5:]]
        reserves = {f"reserve_space_{i + 1}": each for i, each in enumerate(kept)}
        kernel = getattr(raw, f"FusedBatchNormGrad{version}")
        return kernel(y_backprop=dy, x=x, scale=scale, **reserves, **attributes)[:3]

    return call


for version, is_training in [("", True), ("V2", False), ("V3", True), ("V3", False)]:
    given = [constant(each) for each in statistics()]
    function = batch_norm(version, is_training=is_training, epsilon=0.01)
    case(f"FusedBatchNorm{version}", function, floats(2, 2, 2, 3), floats(3), floats(3), *given)
    inputs = floats(2, 2, 2, 3), floats(2, 2, 2, 3), floats(3)
    python = not is_training or "second: it takes the mean in the variance for a constant"
    function = backward(version, is_training)
    case(f"FusedBatchNormGrad{version}", function, *inputs, *given, python=python)

for data_format, shape in [("NCHW", (2, 3, 2, 2)), ("NDHWC", (2, 1, 2, 2, 3))]:
    function = batch_norm("V3", data_format=data_format)
    given = map(constant, statistics())
    case("FusedBatchNormV3", function, floats(*shape), floats(3), floats(3), *given)

for attributes in ({"is_training": False}, {"exponential_avg_factor": 0.25}):
    inputs = floats(2, 2, 1, 3), floats(3), floats(3), *statistics()
    function = batch_norm("V3", 3, **attributes)
    case("FusedBatchNormV3", function, *inputs, python="it takes the statistics for constants")


def in_half(x, *rest):
    return tf.cast(batch_norm("V3")(tf.cast(x, tf.float16), *rest)[0], tf.float32)


inputs = floats(2, 2, 2, 3), floats(3), floats(3), *map(constant, statistics())
case("FusedBatchNormV3", in_half, *inputs, differences="float16 is too coarse", tolerance=3e-2)
op("LRN", floats(1, 2, 2, 5), depth_radius=1, bias=2, alpha=0.5, beta=0.75)
