import numpy as np
from gradient_cases import complex_, fed, op, real

TIE = {"differences": "it has a kink there"}
NO_CONJUGATE = {"python": "it does not conjugate"}
AT_ZEROS = {"python": "second: it is wrong where a segment has zeros"}
SORTED = fed([0, 0, 0, 2, 3])
UNSORTED = fed([[2, -1, 0], [2, 1, 2]])

for kind in ("Sum", "Mean", "Max", "Min", "Prod"):
    gap = {"python": "second: an empty segment gives NaN"} if kind not in ("Sum", "Prod") else None
    op(f"Segment{kind}", real(5, 2), SORTED, checks=gap)
    if kind != "Mean":
        # An empty segment's extreme is the largest number, which would drown the differences.
        op(f"UnsortedSegment{kind}", real(2, 3, 2), UNSORTED, 3 if gap else 4)
op("SegmentMean", complex_(3), fed([0, 1, 1]))
op("SegmentSum", real(0, 2), fed(np.zeros(0, np.int32)))
op("UnsortedSegmentSum", complex_(2), fed(np.int32(1)), fed(np.int32(2)))
op("UnsortedSegmentSum", real(2), fed([-1, -2]), 0, checks={"python": "it reads segment 0"})
op("SegmentMax", np.array([2.0, 1, 2, 0, 0]), fed([0, 0, 0, 1, 1]), checks=TIE)
op("UnsortedSegmentMin", np.array([0.0, 1, 0, 0, 1]), fed([0, 1, -1, 0, 1]), 2, checks=TIE)

zeros = np.array([[0.0, 0, 0], [2, 0, 0], [3, -2, 0], [0, 1, 2]])
op("SegmentProd", zeros, fed([0, 0, 0, 1]), checks=AT_ZEROS)
op("UnsortedSegmentProd", zeros, fed([1, 1, 1, -1]), 2, checks=AT_ZEROS)
op("SegmentProd", complex_(3), fed([0, 0, 1]), checks=NO_CONJUGATE)

ROWS = fed([3, 0, 3, 1, 3])
for kind in ("Sum", "Mean", "SqrtN"):
    op(f"SparseSegment{kind}", real(4, 2), ROWS, SORTED)
    op(f"SparseSegment{kind}WithNumSegments", real(5), ROWS, SORTED, 6, sparse_gradient=True)
