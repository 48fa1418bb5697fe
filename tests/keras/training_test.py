"""Training that starts in Python goes on in tenrill, and then in Python again."""

import unittest

import numpy as np
from harness import PeerTest, normal, plain, scramble
from networks import objectives, optimizers
from networks.described import made, of

import keras
from keras import layers


def small_model():
    dense = layers.Dense(3, "tanh", kernel_regularizer="l2", bias_constraint="non_neg")
    frozen = layers.Dense(3, trainable=False)
    stages = [keras.Input([3]), dense, layers.BatchNormalization(), frozen, layers.Dense(3)]
    return scramble(keras.Sequential(stages))


class Training(PeerTest):
    def check_resuming(self, model, x, y, steps=2):
        """Compares with the model that was left in Python."""
        for _ in range(steps):
            model.train_on_batch(x, y)
        files = self.put("x.npz", keras.tree.flatten(x)), self.put("y.npz", keras.tree.flatten(y))
        self.ask("train", self.saved(model), *files, "again.keras", "logs.npz")
        again = self.loaded("again.keras")
        for _ in range(2):
            model.reset_metrics()
            logs = model.train_on_batch(x, y, return_dict=True)
        self.assertEqual(set(self.named("logs.npz")), set(logs))
        self.assert_close(self.named("logs.npz"), dict(logs), 1e-4)
        for each in (model, again):
            each.run_eagerly = True
            each.reset_metrics()
        self.assert_close(*(each.train_on_batch(x, y) for each in (again, model)), 1e-4)
        self.assert_close(again.get_weights(), model.get_weights(), 1e-4)

    def test_every_optimizer(self):
        for kind, options in [(kind, {}) for kind in optimizers.KINDS] + optimizers.OPTIONS:
            with self.subTest(kind=kind, options=options):
                model = small_model()
                model.compile(made(of(f"optimizers.{kind}", **options)), "mse", run_eagerly=True)
                self.check_resuming(model, normal(8, 3), normal(8, 3))

    def test_an_optimizer_that_has_made_no_step(self):
        model = small_model()
        model.compile("adagrad", "mae", metrics=["mse", "RootMeanSquaredError"], run_eagerly=True)
        self.check_resuming(model, normal(8, 3), normal(8, 3), steps=0)

    def test_several_outputs(self):
        x = keras.Input([3])
        p, q = layers.Dense(1, "sigmoid", name="p")(x), layers.Dense(3, "softmax", name="q")(x)
        labels = [np.float32([[0], [1], [1], [0]]), np.int32([0, 2, 1, 1])]
        losses = ["binary_crossentropy", keras.losses.SparseCategoricalCrossentropy()]
        for as_dictionary in (False, True):

            def packed(values, named=as_dictionary):
                return dict(zip("pq", values, strict=True)) if named else values

            with self.subTest(as_dictionary=as_dictionary):
                model = keras.Model(x, packed([p, q]))
                metrics = packed([[keras.metrics.AUC(name="area"), "accuracy"], ["accuracy"]])
                options = {"loss_weights": packed([1.0, 3.0]), "metrics": metrics}
                model.compile("adam", packed(losses), run_eagerly=True, **options)
                self.check_resuming(model, normal(4, 3), packed(labels))

    def test_every_loss_and_metric_keeps_its_config(self):
        described = [of(f"losses.{kind}", **options) for kind, _, options in objectives.LOSSES]
        described += [
            of(f"metrics.{k}", *args, **options) for k, _, args, options in objectives.METRICS
        ]
        model = keras.Sequential([keras.Input([1]), layers.Identity()])
        for each in described:
            with self.subTest(each):
                is_loss = each["kind"].startswith("losses")
                model.compile(
                    "sgd",
                    made(each) if is_loss else "mse",
                    metrics=None if is_loss else [made(each)],
                )
                self.ask("resave", self.saved(model), "again.keras")
                key = "loss" if is_loss else "metrics"
                first, again = (
                    self.loaded(name).get_compile_config()[key]
                    for name in ("model.keras", "again.keras")
                )
                self.assertEqual(plain(again), plain(first))


if __name__ == "__main__":
    unittest.main()
