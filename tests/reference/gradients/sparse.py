import numpy as np
from gradient_cases import complex_, constant, fed, op, real

SHAPE = np.array([4, 3])
ORDERED = fed([[0, 0], [0, 2], [2, 1], [3, 0], [3, 1]])
SHUFFLED = fed([[3, 1], [0, 2], [2, 1], [0, 0], [3, 0]])
NONE = fed(np.zeros((0, 2), np.int64))
CUBE = fed([[0, 0, 1], [0, 1, 0], [0, 1, 2], [1, 1, 0], [1, 1, 1]])
CUBE_SHAPE = np.array([2, 2, 3])

op("SparseFillEmptyRows", SHUFFLED, real(5), np.array([6, 3]), real())
op("SparseFillEmptyRows", NONE, real(0), SHAPE, real())
op("SparseToDense", ORDERED, SHAPE, real(5), real())
op(
    "SparseToDense",
    fed([1, 3]),
    np.array([5]),
    real(),
    real(),
    checks={"python": "it fails unless the indices are a matrix"},
)
op(
    "SparseToDense",
    fed([[1], [0], [1]]),
    np.array([3]),
    complex_(3),
    complex_(),
    validate_indices=False,
    checks={"python": "it takes no account of repeated indices"},
)
op("SparseReorder", SHUFFLED, complex_(5), SHAPE)
op("SparseSlice", ORDERED, real(5), fed(SHAPE), fed([0, 1]), fed([3, 2]))

ONCE = {"python": "second: it takes SparseAddGrad for a constant"}
OTHER = fed([[0, 2], [1, 1], [3, 1]])
op("SparseAdd", ORDERED, complex_(5), SHAPE, OTHER, complex_(3), SHAPE, constant(0.0), checks=ONCE)
some, cancelling = np.array([1.0, 2, 3, 4, 5]), np.array([-2.1, 1, 1])
op("SparseAdd", ORDERED, some, SHAPE, OTHER, cancelling, SHAPE, np.float64(0.5), checks=ONCE)
op("SparseTensorDenseAdd", SHUFFLED, real(5), SHAPE, real(4, 3))

op("SparseReduceSum", SHUFFLED, complex_(5), SHAPE, -1)
op("SparseReduceSum", CUBE, real(5), fed(CUBE_SHAPE), fed(np.int32([0, 2])), keep_dims=True)
op("SparseReduceSum", ORDERED, real(5), SHAPE, [0, 1])
op("SparseSoftmax", CUBE, real(5), CUBE_SHAPE)
op("SparseSoftmax", SHUFFLED, real(5), SHAPE, checks={"python": "it assumes ordered indices"})

for name in ("SparseDenseCwiseMul", "SparseDenseCwiseDiv"):
    op(name, CUBE, real(5), CUBE_SHAPE, real(2, 1, low=0.5))
op("SparseDenseCwiseMul", SHUFFLED, real(5), SHAPE, real(4, 3))
op("SparseDenseCwiseAdd", ORDERED, real(5), SHAPE, real(3), checks={"python": "it has no rule"})

op("SparseTensorDenseMatMul", NONE, real(0), SHAPE, real(3, 2))
op("SparseTensorDenseMatMul", SHUFFLED, real(5), SHAPE, real(3, 2))
for adjoint_a, adjoint_b in ((False, False), (False, True), (True, False), (True, True)):
    inner = 4 if adjoint_a else 3
    dense = complex_(2, inner) if adjoint_b else complex_(inner, 2)
    turns = {"adjoint_a": adjoint_a, "adjoint_b": adjoint_b}
    op("SparseTensorDenseMatMul", ORDERED, complex_(5), SHAPE, dense, **turns)
