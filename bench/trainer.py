"""Keras's side of the training benchmarks: `trainer.py NETWORK STEPS_PER_EXECUTION`.

Each line of its input is a number of samples to fit for one epoch. It answers with the loss and its
peak memory in MB.
"""

import gzip
import resource
import sys

import numpy as np

import keras
from keras import layers

FOLDER = "/usr/share/datasets/fashion-mnist"


def read(name: str, header: int) -> np.ndarray:
    """The bytes of an IDX file."""
    with gzip.open(f"{FOLDER}/{name}") as file:
        return np.frombuffer(file.read(), np.uint8, offset=header)


images = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 28, 28, 1).astype(np.float32)
images /= 255
labels = read("train-labels-idx1-ubyte.gz", 8)
is_mlp = sys.argv[1] == "mlp"
if is_mlp:
    hidden = [layers.Flatten(), layers.Dense(128, activation="relu")]
else:
    hidden = [layers.Conv2D(32, 3, activation="relu"), layers.MaxPooling2D()]
    hidden += [layers.Conv2D(64, 3, activation="relu"), layers.MaxPooling2D(), layers.Flatten()]
model = keras.Sequential([keras.Input([28, 28, 1]), *hidden, layers.Dense(10)])
model.compile(
    keras.optimizers.Adam(),
    keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    metrics=["accuracy"],
    steps_per_execution=int(sys.argv[2]),
)
for line in sys.stdin:
    count = int(line)
    history = model.fit(images[:count], labels[:count], batch_size=32 if is_mlp else 64, verbose=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(history.history["loss"][-1], peak, flush=True)
