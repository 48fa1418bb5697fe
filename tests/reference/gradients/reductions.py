import numpy as np
from gradient_cases import complex_, fed, op, real

for name in ("Sum", "Mean", "Max", "Min", "Prod", "EuclideanNorm"):
    op(name, real(2, 3, 2), [-1, 0])
    op(name, real(2, 3), 1, keep_dims=True)
    op(name, real(2, 3), [0, 1])
for name in ("Sum", "Mean", "Max"):
    op(name, real(2, 3, 2), fed([-1, 0]))
    op(name, real(2), np.zeros(0, np.int32))
for name in ("Sum", "Mean"):
    op(name, complex_(2, 3), 0)
    op(name, real(0, 3), 1)
op("Sum", real(2, 2, 2, 2, 2, 2), [1, 3, 5], checks={"python": "it cannot broadcast so many axes"})
op("Prod", complex_(2, 3), 1, checks={"python": "second: it leaves out a conjugate"})
op(
    "Prod",
    np.array([[0.0, 2, 3], [0, 0, 5]]),
    1,
    checks={"python": "second: it divides by the zeros"},
)
op(
    "EuclideanNorm",
    complex_(2, 3),
    1,
    checks={"python": "it lets the result's imaginary part vary"},
)
for name in ("Max", "Min"):
    op(name, np.array([[1.0, 3, 3, 1], [2, 2, 2, 2]]), 1, checks={"differences": "ties"})
