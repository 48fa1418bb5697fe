"""Trains the demo's classifier on Fashion-MNIST, and writes model/ and samples.npz beside it.

sudo apt-get install dataset-fashion-mnist
scripts/setup-python.sh .deps
.deps/python/bin/python examples/demo/train.py
"""

import argparse
import gzip
import shutil
from pathlib import Path

import numpy as np
import numpy.typing as npt
import tensorflow as tf

import keras

CLASSES = [
    "T-shirt",
    "trouser",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "ankle boot",
]
SAMPLES = 8


def read_idx(path: Path) -> npt.NDArray[np.uint8]:
    """Reads an IDX file of bytes: a magic number that ends in the rank, the dimensions, data."""
    content = gzip.decompress(path.read_bytes())
    rank = content[3]
    shape = np.frombuffer(content, ">u4", count=rank, offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + 4 * rank).reshape(shape)


def read_split(folder: Path, split: str) -> tuple[npt.NDArray[np.float32], npt.NDArray[np.int32]]:
    images = read_idx(folder / f"{split}-images-idx3-ubyte.gz")
    labels = read_idx(folder / f"{split}-labels-idx1-ubyte.gz")
    return (images / 255).astype(np.float32), labels.astype(np.int32)


def build_network() -> keras.Model:
    return keras.Sequential(
        [
            keras.Input((28, 28)),
            keras.layers.Reshape((28, 28, 1)),
            keras.layers.Conv2D(16, 3, activation="relu"),
            keras.layers.MaxPooling2D(),
            keras.layers.Conv2D(32, 3, activation="relu"),
            keras.layers.MaxPooling2D(),
            keras.layers.Flatten(),
            keras.layers.Dense(len(CLASSES), activation="softmax"),
        ]
    )


def export(network: keras.Model, folder: Path) -> None:
    """Exports through an archive, since Model.export would call the output "output_0"."""
    archive = keras.export.ExportArchive()
    archive.track(network)
    archive.add_endpoint(
        "serving_default",
        lambda image: {"probabilities": network(image, training=False)},
        input_signature=[tf.TensorSpec([None, 28, 28], tf.float32, name="image")],
    )
    if folder.exists():
        shutil.rmtree(folder)
    archive.write_out(str(folder), verbose=False)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains the demo's classifier.")
    parser.add_argument("--data", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--output", type=Path, default=Path(__file__).parent)
    args = parser.parse_args()

    keras.utils.set_random_seed(0)
    tf.config.experimental.enable_op_determinism()
    network = build_network()
    network.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    network.fit(*read_split(args.data, "train"), epochs=5, batch_size=64, verbose=2)
    images, labels = read_split(args.data, "t10k")
    _, accuracy = network.evaluate(images, labels, verbose=0)
    print(f"accuracy on the {len(labels)} test images: {accuracy:.2%}")

    export(network, args.output / "model")
    np.savez_compressed(
        args.output / "samples.npz",
        image=images[:SAMPLES],
        label=labels[:SAMPLES],
        class_names=np.array(CLASSES),
        expected=network.predict(images[:SAMPLES], verbose=0),
    )


if __name__ == "__main__":
    main()
