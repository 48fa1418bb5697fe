"""Writes the models that the benchmarks measure beside the third-party ones.

Each goes into FOLDER/NAME, laid out as those are. Every model that TensorFlow Lite converts also
gets a FOLDER/NAME.tflite.

usage: make_models.py FOLDER [THIRD_PARTY_FOLDER]
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf

import keras
from keras import layers


def transformer() -> keras.Model:
    """Two encoder blocks of width 128, with 4 heads, over 64 tokens."""
    x = tokens = keras.Input((64, 128))
    for _ in range(2):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(4, 32)(x, x))
        x = layers.LayerNormalization()(x + layers.Dense(128)(layers.Dense(512, "relu")(x)))
    return keras.Model(tokens, x)


def mobilenet() -> keras.Model:
    return calibrated(keras.applications.MobileNetV2(weights=None))


def resnet() -> keras.Model:
    return calibrated(keras.applications.ResNet50(weights=None))


def calibrated(model: keras.Model) -> keras.Model:
    """With statistics that keep its random weights' signal from fading to zero."""
    for layer in model.layers:
        if isinstance(layer, layers.BatchNormalization):
            layer.momentum = 0.0
    model(np.random.default_rng(0).random((4, 224, 224, 3), np.float32), training=True)
    return model


def gigabyte() -> keras.Model:
    """1 GB of weights, half of them looked up and half multiplied."""
    ids = keras.Input((8,), dtype="int32")
    x = layers.Flatten()(layers.Embedding(125_000, 1024, embeddings_initializer="ones")(ids))
    return keras.Model(ids, layers.Dense(16_000, kernel_initializer="ones")(x))


def export(build: Callable[[], keras.Model], folder: Path) -> None:
    """Writes the model, and one input for it."""
    keras.utils.set_random_seed(0)
    model = build()
    shape, dtype = model.input.shape, model.input.dtype
    signature = [tf.TensorSpec(shape, dtype, "x")]
    model.export(str(folder / "model"), input_signature=signature, verbose=False)
    if build is not gigabyte:
        model.save(folder / "model.keras")
    (folder / "cases").mkdir(exist_ok=True)
    x = np.random.default_rng(1).random((1, *shape[1:])).astype(dtype)
    np.savez(folder / "cases/serving_default.in.npz", x=x)


def convert(model: Path, output: Path) -> None:
    """Leaves the file empty if TensorFlow Lite's own ops do not suffice."""
    try:
        converter = tf.lite.TFLiteConverter.from_saved_model(
            str(model), signature_keys=["serving_default"]
        )
        output.write_bytes(converter.convert())
    except Exception:  # the converter's errors have no common class
        output.write_bytes(b"")


def main() -> None:
    """Does what is not yet done."""
    folder = Path(sys.argv[1])
    for build in (transformer, mobilenet, resnet, gigabyte):
        if not (folder / build.__name__ / "cases/serving_default.in.npz").exists():
            export(build, folder / build.__name__)
    for root in map(Path, sys.argv[1:]):
        for case in root.glob("*/cases/serving_default.in.npz"):
            name = case.parents[1].name
            if name not in ("resnet", "gigabyte") and not (folder / f"{name}.tflite").exists():
                convert(root / name / "model", folder / f"{name}.tflite")


if __name__ == "__main__":
    main()
