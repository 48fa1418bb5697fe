import numpy as np
import tensorflow as tf
from gradient_cases import case, complex_, fed, op, real

CROPS = {"python": "it fails on an input that is longer than the transform"}
NO_RULE = {"python": "it has no rule"}

for name in ("FFT", "IFFT"):
    op(name, complex_(2, 3))
    op(f"{name}2D", complex_(2, 3, 2))
    op(f"{name}3D", complex_(2, 3, 2))


def rfft(name, shape, lengths, checks=None):
    op(name, real(*shape), lengths, Tcomplex=tf.complex128, checks=checks)


def irfft(name, shape, lengths, checks=None):
    op(name, complex_(*shape), lengths, Treal=tf.float64, checks=checks)


rfft("RFFT", (2, 4), [4])
rfft("RFFT", (5,), fed(np.int32([5])))
rfft("RFFT", (2, 6), [3], CROPS)
rfft("RFFT2D", (2, 3, 4), [3, 4])
rfft("RFFT2D", (4, 4), [2, 3], CROPS)
rfft("RFFT3D", (2, 3, 5), [2, 2, 4], NO_RULE)
irfft("IRFFT", (2, 3), [4])
irfft("IRFFT", (3,), fed(np.int32([5])))
irfft("IRFFT", (2, 5), [4], CROPS)
irfft("IRFFT2D", (2, 3, 3), [3, 4])
irfft("IRFFT2D", (4, 4), [3, 3], CROPS)
irfft("IRFFT3D", (3, 3, 3), [3, 2, 4], NO_RULE)

# The kernels refuse an input that is shorter than the transform, so Python's functions pad it.
case("RFFT", lambda x: tf.signal.rfft(x, [7]), real(2, 4))
case("IRFFT", lambda x: tf.signal.irfft(x, [8]), complex_(2, 3))
