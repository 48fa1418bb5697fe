"""The Python side of a comparison: for each line "NAME<tab>COUNT", does that work and says so.

A NAME can also be "csv<tab>FILE", "model<tab>FOLDER", or "lite<tab>FOLDER<tab>FILE<tab>THREADS".
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.saved_model import load_v1_in_v2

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


def case(folder: str) -> dict[str, object]:
    """A model's inputs."""
    return dict(np.load(f"{folder}/cases/serving_default.in.npz"))


def load(folder: str) -> Any:
    """A SavedModel, without the optimiser that Keras 2 saved and Keras 3 cannot restore."""
    try:
        return tf.saved_model.load(folder)
    except AttributeError:
        return load_v1_in_v2.load(folder, ["serve"])


def read_all(dataset: Any) -> None:
    """One pass."""
    for _ in dataset:
        pass


@functools.cache
def work_of(kind: str, *arguments: str) -> Callable[[], object]:
    """Loads what the work needs, once."""
    if kind == "slices":
        rows = tf.data.Dataset.from_tensor_slices(tf.zeros([10_000, 784]))
        return functools.partial(read_all, rows.shuffle(10_000).batch(32))
    if kind == "csv":
        rows = tf.data.experimental.CsvDataset(arguments[0], [0.0] * 4 + [0], header=True)
        batches = rows.batch(256).map(lambda *cells: (tf.stack(cells[:4], 1), cells[4]))
        return functools.partial(read_all, batches)
    if kind == "model":
        model = load(f"{arguments[0]}/model")
        tensors = {name: tf.constant(value) for name, value in case(arguments[0]).items()}
        return lambda: model.signatures["serving_default"](**tensors)
    if kind == "lite":
        interpreter = tf.lite.Interpreter(arguments[1], num_threads=int(arguments[2]))
        interpreter.get_signature_runner()(**case(arguments[0]))
        return interpreter.invoke  # type: ignore[no-any-return]
    return work[kind]


for line in sys.stdin:
    *name, count = line.split("\t")
    step = work_of(*name)
    for _ in range(int(count)):
        step()
    print(flush=True)
