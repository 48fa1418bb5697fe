import itertools

import numpy as np
from gradient_cases import case, complex_, fed, op, raw, real

ZEROS = np.array([[2.0, 0, 3, 1.5, -1], [0, 2, 0, -3, 0.5], [1.5, 0, 0, 0, 2]])


def logsumexp(x, axis=1, exclusive=False, reverse=False):
    """Without the sum of nothing, which is not finite."""
    y = raw.CumulativeLogsumexp(x=x, axis=axis, exclusive=exclusive, reverse=reverse)
    return (y[:, :-1] if reverse else y[:, 1:]) if exclusive else y


for exclusive, reverse in itertools.product((False, True), repeat=2):
    how = {"exclusive": exclusive, "reverse": reverse}
    op("Cumsum", complex_(2, 3) if reverse else real(2, 3), fed(np.int32(-exclusive)), **how)
    op("Cumprod", ZEROS, -1, checks={"python": "it gives zero at a zero"}, **how)
    case("CumulativeLogsumexp", lambda x, how=how: logsumexp(x, **how), real(2, 5))
op("Cumprod", real(4, 2), 0)
op("Cumprod", real(2, 0), 1)
op("Cumprod", complex_(3), 0, checks={"python": "it does not conjugate"})
case("CumulativeLogsumexp", logsumexp, np.array([[-900.0, 1, 900, 899]]))
case(
    "CumulativeLogsumexp",
    lambda x: logsumexp(x)[:, 2:],
    np.array([[-np.inf, -np.inf, 1, -np.inf, 2]]),
    python="it gives NaN for masked elements at the start",
)
