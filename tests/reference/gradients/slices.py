import numpy as np
import tensorflow as tf
from gradient_cases import case, constant, fed, op, raw, real

IGNORES_FILL = {"python": "it gives the fill no gradient"}
MISALIGNS = {"python": "it packs the diagonals as the third form does"}
ZERO = constant(0.0)
op("Slice", real(3, 4), [1, 0], [2, -1])
op("Slice", real(3, 4), fed([1, 2]), fed([0, 1]))
op("StridedSlice", real(4, 5), [3, 0], [0, 5], [-1, 2], end_mask=1)
op(
    "StridedSlice",
    real(2, 3, 4),
    [1, 0, 0, 1],
    [2, 0, 0, 3],
    [1] * 4,
    shrink_axis_mask=1,
    ellipsis_mask=2,
    new_axis_mask=4,
)
op("StridedSlice", real(4), fed([1]), fed([3]), fed([1]))
op("StridedSliceGrad", [4, 3], [3, 1], [0, 2], [-2, 1], real(2), shrink_axis_mask=2)
op("TensorStridedSliceUpdate", real(4, 3), [0, 1], [4, 3], [2, 1], real(2, 2))
op("TensorStridedSliceUpdate", real(4, 3), [0], [4], [2], real(3))
op("Pad", real(2, 3), [[1, 0], [2, 1]])
op("Pad", real(2), fed([[1, 2]]))
op("PadV2", real(2, 3), [[1, 0], [2, 1]], constant(3.0))
op("PadV2", real(2, 3), [[1, 0], [2, 1]], real(), checks=IGNORES_FILL)
for mode in ("REFLECT", "SYMMETRIC"):
    op("MirrorPad", real(2, 3), [[1, 0], [2, 1]], mode=mode)
    op("MirrorPadGrad", real(6), [[2, 1]], mode=mode)

op("Diag", real(2, 2))
op("DiagPart", real(3, 3))
op("MatrixDiag", real(2, 3))
for name, extra in (("MatrixDiagV2", {}), ("MatrixDiagV3", {"align": "LEFT_RIGHT"})):
    # TensorFlow infers the wrong shape for several diagonals of unknown size.
    def band(x, name=name, extra=extra):
        sizes = {"k": [-1, 0], "num_rows": 3, "num_cols": 4, "padding_value": np.float64(0)}
        return getattr(raw, name)(diagonal=tf.reshape(x, [2, 2, 3]), **sizes, **extra)

    case(name, band, real(12), **({} if extra else MISALIGNS))
op("MatrixDiagV3", real(3), fed(np.int32(1)), -1, -1, real(), checks=IGNORES_FILL)
op("MatrixDiagPart", real(2, 2, 3))
op("MatrixDiagPartV2", real(3, 4), [-1, 2], ZERO, checks=MISALIGNS)
op("MatrixDiagPartV3", real(2, 3, 4), [-1, 2], ZERO, align="RIGHT_RIGHT")
op("MatrixDiagPartV3", real(3, 4), [-1, 2], real(), checks=IGNORES_FILL)
op("MatrixSetDiag", real(2, 3), real(2))
for name in ("MatrixSetDiagV2", "MatrixSetDiagV3"):

    def set_band(x, band, name=name):
        x, band = tf.reshape(x, [2, 3, 4]), tf.reshape(band, [2, 2, 3])
        return getattr(raw, name)(input=x, diagonal=band, k=[1, 2])

    case(name, set_band, real(24), real(12), **(MISALIGNS if name.endswith("2") else {}))
op("MatrixBandPart", real(2, 3, 4), np.int64(1), np.int64(0))
