import numpy as np
import tensorflow as tf
from gradient_cases import case, complex_, fed, op, real

REPEATS = {"python": "it also gives a gradient to an update that another overwrites"}
op("Gather", real(4, 2), fed([[1, 3], [1, 0]]))
op("GatherV2", complex_(4), fed([1, 3, 1]), 0)
op("GatherV2", real(4, 2), fed(np.int32(2)), 0)
op("GatherV2", real(4, 2), fed(np.zeros(0, np.int64)), 0)
op("GatherV2", real(2, 3, 2), fed([[2, 0], [2, 2]]), -2)
op("GatherV2", real(2, 3), fed([[2, 2], [0, 1]]), 1, batch_dims=1)
op("GatherV2", real(2, 2, 3, 2), fed([[2, 2], [0, 1]]), 2, batch_dims=-1)
case("GatherV2", lambda x: tf.gather(x, [0, 2, 0]) * tf.gather(x, [2, 2, 1]) * x, real(3, 2))
op("GatherNd", real(3, 2, 2), fed([[0, 1], [2, 0], [0, 1]]))
op("GatherNd", real(3, 2), fed([[[2]], [[2]]]))

indices = fed([[2], [0], [2]])
op("ScatterNd", indices, real(3, 2), np.array([4, 2]))
for name in (
    "TensorScatterAdd",
    "TensorScatterSub",
    "ScatterNdNonAliasingAdd",
    "TensorScatterMax",
    "TensorScatterMin",
):
    op(name, real(4, 2), indices, real(3, 2))
op("TensorScatterMax", np.ones(3), indices, np.array([1.0, 0, 1]), checks={"differences": "ties"})
op("TensorScatterUpdate", real(3, 2), fed([[2, 1], [0, 0]]), real(2))
op("TensorScatterUpdate", real(4, 2), indices, real(3, 2), checks=REPEATS)

op("DynamicPartition", real(2, 2, 3), fed(np.int32([[2, 0], [0, 2]])), num_partitions=3)
for name in ("DynamicStitch", "ParallelDynamicStitch"):
    op(name, (fed(np.int32([2, 0])), fed(np.int32(1))), (real(2, 3), real(3)))
op("DynamicStitch", ([1, 0], [1, 2]), (real(2), real(2)), checks=REPEATS)
