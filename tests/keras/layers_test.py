"""Every layer and operation goes from Python to tenrill and back."""

import re
import unittest
from pathlib import Path

import numpy as np
from harness import PeerTest, normal, plain, scramble
from networks import layer_cases
from networks.layers import made_for_cpu

import keras
from keras import layers, ops

ROOT = Path(__file__).parents[2]
UNARY = """abs absolute negative sign square copy stop_gradient exp expm1 erf sin cos tan sinh cosh
tanh arctan floor ceil isnan isfinite relu relu6 selu silu softplus softsign log_sigmoid
hard_sigmoid hard_silu sigmoid logical_not zeros_like ones_like round leaky_relu elu gelu softmax
log_softmax normalize transpose flip cumsum"""
OF_FRACTIONS = "log log1p log2 log10 sqrt rsqrt reciprocal arcsin arccos"
BINARY = """add subtract multiply divide true_divide divide_no_nan floor_divide mod maximum minimum
arctan2 equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor"""
REDUCTIONS = "sum prod mean max amax min amin any all logsumexp var std argmax argmin"


def other_operations(x, y):
    whole = ops.cast(x * 3, "int32")
    places = ops.argmax(x, axis=-1, keepdims=True)
    return [
        *(whole + 0.5, whole * 2, whole / 2, 2**x, 1 - x, whole + x, (x > 0) + 1),
        *(x[:, 1], x[..., ::-2], x[:, None, 1:, -1], x * np.arange(4.0)),
        *(ops.clip(x, -0.5, 1), ops.where(x > 0, y, -np.inf), ops.gelu(x, approximate=False)),
        *(ops.matmul(x, ops.swapaxes(y, 1, 2)), ops.dot(x, normal(4, 2))),
        *(ops.einsum("abc,adc->abd", x, y), ops.one_hot(places, 4), ops.moveaxis(x, 1, 2)),
        *(ops.reshape(x, (-1, 2, 6)), ops.squeeze(ops.expand_dims(x, 1), 1), ops.roll(x, 1, 2)),
        *(ops.pad(x, [[0, 0], [1, 0], [2, 1]], constant_values=7), ops.tile(x, [1, 2, 1])),
        *(ops.pad(x, [[0, 0], [1, 0], [2, 1]], "reflect"), ops.repeat(x, 2, 1)),
        *(ops.take(x, np.array([2, 0]), 1), ops.take_along_axis(x, places, 2)),
        *(ops.concatenate([x, y], 1), ops.stack([x, y], -1), *ops.unstack(x, axis=1)),
        *(*ops.split(x, 2, 2), *ops.split(x, [1], 1), ops.broadcast_to(x[0, 0], (2, 4))),
        ops.image.resize(x[..., None], (5, 2)),
    ]


def model_of(case):
    """The call's tensors become inputs too."""
    arrays, symbols = [], []

    def symbol(array):
        if not isinstance(array, np.ndarray):
            return array
        arrays.append(array)
        symbols.append(keras.Input(batch_shape=array.shape, dtype=str(array.dtype)))
        return symbols[-1]

    layer = made_for_cpu(case["layer"], case["inputs"][0].ndim)
    inputs = [symbol(x) for x in case["inputs"]]
    options = keras.tree.map_structure(symbol, case["call"])
    options.pop("training", None)
    if isinstance(layer, layers.MultiHeadAttention):
        outputs = layer(*inputs, **options)
    else:
        outputs = layer(inputs if len(inputs) > 1 else inputs[0], **options)
    model = keras.Model(symbols if len(symbols) > 1 else symbols[0], keras.tree.flatten(outputs))
    return scramble(model), arrays


def configs(model):
    return [plain(layer.get_config()) for layer in model.layers]


class Layers(PeerTest):
    maxDiff = None

    def test_every_layer(self):
        kinds = set()
        for case in layer_cases.cases():
            with self.subTest(layer=case["layer"]):
                model, inputs = model_of(case)
                again = self.round_trip(model, inputs)
                if not any(isinstance(layer, keras.Model) for layer in model.layers):
                    self.assertEqual(configs(again), configs(self.loaded("model.keras")))
                kinds.add(case["layer"]["kind"])
        self.assertGreaterEqual(len(kinds), 85)

    def test_text(self):
        texts = np.array(["The cat, the straße", "a cat", ""])
        for options in (
            {},
            {"output_mode": "tf_idf", "ngrams": 2},
            {"output_mode": "count", "split": "character", "standardize": None},
            {"vocabulary": ["cat", "dog"], "output_sequence_length": 3},
        ):
            with self.subTest(options):
                layer = layers.TextVectorization(**options)
                if "vocabulary" not in options:
                    layer.adapt(texts[:2])
                model = keras.Sequential([keras.Input([], dtype="string"), layer])
                expected = model(ops.convert_to_tensor(texts))
                self.assert_close(self.predicted(self.saved(model), [texts]), expected)
                self.ask("resave", "model.keras", "again.keras")
                self.assert_close(
                    self.loaded("again.keras")(ops.convert_to_tensor(texts)), expected
                )

    def test_a_large_model_with_a_table_is_served(self):
        texts = np.array(["a cat", "the dog"])
        words = layers.TextVectorization(vocabulary=["cat", "dog"], output_mode="count")
        stack = [layers.Dense(2100), layers.BatchNormalization(), layers.Dense(2100)]
        model = keras.Sequential([keras.Input([], dtype="string", name="text"), words, *stack])
        self.assertGreater(model.count_params(), 4 << 20)
        self.ask("serve", self.saved(model), self.put("in.npz", {"text": texts}), "out.npz")
        (served,) = self.named("out.npz").values()
        self.assert_close(served, model(ops.convert_to_tensor(texts)))

    def test_every_operation(self):
        x, y = keras.Input([3, 4]), keras.Input([3, 4])
        groups = [
            [getattr(ops, name)(x) for name in UNARY.split()] + [y],
            [getattr(ops, name)(ops.sigmoid(x)) for name in OF_FRACTIONS.split()] + [y],
            [getattr(ops, name)(x, y) for name in BINARY.split()],
            [getattr(ops, name)(x, axis=1) for name in REDUCTIONS.split()] + [ops.sum(y)],
            other_operations(x, y),
        ]
        for i, outputs in enumerate(groups):
            with self.subTest(group=i):
                self.round_trip(keras.Model([x, y], outputs), [normal(2, 3, 4), normal(2, 3, 4)])

    def test_no_option_is_left_out_of_files(self):
        listed = set(
            re.findall(r"\((\w+)\)", (ROOT / "src/keras/config/option_names.inc").read_text())
        )
        headers = ROOT / "include/tenrill/nn"
        others = ("callback", "training", "model", "layer.", "symbol", "saved_model")
        members = set()
        for header in headers.rglob("*.h"):
            if not header.name.startswith(others):
                text = re.sub(r"//.*|/\*.*?\*/", "", header.read_text())
                bodies = re.findall(
                    r"(?:struct \w+Options|#define \w+_OPTIONS)(.*?)\n\n", text, re.S
                )
                members |= {name for body in bodies for name in re.findall(r"(\w+) =", body)}
        self.assertEqual(members, listed)


if __name__ == "__main__":
    unittest.main()
