"""SavedModels as layers, beside the same models loaded in Python."""

import os
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf
from harness import PeerTest, normal

import keras
from keras import layers

SHARED = Path(os.environ["TEST_SHARED_MODELS"])


def bare(variable):
    return variable.name.removesuffix(":0")


class Reader(tf.Module):
    """A table from an asset, the asset itself, and a custom gradient."""

    def __init__(self, words):
        self.file = tf.saved_model.Asset(words)
        lines = tf.lookup.TextFileInitializer(self.file, tf.string, -2, tf.int64, -1)
        self.table = tf.lookup.StaticHashTable(lines, 0)
        self.rows = tf.Variable(normal(3, 2), name="rows")
        self.offset = tf.Variable(normal(2), name="offset")

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def read(self, word):
        size = tf.cast(tf.strings.length(tf.io.read_file(self.file)), tf.float32)
        return {"y": tf.gather(self.rows, self.table.lookup(word)) * size / 8 + self.offset}

    @tf.function(input_signature=[tf.TensorSpec([None])])
    def reverse(self, x):
        return tf.custom_gradient(lambda v: (v, lambda grad: -grad))(x * self.offset[0])


class FineTuning(PeerTest):
    def check(self, folder, x, output):
        loaded = tf.saved_model.load(str(folder))
        signature, x = loaded.signatures["serving_default"], tf.constant(x)
        (key,) = signature.structured_input_signature[1]
        weights = list(signature.trainable_variables)
        with tf.GradientTape() as tape:
            loss = sum(tf.reduce_mean(tf.sin(3 * y)) for y in signature(**{key: x}).values())
        slopes = tape.gradient(loss, weights, unconnected_gradients="zero")
        inputs = self.put("x.npz", [x.numpy().astype(str) if x.dtype == tf.string else x])
        self.ask("gradients", folder, inputs, "slopes.npz")
        expected = {bare(w): tf.convert_to_tensor(g) for w, g in zip(weights, slopes, strict=True)}
        self.assertEqual(set(self.named("slopes.npz")), set(expected))
        self.assert_close(self.named("slopes.npz"), expected, 1e-4)

        features = signature(**{key: x})[output]
        head = [tf.Variable(tf.fill([features.shape[-1], 1], 0.125)), tf.Variable([0.0])]
        y, frozen = normal(*features.shape[:-1], 1), weights.pop(0)

        def predict():
            return signature(**{key: x})[output] @ head[0] + head[1]

        before = predict()
        for _ in range(2):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(predict() - y))
            slopes = tape.gradient(loss, weights + head, unconnected_gradients="zero")
            for weight, slope in zip(weights + head, slopes, strict=True):
                weight.assign_sub(0.001 * tf.convert_to_tensor(slope))
        self.assertGreater(np.abs(predict() - before).max(), 1e-4)
        self.ask("fine_tune", folder, output, bare(frozen), inputs, self.put("y.npz", [y]), "tuned")
        tuned = tf.saved_model.load(str(self.folder / "tuned"))
        self.assert_close(tuned.serve(x), predict())
        self.ask(
            "serve", "tuned", self.put("in.npz", {"input_1": self.listed(inputs)[0]}), "out.npz"
        )
        self.assert_close(self.named("out.npz"), predict(), 1e-4)

    def test_an_export_of_keras_3(self):
        stages = [
            keras.Input([4, 3]),
            layers.Conv1D(2, 2),
            layers.BatchNormalization(),
            layers.GRU(2),
        ]
        keras.Sequential(stages).export(self.folder / "base", verbose=False)
        self.check(self.folder / "base", normal(3, 4, 3), "output_0")
        self.assert_refused(["wrap", "base", "x.npz", "a.keras"], "cannot hold one", "export_")

    def test_tables_assets_and_custom_gradients(self):
        words = self.folder / "words.txt"
        words.write_text("a\nb\nc\n")
        module = Reader(str(words))
        tf.saved_model.save(module, str(self.folder / "base"), module.read)
        self.check(self.folder / "base", ["c", "b", "c"], "y")
        self.assertEqual(
            [path.name for path in (self.folder / "tuned/assets").iterdir()], [words.name]
        )
        tf.saved_model.save(module, str(self.folder / "custom"), module.reverse)
        words = ["gradients", "custom", self.put("x.npz", [normal(2)]), "slopes.npz"]
        self.assert_refused(words, "without that custom gradient")

    @unittest.skipUnless(SHARED.is_dir(), "there are no third-party models")
    def test_third_party_models(self):
        for name, output in (("mnist-mlp", None), ("basic-pitch", "note")):
            with self.subTest(name):
                case = SHARED / name / "cases/serving_default"
                (x,) = np.load(f"{case}.in.npz").values()
                self.check(
                    SHARED / name / "model", x, output or next(iter(np.load(f"{case}.out.npz")))
                )

    def test_checkpoints_restore_by_name(self):
        module = tf.Module()
        module.first, module.second = (tf.Variable(normal(2), name=name) for name in ("a/w", "b"))
        module.wide = tf.Variable(normal(3))
        prefix = tf.train.Checkpoint(net=module).save(str(self.folder / "run/ckpt"))
        self.ask("restore", "run", "out.npz", "a/w", "net/second")
        self.assert_close(self.listed("out.npz"), [module.first, module.second], 0)
        self.assert_refused(["restore", prefix, "out.npz", "c"], 'no "c"', '"a/w"')
        self.assert_refused(["restore", prefix, "out.npz", "net/wide"], "float32[3]", "float32[2]")


if __name__ == "__main__":
    unittest.main()
