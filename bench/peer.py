"""The Python side of a comparison: for each line "NAME COUNT", does that work and says so."""

import sys
from collections.abc import Callable

import tensorflow as tf

one = tf.constant(1.0)
images = tf.fill([32, 64], 0.5)
weights = [tf.Variable(tf.fill(shape, 0.01)) for shape in ([64, 32], [32], [32, 10], [10])]


def tape_step() -> object:
    """The forward and backward pass of a small MLP."""
    w1, b1, w2, b2 = weights
    with tf.GradientTape() as tape:
        logits = tf.matmul(tf.nn.relu(tf.matmul(images, w1) + b1), w2) + b2
        loss = tf.reduce_mean(tf.square(logits - 1.0))
    return tape.gradient(loss, weights)


small = tf.function(lambda x: x * x + 1.0)
work: dict[str, Callable[[], object]] = {
    "add": lambda: one + one,
    "tape": tape_step,
    "call": lambda: small(one),
}

for line in sys.stdin:
    name, count = line.split()
    step = work[name]
    for _ in range(int(count)):
        step()
    print(flush=True)
