import numpy as np
import tensorflow as tf
from gradient_cases import case, complex_, constant, op, raw, real

NO_CONJUGATE = {"python": "it does not conjugate"}


def regular(draw, *shape):
    """Matrices that are far from losing rank."""
    return draw(*shape, low=-1, high=1) + 3 * np.eye(*shape[-2:])


op("MatrixInverse", regular(real, 2, 3, 3))
op("MatrixInverse", regular(complex_, 2, 2))
op("MatrixInverse", regular(complex_, 3, 3), adjoint=True)
op("MatrixDeterminant", regular(real, 2, 3, 3))
op("MatrixDeterminant", regular(complex_, 3, 3), checks=NO_CONJUGATE)
op("LogMatrixDeterminant", -regular(real, 2, 3, 3))
op("LogMatrixDeterminant", regular(complex_, 2, 2, 2), checks={"python": "it ignores the sign"})

op("MatrixSolve", regular(real, 2, 3, 3), real(2, 3, 2))
op("MatrixSolve", regular(complex_, 3, 3), complex_(3, 1), adjoint=True)
op("MatrixSolve", regular(real, 2, 2), real(2, 0))
op("MatrixTriangularSolve", regular(real, 2, 1, 3, 3), real(2, 3, 2))
op("MatrixTriangularSolve", regular(complex_, 3, 3), complex_(2, 3, 1), lower=False, adjoint=True)

for rows, columns in ((4, 2), (2, 4)):
    op("MatrixSolveLs", regular(real, 2, rows, columns), real(2, rows, 2), constant(0.0))
    op(
        "MatrixSolveLs",
        regular(complex_, rows, columns),
        complex_(rows, 2),
        np.float64(0.3),
        checks={"python": "it has no gradient for the regulariser, and misses a conjugate"},
    )
case(
    "MatrixSolveLs",
    lambda left, right, b: raw.MatrixSolveLs(
        matrix=tf.pad(left @ right, [[0, 1], [0, 1]]), rhs=b, l2_regularizer=0.0, fast=False
    ),
    regular(real, 3, 2),
    regular(real, 2, 2),
    real(4, 2),
    python="it has no rule unless fast",
)
op(
    "MatrixSolveLs",
    regular(complex_, 2, 3),
    complex_(2, 1),
    constant(0.0),
    fast=False,
    checks={"python": "it has no rule unless fast"},
)

op("MatrixSquareRoot", regular(real, 2, 3, 3))
op("MatrixSquareRoot", 4 * np.eye(2))
op("MatrixSquareRoot", regular(complex_, 2, 2), checks=NO_CONJUGATE)

DOMINANT = np.array([[0], [6], [0]])
op("TridiagonalMatMul", real(2, 1, 3), real(2, 1, 3), real(2, 1, 3), real(2, 3, 2))
op("TridiagonalMatMul", complex_(1, 3), complex_(1, 3), complex_(1, 3), complex_(3, 2))
op("TridiagonalSolve", real(2, 3, 4) + DOMINANT, real(2, 4, 2))
op(
    "TridiagonalSolve",
    complex_(3, 3) + DOMINANT,
    complex_(3, 1),
    partial_pivoting=False,
    checks=NO_CONJUGATE,
)
