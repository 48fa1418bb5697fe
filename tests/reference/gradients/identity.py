import numpy as np
import tensorflow as tf
from gradient_cases import case, fed, op, raw, real, variable

NO_RULE = {"python": "it has no rule"}
for name in ("Identity", "DebugIdentityV2"):
    op(name, real(2, 3))
for name in ("Snapshot", "DeepCopy", "GuaranteeConst"):
    op(name, real(2, 3), checks=NO_RULE)
op("EnsureShape", real(2, 3), shape=[None, 3])
op("PlaceholderWithDefault", real(2, 3), shape=[None, 3])
op("Print", real(3), ([1],), first_n=0)
op("IdentityN", (real(2), [1, 2], real(3, 1)))
op("CheckNumerics", real(3), message="x")
op("CheckNumericsV2", real(3), message="x")
op("StopGradient", real(3), checks={"differences": "it hides a derivative"})


def squared(read):
    def function(*arguments):
        x = read(*arguments)
        return x * x

    return function


f64 = tf.float64
case(
    "ReadVariableOp",
    squared(lambda v: raw.ReadVariableOp(resource=v, dtype=f64)),
    variable(real(2, 3)),
)
look_up = squared(lambda v, i: raw.ResourceGather(resource=v, indices=i, dtype=f64))
case("ResourceGather", look_up, variable(real(4, 3)), fed([[1, 3], [1, 0]]))
case("ResourceGather", look_up, variable(real(4)), fed(np.int32(2)))
case(
    "ResourceGather",
    squared(lambda v, i: raw.ResourceGather(resource=v, indices=i, dtype=f64, batch_dims=1)),
    variable(real(2, 4, 3)),
    fed([[1, 1, 2], [3, 0, 1]]),
    python="it ignores batch_dims",
)
case(
    "ResourceGatherNd",
    squared(lambda v, i: raw.ResourceGatherNd(resource=v, indices=i, dtype=f64)),
    variable(real(3, 2, 2)),
    fed([[0, 1], [2, 0], [0, 1]]),
)
