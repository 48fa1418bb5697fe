"""The data and the networks of the training benchmarks, for Python's side."""

import gzip

import numpy as np

import keras
from keras import layers

FOLDER = "/usr/share/datasets/fashion-mnist"


def read(name: str, header: int) -> np.ndarray:
    """The bytes of an IDX file."""
    with gzip.open(f"{FOLDER}/{name}") as file:
        return np.frombuffer(file.read(), np.uint8, offset=header)


def samples() -> tuple[np.ndarray, np.ndarray]:
    """The training images and their labels."""
    images = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 28, 28, 1).astype(np.float32)
    images /= 255
    return images, read("train-labels-idx1-ubyte.gz", 8)


def network(name: str) -> keras.Model:
    """The "mlp" or the "cnn"."""
    if name == "mlp":
        hidden = [layers.Flatten(), layers.Dense(128, activation="relu")]
    else:
        hidden = [layers.Conv2D(32, 3, activation="relu"), layers.MaxPooling2D()]
        hidden += [layers.Conv2D(64, 3, activation="relu"), layers.MaxPooling2D(), layers.Flatten()]
    return keras.Sequential([keras.Input([28, 28, 1]), *hidden, layers.Dense(10)])
