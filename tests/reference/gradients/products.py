import itertools

import numpy as np
import tensorflow as tf
from gradient_cases import complex_, op, real

for turns_a, turns_b in itertools.product((False, True), repeat=2):
    a, b = (3, 2) if turns_a else (2, 3), (4, 3) if turns_b else (3, 4)
    op("MatMul", complex_(*a), complex_(*b), transpose_a=turns_a, transpose_b=turns_b)
    op("BatchMatMulV2", complex_(2, 1, *a), complex_(3, *b), adj_x=turns_a, adj_y=turns_b)
op("MatMul", real(2, 3), real(3, 4))
op("MatMul", real(0, 3), real(3, 4))
op("BatchMatMul", real(2, 2, 3), real(2, 4, 3), adj_y=True)
op("BatchMatMulV2", real(2, 2, 3), real(3, 4))
op("BatchMatMulV3", real(2, 3), real(2, 3, 4), Tout=tf.float64)
op("SparseMatMul", real(3, 2, dtype=np.float32), real(3, 4, dtype=np.float32), transpose_a=True)
op("Cross", real(2, 3), real(2, 3))
