import numpy as np
import tensorflow as tf
from gradient_cases import case, constant, op, raw, real

REJECTS = {"differences": "the sampler rejects draws, so that they do not keep their quantile"}
SEED = [3, 4]


def positive(*shape):
    return real(*shape, low=0.5, high=3)


for name in ("Erf", "Erfc", "Dawsn", "FresnelCos", "FresnelSin"):
    op(name, real(4))
for name in ("I0", "I0e", "I1", "I1e", "J0", "J1"):
    op(f"Bessel{name}", np.array([-2.5, -0.4, 0.7, 6]))
for name in ("K0", "K0e", "K1", "K1e", "Y0", "Y1"):
    op(f"Bessel{name}", positive(3))
for name in ("Expint", "Spence"):
    op(name, positive(4))
for name in ("Erfinv", "Ndtri"):
    op(name, real(4, low=0.1, high=0.9))
for name in ("Lgamma", "Digamma"):
    op(name, np.array([-1.4, 0.3, 2.5]))

AT_LIMIT = {"python": "second: it divides zero by zero"}
op("BesselI1", np.array([0.0, 1]), checks={"python": "its slope at zero is 1, and not 1/2"})
op("BesselJ1", np.array([0.0, 1]), checks=AT_LIMIT)
op("Spence", np.array([1.0, 2]), checks=AT_LIMIT)

op("Polygamma", constant([[0.0], [2.0]]), positive(3))
op("Zeta", constant([[1.5], [3.0]]), positive(3))
for name in ("Igamma", "Igammac"):
    op(name, positive(2, 1), positive(3))
    op(name, constant([[1.0], [2.5]]), positive(3))
op("Betainc", constant([0.5, 1, 3]), constant([2.0, 0.7, 1]), real(3, low=0.1, high=0.9))
op("Betainc", constant([0.5, 1, 3]), constant(2.0), np.float64(0.3))

op("StatelessRandomGammaV2", [3, 2], SEED, positive(2), checks=REJECTS)
key, counter = np.array([7], np.uint64), np.array([1, 2], np.uint64)
op("StatelessRandomGammaV3", [2, 2, 2], key, counter, 1, positive(2, 2), checks=REJECTS)


def truncated(mean, deviation, low, high):
    return raw.StatelessParameterizedTruncatedNormal(
        shape=[2, 3], seed=SEED, means=mean, stddevs=deviation, minvals=low, maxvals=high
    )


def moved_with_bounds(mean, deviation):
    """The standardised bounds stay put, so the sampler accepts the same draws."""
    low = mean + deviation * np.array([-1.0, 9, -50])
    high = tf.where([True, True, False], mean + deviation * np.array([0.5, 10, 0]), np.inf)
    return truncated(mean, deviation, low, high)


NAME = "StatelessParameterizedTruncatedNormal"
case(NAME, truncated, constant(0.2), constant(1.5), -positive(3), positive(1), **REJECTS)
case(
    NAME,
    moved_with_bounds,
    real(3),
    positive(),
    python="it leaves out that the bounds hold a draw back when the mean or deviation moves",
)
