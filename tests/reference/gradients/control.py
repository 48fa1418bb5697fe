"""Calls, branches and loops as Python builds them."""

import numpy as np
import tensorflow as tf
from gradient_cases import case, fed, real


def traced(function):
    return tf.function(function, autograph=False)


def with_effect(x):
    """`x`, from a function that TensorFlow takes for stateful."""
    return tf.debugging.check_numerics(x, "x")


def branch(wrap):
    return lambda p, x, y: tf.cond(p, lambda: wrap(x) * x * y, lambda: x * x - x)


def switch(wrap):
    return lambda i, x, y: tf.switch_case(
        i, [lambda: wrap(x) * y, lambda: y * y * x, lambda: x + y]
    )


def loop(wrap):
    def function(n, x, w):
        def body(i, a, b):
            return i + 1, tf.ensure_shape(wrap(a) * w + b, [None]), tf.ensure_shape(b * a, [None])

        shapes = (tf.TensorShape([]), tf.TensorShape([None]), tf.TensorShape([None]))
        return tf.while_loop(lambda i, a, b: i < n, body, (0, x, tf.ones_like(x)), shapes)

    return function


def nested(n, x, w):
    def body(i, a):
        a = tf.cond(i % 2 == 0, lambda: loop(tf.identity)(i, a, w)[1], lambda: a * w)
        return i + 1, tf.ensure_shape(a, [None])

    return tf.while_loop(
        lambda i, a: i < n, body, (0, x), (tf.TensorShape([]), tf.TensorShape([None]))
    )


x, y = real(3, low=-1, high=1), real(3, low=-1, high=1)
for prefix, wrap in (("Stateless", tf.identity), ("", with_effect)):
    case(f"{prefix}If", branch(wrap), fed(True), x, y)
    case(f"{prefix}If", traced(branch(wrap)), fed(False), x, y)
    for index in (0, 1, 7):
        case(f"{prefix}Case", switch(wrap), fed(np.int32(index)), x, y)
    case(f"{prefix}While", loop(wrap), fed(np.int32(3)), x, y)
case("StatelessWhile", traced(loop(tf.identity)), fed(np.int32(0)), x, y)
case("StatelessWhile StatelessIf", nested, fed(np.int32(3)), x, y)
case("PartitionedCall", traced(lambda x, y: (x * y * x, y)), x, y)
case("StatefulPartitionedCall", traced(lambda x, y: with_effect(x) * y), x, y)
case("StatelessWhile", lambda xs, w: tf.scan(lambda a, x: a * w + x * a, xs), real(4), real())
