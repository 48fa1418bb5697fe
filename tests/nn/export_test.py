"""tenrill's exports, as other programs see them. Keras gives the answers, from the same weights.

usage: export_test.py PROGRAM
"""

import ctypes
import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

import keras
from keras import layers

PROGRAM = sys.argv.pop(1)
RANDOM = np.random.default_rng(0)


def normal(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


def cnn():
    return keras.Sequential(
        [
            keras.Input([8, 8, 2]),
            layers.Conv2D(3, 3),
            layers.BatchNormalization(),
            layers.ReLU(),
            layers.DepthwiseConv2D(2),
            layers.MaxPooling2D(),
            layers.Flatten(),
            layers.Dense(4, activation="softmax"),
        ]
    )


def recurrent():
    return keras.Sequential(
        [
            keras.Input([None], dtype="int32"),
            layers.Embedding(9, 4, mask_zero=True),
            layers.Bidirectional(layers.LSTM(3, return_sequences=True)),
            layers.GRU(2),
        ]
    )


def attention():
    steps, extra = keras.Input([5, 4]), keras.Input([2])
    attended = layers.MultiHeadAttention(2, 3)(steps, steps)
    pooled = layers.GlobalAveragePooling1D()(layers.LayerNormalization()(attended))
    both = layers.Concatenate()([pooled, extra])
    return keras.Model([steps, extra], [layers.Dense(1)(both), layers.Dense(2)(both)])


def gradients(function, x, variables):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.sin(3 * function(x)))
    return [tf.convert_to_tensor(each) for each in tape.gradient(loss, variables)]


class Export(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        root = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (root / "first").mkdir()
        (root / "first/greeting.txt").write_text("hello")
        subprocess.run([PROGRAM, root / "first"], check=True)
        (root / "first/greeting.txt").unlink()
        cls.folder = pathlib.Path(shutil.move(root / "first", root / "moved"))

    def load(self, name):
        return tf.saved_model.load(str(self.folder / name))

    def with_twin(self, make):
        loaded, twin = self.load(make.__name__), make()
        twin.set_weights([variable.numpy() for variable in loaded.variables])
        return loaded, twin

    def test_signatures_and_variables(self):
        loaded, twin = self.with_twin(cnn)
        self.assertEqual(set(loaded.signatures), {"serve", "serving_default"})
        self.assertEqual(
            [v.name for v in loaded.non_trainable_variables],
            ["batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"],
        )
        self.assertEqual(len(loaded.trainable_variables), len(twin.trainable_weights))
        signature = loaded.signatures["serving_default"]
        self.assertEqual(signature.structured_outputs["scores"].shape.as_list(), [None, 4])
        for batch in (1, 5):
            x = tf.constant(normal(batch, 8, 8, 2))
            close(loaded.serve(x), twin(x))
            close(signature(image=x)["scores"], twin(x))
            close(signature(x)["scores"], twin(x))
        loaded.variables[-1].assign([100.0, 0, 0, 0])
        close(signature(x)["scores"][0], [1, 0, 0, 0])

    def test_several_inputs_and_outputs(self):
        loaded, twin = self.with_twin(attention)
        steps, extra = tf.constant(normal(3, 5, 4)), tf.constant(normal(3, 2))
        z, a = twin([steps, extra])
        for outputs in (
            loaded.serve([steps, extra]),
            loaded.serving_default([steps, extra]),
            loaded.signatures["serve"](**{"steps": steps, "extra-input": extra}),
        ):
            close(outputs["z"], z)
            close(outputs["a"], a)

    def test_gradients(self):
        words = tf.constant([[3, 1, 0, 0], [8, 2, 2, 5]])
        for make, x in ((cnn, tf.constant(normal(2, 8, 8, 2))), (recurrent, words)):
            loaded, twin = self.with_twin(make)
            close(loaded.serve(x), twin(x))
            actual = gradients(loaded.serve, x, loaded.trainable_variables)
            for a, b in zip(actual, gradients(twin, x, twin.trainable_weights), strict=True):
                close(a, b)

    def test_gradient_of_a_loop(self):
        loaded = self.load("functions")
        with tf.GradientTape() as tape:
            power = loaded.power(4)
        self.assertEqual(power, 3**4)
        self.assertEqual(tape.gradient(power, loaded.trainable_variables[0]), 4 * 3**3)

    def test_custom_gradient_is_refused(self):
        with self.assertLogs(level="WARNING"):
            loaded = self.load("custom")
        x = tf.constant(2.0)
        self.assertEqual(loaded.serve(x), 2)
        with self.assertRaisesRegex(LookupError, "No gradient defined"):
            with tf.GradientTape() as tape:
                tape.watch(x)
                y = loaded.serve(x)
            tape.gradient(y, x)

    def check_functions(self, loaded):
        close(loaded.add(2.0), [8, 9])
        loaded.signatures["reset"]()
        close(loaded.signatures["add"](x=tf.constant(1.0))["output_0"], [2, 3])
        close(loaded.price(["tea", "rum"]), [2.5, -1])
        self.assertEqual(loaded.greet(), b"hello")

    def test_state_tables_and_assets(self):
        self.check_functions(self.load("functions"))
        loaded = self.load("text")
        self.assertEqual(loaded.serve(["Cat, dog", "straße"]).numpy().tolist(), [[3, 1], [2, 0]])

    def test_python_saves_it_again(self):
        loaded = self.load("functions")
        tf.saved_model.save(loaded, str(self.folder / "again"), dict(loaded.signatures))
        self.check_functions(self.load("again"))

    def test_tfsm_layer(self):
        _, twin = self.with_twin(cnn)
        layer = layers.TFSMLayer(str(self.folder / "cnn"))
        self.assertEqual(len(layer.weights), len(twin.weights))
        x = normal(3, 8, 8, 2)
        model = keras.Sequential([keras.Input([8, 8, 2]), layer])
        close(model.predict(x, verbose=0), twin(x))

    def lite(self, name, **inputs):
        converted = tf.lite.TFLiteConverter.from_saved_model(str(self.folder / name)).convert()
        interpreter = tf.lite.Interpreter(model_content=converted)
        return interpreter.get_signature_runner("serving_default")(**inputs)

    def test_tensorflow_lite(self):
        x = normal(3, 8, 8, 2)
        close(self.lite("cnn", image=x)["scores"], self.with_twin(cnn)[1](x))
        steps, extra = normal(2, 5, 4), normal(2, 2)
        outputs = self.lite("attention", **{"steps": steps, "extra-input": extra})
        close(outputs["z"], self.with_twin(attention)[1]([steps, extra])[0])

    def test_saved_model_cli(self):
        def cli(*arguments):
            command = [sys.executable, "-m", "tensorflow.python.tools.saved_model_cli", *arguments]
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout

        shown = cli("show", "--all", "--dir", self.folder / "cnn")
        for part in ("signature_def['serving_default']", "(-1, 8, 8, 2)", "Function Name: 'serve'"):
            self.assertIn(part, shown)
        chosen = ["--dir", self.folder / "functions", "--tag_set=serve", "--signature_def=price"]
        cli("run", *chosen, "--input_exprs=item=['tea']", "--outdir", self.folder / "out")
        close(np.load(self.folder / "out/output_0.npy"), [2.5])

    def test_c_api(self):
        library = ctypes.CDLL(str(next(pathlib.Path(sys.prefix).rglob("libtensorflow_cc.so.2"))))

        def call(name, *arguments, gives=ctypes.c_void_p):
            function = getattr(library, "TF_" + name)
            function.restype = gives
            result = function(*arguments)
            return ctypes.c_void_p(result) if gives is ctypes.c_void_p else result

        class Output(ctypes.Structure):
            _fields_ = (("operation", ctypes.c_void_p), ("index", ctypes.c_int))

        folder = self.folder / "functions"
        graph, status = call("NewGraph"), call("NewStatus")
        tags = (ctypes.c_char_p * 1)(b"serve")
        loading = (call("NewSessionOptions"), None, bytes(folder), tags, 1, graph, None, status)
        session = call("LoadSessionFromSavedModel", *loading)
        self.assertEqual(call("Message", status, gives=ctypes.c_char_p), b"")

        model = saved_model_pb2.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
        node = model.meta_graphs[0].signature_def["greet"].outputs["output_0"].name.split(":")[0]
        fetch, result = (
            Output(call("GraphOperationByName", graph, node.encode()), 0),
            ctypes.c_void_p(),
        )
        fetching = (ctypes.byref(fetch), ctypes.byref(result), 1)
        call("SessionRun", session, None, None, None, 0, *fetching, None, 0, None, status)
        self.assertEqual(call("Message", status, gives=ctypes.c_char_p), b"")
        text = call("TensorData", result)
        size = call("StringGetSize", text, gives=ctypes.c_size_t)
        self.assertEqual(ctypes.string_at(call("StringGetDataPointer", text), size), b"hello")


if __name__ == "__main__":
    unittest.main()
