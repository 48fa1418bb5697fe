"""NumPy's answer to each call in the .NET tests, and a Keras model before and after training."""

import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

import keras

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.uniform(-0.9, 0.9, (2, 3, 4)).astype(np.float32)
IMAGE = RANDOM.normal(size=(1, 4, 4, 2)).astype(np.float32)
FILTER = RANDOM.normal(size=(2, 2, 2, 3)).astype(np.float32)
SAME_NAME = """Add Subtract Multiply Divide Mod Maximum Minimum Equal Less Greater Negative Abs Sign
Square Reciprocal Sqrt Exp Expm1 Log Log2 Log10 Log1p Sin Cos Tan Sinh Cosh Tanh Floor Ceil IsNaN
IsFinite"""
OTHER_NAME = {
    "FloorDivide": np.floor_divide,
    "Pow": np.power,
    "Atan2": np.arctan2,
    "NotEqual": np.not_equal,
    "LessEqual": np.less_equal,
    "GreaterEqual": np.greater_equal,
    "Asin": np.arcsin,
    "Acos": np.arccos,
    "Atan": np.arctan,
    "IsInfinity": np.isinf,
}


def elementwise():
    functions = {name: getattr(np, name.lower()) for name in SAME_NAME.split()} | OTHER_NAME
    answers = {name: each(*(np.abs(X), Y)[: each.nin]) for name, each in functions.items()}
    for name in ("Rsqrt", "Erf", "Sigmoid", "Softplus"):
        answers[name] = getattr(tf.math, name.lower())(np.abs(X))
    return answers | {"Silu": tf.nn.silu(np.abs(X))}


def along_axes():
    answers = {
        name: getattr(np, name.lower())(X, axis=1, keepdims=True)
        for name in ("Sum", "Prod", "Mean", "Max", "Min", "Median", "ArgMax", "ArgMin")
    }
    order = np.argsort(X, axis=0)
    return answers | {
        "All": (X > -0.5).all(0),
        "Any": (X > 0.5).any((0, 1)),
        "LogSumExp": np.log(np.exp(X).sum()),
        "Var": X.var(0, ddof=1),
        "Std": X.std(),
        "CumSum": X.cumsum(1),
        "Softmax": tf.nn.softmax(X, 0),
        "LogSoftmax": tf.nn.log_softmax(X),
        "Sort": -np.sort(-X),
        "ArgSort": order,
        "TopK": -np.sort(-X, 0)[:2],
        "Unique": np.unique(np.sign(X)),
        "ArgWhere": np.argwhere(X > 0),
        "Gather": X[:, [2, 0]],
        "TakeAlongAxis": np.take_along_axis(X, order, 0),
    }


def others():
    return {
        "LogicalAnd": (X > 0) & (Y > 0),
        "LogicalOr": (X > 0) | (Y > 0),
        "LogicalXor": (X > 0) ^ (Y > 0),
        "LogicalNot": ~(X > 0),
        "Relu": np.maximum(X, 0),
        "LeakyRelu": tf.nn.leaky_relu(X, 0.3),
        "Gelu": tf.nn.gelu(X, approximate=True),
        "StopGradient": X,
        "Round": X.round(1),
        "Clip": X.clip(0, 0.5),
        "Where": np.where(X > 0, np.float32(1), np.float32(0.5)),
        "IsClose": np.isclose(X, Y, rtol=0.1, atol=0.5),
        "AllClose": np.allclose(X, Y, atol=2),
        "Cast": (X * 9).astype(np.int16),
        "ShapeOf": np.array(X.shape),
        "Reshape": X.reshape(2, -1),
        "Flatten": X.ravel(),
        "Squeeze": IMAGE[0],
        "ExpandDims": X[None, :, None],
        "BroadcastTo": np.broadcast_to(X, (2, 3, 4)),
        "Transpose": IMAGE.transpose(3, 0, 1, 2),
        "SwapAxes": IMAGE.swapaxes(1, 3),
        "MoveAxis": np.moveaxis(IMAGE, 1, 3),
        "Flip": X[:, ::-1],
        "Concat": np.concatenate([X, Y], 1),
        "Stack": np.stack([X, Y], 1),
        "Unstack": X[:, 2],
        "Split": X[:, 2:],
        "Tile": np.tile(X, (2, 1)),
        "Repeat": X.repeat(2, 1),
        "Pad": np.pad(X, [(1, 0), (0, 2)], constant_values=7),
        "Zeros": np.zeros((2, 1), np.int64),
        "Ones": np.ones(2, np.float32),
        "Full": np.full(2, 3, np.int32),
        "ZerosLike": np.zeros_like(X),
        "OnesLike": np.ones_like(X, np.uint8),
        "Arange": np.arange(1, 3, 0.5, np.float32),
        "Linspace": np.linspace(0, 1, 5, dtype=np.float32),
        "Eye": np.eye(2, 3, dtype=np.float32),
        "OneHot": np.eye(3, dtype=np.float32)[[2, 0]],
        "MatMul": X.T @ Y,
        "Dot": X @ Y[0],
        "Outer": np.outer(X[0], Y[1]),
        "Einsum": X @ Y.T,
        "Conv2D": tf.nn.conv2d(IMAGE, FILTER, 2, "SAME"),
        "MaxPool2D": tf.nn.max_pool2d(IMAGE, 2, 2, "VALID"),
        "AvgPool2D": tf.nn.avg_pool2d(IMAGE, 2, 1, "SAME"),
        "Resize": tf.image.resize(IMAGE, (3, 5), "bicubic"),
        "DecodeImage": np.arange(12, dtype=np.uint8).reshape(2, 2, 3),
    }


def write_training(folder):
    keras.utils.set_random_seed(0)
    layers = [keras.layers.Dense(5, "tanh", name="hidden"), keras.layers.Dense(4, name="out")]
    model = keras.Sequential([keras.Input([4], name="in"), *layers])
    model.compile("adam", "mse", metrics=["mae"])
    model.save(folder / "model.keras")
    before = model.predict(X, verbose=0)
    options = {"epochs": 3, "batch_size": 2, "shuffle": False, "verbose": 0}
    logs = model.fit(X, Y, validation_data=(Y, X), **options).history
    np.savez(folder / "training.npz", before=before, after=model.predict(X, verbose=0), **logs)


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    answers = elementwise() | along_axes() | others()
    np.savez(folder / "inputs.npz", x=X, y=Y, image=IMAGE, filter=FILTER)
    np.savez(folder / "answers.npz", **{name: np.asarray(each) for name, each in answers.items()})
    (folder / "image.png").write_bytes(tf.io.encode_png(answers["DecodeImage"]).numpy())
    write_training(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
