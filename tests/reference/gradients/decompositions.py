"""Where a vector's phase is arbitrary, the function of it that is tested does not depend on it."""

import numpy as np
import tensorflow as tf
from gradient_cases import case, complex_, op, raw, real


def outer_products(u, v):
    return u[..., :, None, :] * tf.math.conj(v[..., None, :, :])


def cholesky(a):
    return raw.Cholesky(input=a + tf.linalg.adjoint(a))


case("Cholesky", cholesky, real(2, 3, 3) + 7 * np.eye(3))
case("Cholesky", cholesky, complex_(3, 3) + 7 * np.eye(3))

op("Qr", real(2, 4, 2))
op("Qr", real(2, 3), full_matrices=True)
op("Qr", complex_(3, 2))
op("Qr", complex_(2, 2, 4))
op("Qr", real(3, 3))


def svd(a):
    s, u, v = raw.Svd(input=a)
    return tf.math.real(s), outer_products(u, v)


def full_svd(a):
    s, u, v = raw.Svd(input=a, full_matrices=True)
    return tf.math.real(s), outer_products(u, u), outer_products(v, v)


def first_left_vector(a):
    u = raw.Svd(input=a).u[..., :1]
    return outer_products(u, u)


ONCE = "second: it disagrees with finite differences for complex matrices"
case("Svd", svd, real(2, 4, 2))
case("Svd", svd, complex_(2, 3), python=ONCE)
case("Svd", svd, complex_(3, 3), python=ONCE)
case("Svd", full_svd, real(3, 2))
case("Svd", full_svd, complex_(2, 3), python=ONCE)
case(
    "Svd",
    lambda a: raw.Svd(input=a, compute_uv=False).s,
    complex_(2, 2, 3),
    python="it lets the values' imaginary parts vary",
)
case(
    "Svd",
    lambda a: raw.Svd(input=a, full_matrices=True).s,
    real(4, 2),
    python="it refuses full_matrices, even for the values alone",
)
case("Svd", first_left_vector, real(2, 3))


def hermitian_eig(a):
    e, v = raw.SelfAdjointEigV2(input=a)
    return e, outer_products(v, v)


case("SelfAdjointEigV2", hermitian_eig, real(2, 3, 3))
case("SelfAdjointEigV2", lambda a: hermitian_eig(a + tf.linalg.adjoint(a)), complex_(3, 3))
case("SelfAdjointEigV2", lambda a: raw.SelfAdjointEigV2(input=a, compute_v=False).e, real(3, 3))


def eig(a):
    e, v = raw.Eig(input=a, Tout=tf.complex128)
    order = tf.argsort(tf.math.real(e))  # the kernel's own changes with the smallest step
    chosen = tf.one_hot(order, 3, dtype=tf.complex128, on_value=1 + 0j, off_value=0j)
    v = tf.matmul(v, chosen, transpose_b=True)
    return tf.linalg.matvec(chosen, e), outer_products(v, v)


def eigenvalue_powers(a):
    """Conjugate pairs come in any order, which a sum does not see."""
    e = raw.Eig(input=a, Tout=tf.complex128, compute_v=False).e
    return tf.reduce_sum(e * e * tf.math.conj(e), -1)


SPREAD = np.diag([1.0, 5, 9])
case("Eig", eig, complex_(2, 3, 3, low=-1, high=1) + SPREAD)
case("Eig", eig, real(3, 3, low=-1, high=1) + SPREAD)
case("Eig", eigenvalue_powers, real(3, 3) + np.array([[0, 5, 0], [-5, 0, 0], [0, 0, 0]]))
