"""What the tests of Keras's files share. CMakeLists.txt sets the variables."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
from absl import logging

import keras

sys.path.append(str(Path(__file__).parents[1] / "reference"))
logging.set_verbosity(logging.ERROR)

COMMAND = os.environ["TEST_COMMAND"]
TESTS_ALL = "TEST_ALL" in os.environ
# Python runs without oneDNN, some of whose answers are wrong. tenrill runs as it does for users.
PLAIN = {name: value for name, value in os.environ.items() if name != "TF_ENABLE_ONEDNN_OPTS"}
RANDOM = np.random.default_rng(7)


def normal(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def as_list(value):
    return [np.asarray(each) for each in keras.tree.flatten(value)]


def plain(config):
    """As a file has it, with floats at the precision that models use."""
    text = json.dumps(keras.saving.serialize_keras_object(config))
    return json.loads(text, parse_float=np.float32)


def input_names(model):
    return [x._keras_history.operation.name for x in model.inputs]


def scramble(model, spread=0.5):
    """Gives every weight random values, so that none can stand in for another."""
    for weight in model.weights:
        if "float" in str(weight.dtype):
            values = normal(*weight.shape) * spread
            weight.assign(np.abs(values) + 0.5 if "variance" in weight.name else values)
    for layer in model._flatten_layers():
        if type(layer).__name__ == "Normalization":
            layer.finalize_state()
    return model


def call(model, inputs):
    """As `predict` does, without the time that a trace takes."""
    return model(inputs if len(inputs) > 1 else inputs[0], training=False)


class PeerTest(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore")
        keras.utils.set_random_seed(0)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tenrill-keras-")))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "errors": "replace"}
        self.peer = subprocess.Popen([os.environ["TEST_PEER"]], cwd=self.folder, env=PLAIN, **pipes)

    def tearDown(self):
        self.peer.communicate()
        self.assertEqual(self.peer.returncode, 0)

    def answer(self, *words):
        print(*words, sep="\t", file=self.peer.stdin, flush=True)
        return self.peer.stdout.readline().rstrip("\n")

    def ask(self, *words):
        answer = self.answer(*words)
        self.assertTrue(answer == "ok", answer)

    def assert_refused(self, words, *parts):
        answer = self.answer(*words)
        for part in parts:
            self.assertIn(part, answer)

    def put(self, name, arrays):
        named = arrays if isinstance(arrays, dict) else dict(enumerate(arrays))
        np.savez(self.folder / name, **{str(key): np.asarray(each) for key, each in named.items()})
        return name

    def named(self, name):
        with np.load(self.folder / name) as archive:
            return dict(archive)

    def listed(self, name):
        arrays = self.named(name)
        return [arrays[str(i)] for i in range(len(arrays))]

    def saved(self, model, name="model.keras", **options):
        model.save(str(self.folder / name), **options)
        return name

    def loaded(self, name):
        return keras.saving.load_model(self.folder / name)

    def predicted(self, name, inputs):
        self.ask("predict", name, self.put("in.npz", inputs), "out.npz")
        return self.listed("out.npz")

    def assert_close(self, actual, expected, tolerance=1e-5):
        for a, b in zip(as_list(actual), as_list(expected), strict=True):
            self.assertEqual(a.shape, b.shape)
            np.testing.assert_allclose(a, b, rtol=tolerance, atol=tolerance)

    def round_trip(self, model, inputs, tolerance=1e-5):
        """Python's file gives Python's answers in tenrill, and tenrill's file does in Python."""
        expected = call(model, inputs)
        self.assert_close(self.predicted(self.saved(model), inputs), expected, tolerance)
        self.ask("resave", "model.keras", "again.keras")
        again = self.loaded("again.keras")
        self.assert_close(call(again, inputs), expected, tolerance)
        self.assert_close(self.predicted("again.keras", inputs), expected, tolerance)
        return again
