"""Files that Keras 2 saved."""

import unittest

import numpy as np
import tensorflow as tf
import tf_keras
from harness import PeerTest, call, normal, scramble
from random_models import random_model
from tf_keras import layers

FORMS = ("model.keras", "model.h5")


def network():
    inner = tf_keras.Sequential([layers.BatchNormalization(), layers.Dense(3, trainable=False)])
    stages = [layers.Dense(3, "tanh", input_shape=[3]), inner, layers.Dense(3)]
    return scramble(tf_keras.Sequential(stages))


class Keras2(PeerTest):
    def check(self, model, inputs, forms=FORMS):
        expected = call(model, [tf.constant(x) for x in inputs])
        for name in forms:
            self.assert_close(self.predicted(self.saved(model, name), inputs), expected, 1e-4)
        return expected

    def test_random_models(self):
        for seed in range(40):
            with self.subTest(seed=seed):
                model, inputs = random_model(tf_keras, seed)
                self.check(scramble(model), inputs, [FORMS[seed % 2]])

    def test_layers_whose_configs_or_formulas_changed(self):
        model = tf_keras.Sequential(
            [
                layers.Conv2D(4, 2, activation="hard_sigmoid", input_shape=[6, 6, 2]),
                layers.RandomFlip("horizontal"),
                layers.RandomRotation(0.1),
                layers.RandomZoom(0.1),
                layers.RandomTranslation(0.1, 0.2),
                layers.RandomContrast(0.1),
                layers.RandomBrightness(0.1),
                layers.CenterCrop(5, 5),
                layers.BatchNormalization(),
                layers.LeakyReLU(0.1),
                layers.DepthwiseConv2D(2, activation=layers.LeakyReLU(0.4)),
                layers.Conv2DTranspose(2, 2, strides=2, activation="swish"),
                layers.ReLU(6),
                layers.SpatialDropout2D(0.5),
                layers.Normalization(),
                layers.Reshape([-1, 8]),
                layers.GRU(3, reset_after=False, recurrent_activation="hard_sigmoid"),
            ]
        )
        self.check(scramble(model), [normal(2, 6, 6, 2)])

    def test_tensorflow_ops_go_on_to_keras_3(self):
        x = tf_keras.Input([3, 4])
        outputs = [
            *(2 / (3 + x**2), -x[:, 1, :, None], tf.reshape(x, [-1, 12]), tf.nn.gelu(x)),
            *(tf.reduce_mean(x, axis=[1], keepdims=True), tf.concat([x, tf.exp(x)], 1)),
            *(tf.cast(x > 0, tf.float32), tf.transpose(x, [0, 2, 1]), tf.expand_dims(x, 1)),
            *(tf.clip_by_value(x, 0, 1), tf.pad(x, [[0, 0], [1, 1], [0, 2]]), tf.split(x, 2, 2)[1]),
            tf.pad(x, [[0, 0], [1, 1], [0, 2]], "REFLECT"),
            *(tf.nn.softmax(x), tf.matmul(x, tf.constant(normal(4, 2)))),
        ]
        inputs = [normal(2, 3, 4)]
        expected = self.check(tf_keras.Model(x, outputs), inputs)
        self.ask("resave", "model.h5", "again.keras")
        self.assert_close(call(self.loaded("again.keras"), inputs), expected)

    def test_weights_only(self):
        model, x = network(), normal(2, 3)
        self.saved(network(), "other.h5")
        for name in ("old.h5", "new.weights.h5"):
            model.save_weights(str(self.folder / name))
            self.assert_refused(["resave", name, "a.keras"], "weights only", "load_weights")
            self.ask("weights", "other.h5", name, "out.weights.h5")
            twin = network()
            twin.load_weights(str(self.folder / "out.weights.h5"))
            self.assert_close(twin(x), model(x))

    def test_training_resumes(self):
        new, old = tf_keras.optimizers, tf_keras.optimizers.legacy
        makers = [
            *(new.SGD, lambda: new.SGD(momentum=0.9), lambda: new.Adam(0.1, amsgrad=True)),
            *(lambda: new.RMSprop(0.01, momentum=0.5, centered=True), new.AdamW, new.Adagrad),
            *(lambda: old.Adam(0.1), lambda: old.SGD(momentum=0.9), lambda: old.Adamax(0.1)),
        ]
        x, y = normal(8, 3), normal(8, 3)
        files = self.put("x.npz", [x]), self.put("y.npz", [y])
        for i, make in enumerate(makers):
            with self.subTest(optimizer=i):
                model = network()
                model.compile(make(), tf_keras.losses.Huber(0.5), ["mae"], run_eagerly=True)
                model.fit(x, y, epochs=2, verbose=0)
                name = self.saved(model, "model.h5" if i % 2 or i > 5 else "model.keras")
                self.ask("train", name, *files, "again.keras", "logs.npz")
                logs = [model.train_on_batch(x, y, return_dict=True) for _ in range(2)]
                self.assert_close(self.named("logs.npz"), logs[1], 1e-4)
                self.assert_close(self.loaded("again.keras")(x), model(x), 1e-4)

    def test_a_thawed_layer_in_a_frozen_model(self):
        start = tf_keras.Input([3])
        base = tf_keras.Model(start, layers.Dense(3)(layers.Dense(3)(start)))
        model = tf_keras.Sequential([tf_keras.Input([3]), base, layers.Dense(3)])
        base.trainable = False
        base.layers[2].trainable = True
        model.compile(tf_keras.optimizers.Adam(0.1), "mse", run_eagerly=True)
        x, y = normal(8, 3), normal(8, 3)
        model.train_on_batch(x, y)
        self.assert_refused(["resave", self.saved(model, "model.h5"), "a.keras"], "compile = false")
        self.ask("serve", "model.h5", self.put("in.npz", {model.input_names[0]: x}), "out.npz")
        self.assert_close(self.named("out.npz"), model(x))

    def test_masks_that_keras_3_lacks_are_not_saved(self):
        words = tf_keras.Input([3], dtype="int32")
        both = [layers.Embedding(4, 2, mask_zero=is_masked)(words) for is_masked in (True, False)]
        model = tf_keras.Model(words, layers.GlobalAveragePooling1D()(layers.Add()(both)))
        self.check(scramble(model), [np.int32([[1, 2, 0]])])
        self.assert_refused(["resave", "model.h5", "again.keras"], "Add", "as Keras 2 did")


if __name__ == "__main__":
    unittest.main()
