import numpy as np
from gradient_cases import fed, op, real

TIES = np.array([[1.0, 3, 3, 0, 3]])

op("TopKV2", real(2, 3, 5), 2)
op("TopKV2", real(4), fed(np.int32(4)))
op("TopKV2", TIES, 2, checks={"differences": "there is a tie"})
op("NthElement", real(2, 5), 1, reverse=True)
op("NthElement", TIES, 3, checks={"differences": "there is a tie"})
