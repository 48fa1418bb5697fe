import numpy as np
from gradient_cases import case, complex_, fed, op, raw, real

NO_RULE = {"python": "it takes the result for a constant"}
op("Reshape", real(2, 3), [3, -1])
op("Reshape", real(2, 3), fed([6]))
op("Squeeze", real(2, 1, 3), axis=[1])
op("ExpandDims", real(2, 3), -1)
op("Transpose", real(2, 3, 4), [1, 2, 0])
op("Transpose", real(2, 3, 4), fed([1, 2, 0]))
op("ConjugateTranspose", complex_(2, 3), [1, 0])
op("BroadcastTo", real(2, 1), [3, 2, 4])
op("BroadcastTo", real(), fed([3]))
op("Fill", [2, 3], real())
op("Tile", real(2, 3), [2, 3])
op("Tile", real(2, 3), fed([1, 2]))
op("Tile", real(2, 3), [0, 2])
op("Concat", 1, (real(2, 1), real(2, 3)))
op("ConcatV2", (real(2, 1), real(2, 0), real(2, 3)), -1)
op("ConcatV2", (real(2, 1), real(2, 3)), fed(np.int32(-1)))
op("Pack", (real(2), real(2), real(2)), axis=-1)
op("Unpack", real(2, 3), num=3, axis=1)
case("Unpack", lambda x: raw.Unpack(value=x, num=3)[1], real(3, 2))
op("Split", 1, real(2, 4), num_split=2)
op("Split", 0, real(2), num_split=1)
case(
    "SplitV",
    lambda x: raw.SplitV(value=x, size_splits=[1, -1, 2], axis=-1, num_split=3)[1:],
    real(2, 5),
)
op("Reverse", real(2, 3), [False, True])
op("ReverseV2", real(2, 3), [-1, 0])
op("ReverseSequence", real(4, 2), fed([3, 2]), seq_dim=0, batch_dim=1)
op("Roll", real(3, 4), [1, -2], [0, 1])
op("SpaceToBatch", real(1, 2, 3, 1), [[0, 0], [1, 0]], block_size=2)
op("BatchToSpace", real(4, 1, 2, 1), [[0, 0], [1, 0]], block_size=2)
op("SpaceToBatchND", real(2, 5, 1), [3], [[1, 0]])
op("BatchToSpaceND", real(6, 2, 1), [3], [[1, 0]])
op("SpaceToDepth", real(1, 2, 4, 2), block_size=2)
op("DepthToSpace", real(1, 1, 2, 8), block_size=2)
op("OneHot", fed([2, 0, -1]), 3, real(), real(), axis=0, checks=NO_RULE)
op("Range", np.float64(0.3), np.float64(2), np.float64(0.4), checks=NO_RULE)
