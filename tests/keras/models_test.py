"""Models of particular forms: dictionaries, hand-written layers, and those made in C++."""

import unittest

import numpy as np
from harness import PeerTest, call, input_names, normal, scramble

import keras
from keras import layers

WORDS = np.array([[3, 1, 2, 0, 0], [8, 4, 4, 1, 0]], np.int32)


@keras.saving.register_keras_serializable("tests")
class Block(layers.Layer):
    def __init__(self, units, activation, extra=None, **options):
        super().__init__(**options)
        self.arguments = {"units": units, "activation": activation} | (extra or {})
        self.mix = keras.Sequential([layers.Dense(units, activation)])
        self.stages = [layers.Dense(units), layers.Dense(units)]
        self.gain = self.add_weight(shape=[units])

    def call(self, x):
        return self.stages[1](self.stages[0](self.mix(x))) * self.gain

    def get_config(self):
        return super().get_config() | self.arguments


class Models(PeerTest):
    def native(self, name, *inputs):
        self.ask("native", name, self.put("in.npz", inputs), "out.npz", "native.keras")
        model, expected = self.loaded("native.keras"), self.listed("out.npz")
        self.assert_close(call(model, inputs), expected)
        self.assert_close(self.predicted("native.keras", inputs), expected)
        return model

    def test_transformer_encoder_with_masks(self):
        words = keras.Input([None], dtype="int32")
        x = layers.Embedding(9, 8, mask_zero=True)(words)
        for _ in range(3):
            attended = layers.MultiHeadAttention(2, 4, dropout=0.1)(x, x)
            x = layers.LayerNormalization()(layers.Add()([x, layers.Dropout(0.1)(attended)]))
            wide = layers.Dense(8)(layers.Dense(16, "gelu")(x))
            x = layers.LayerNormalization()(layers.Add()([x, wide]))
        model = keras.Model(words, layers.Dense(2)(layers.GlobalAveragePooling1D()(x)))
        self.round_trip(scramble(model), [WORDS])

    def test_bidirectional_lstm_with_masks(self):
        model = keras.Sequential(
            [
                keras.Input([None], dtype="int32"),
                layers.Embedding(9, 4, mask_zero=True),
                layers.Bidirectional(layers.LSTM(3, return_sequences=True)),
                layers.Bidirectional(layers.LSTM(2, trainable=False)),
            ]
        )
        again = self.round_trip(scramble(model), [WORDS])
        self.assertEqual(len(again.trainable_weights), 7)

    def test_dictionaries_name_the_ends(self):
        a, b = keras.Input([2], name="a"), keras.Input([2], name="b")
        inner = keras.Model({"b": b, "a": a}, {"z": a - b, "y": layers.Dense(2)(a)})
        c, d = keras.Input([2], name="c"), keras.Input([2], name="d")
        model = scramble(keras.Model({"d": d, "c": c}, inner({"a": d, "b": c})))
        inputs = {"c": normal(3, 2), "d": normal(3, 2)}
        self.ask("serve", self.saved(model), self.put("in.npz", inputs), "out.npz")
        self.ask("resave", "model.keras", "again.keras")
        for outputs in (self.named("out.npz"), self.loaded("again.keras")(inputs)):
            self.assertEqual(set(outputs), {"y", "z"})
            self.assert_close(outputs, model(inputs))

    def test_a_layer_in_two_models_stays_one(self):
        x, y, shared = keras.Input([2]), keras.Input([2]), layers.Dense(2)
        model = scramble(keras.Model(y, shared(keras.Model(x, shared(x))(y))))
        inputs = [normal(3, 2)]
        self.assert_close(self.predicted(self.saved(model), inputs), call(model, inputs))

    def test_a_sequential_with_no_input_serves_any_batch(self):
        model = keras.Sequential([layers.Dense(4), layers.Dense(1, name="y")])
        model(normal(32, 3))
        x = normal(1, 3)
        inputs = self.put("in.npz", {input_names(model)[0]: x})
        self.ask("serve", self.saved(model), inputs, "out.npz")
        self.assert_close(self.named("out.npz")["y"], model(x))

    def test_registered_layers(self):
        model = scramble(keras.Sequential([keras.Input([2]), Block(3, "tanh"), Block(2, "relu")]))
        load = ["resave", "model.keras", "again.keras"]
        self.saved(model)
        self.assert_refused(load, "tests>Block is unknown", "and 1 more", "register_layer")
        self.ask("register")
        self.round_trip(model, [normal(4, 2)])

        self.saved(keras.Sequential([keras.Input([2]), Block(3, "tanh", {"depth": 2})]))
        self.assert_refused(load, '"depth" is unknown')
        block = Block(3, "tanh")
        block.forgotten = layers.Dense(1)
        block.forgotten.build([None, 1])
        self.saved(keras.Sequential([keras.Input([2]), block]))
        self.assert_refused(load, "forgotten", "no layer of the model is there")

    def test_models_made_in_cpp(self):
        self.ask("register")
        self.native("masked_transformer", WORDS)
        self.native("masked_branches", normal(2, 5, 3))
        self.native("hand_written", normal(2, 3))
        model = self.native("inner_part", normal(2, 3))
        logs = model.train_on_batch(normal(2, 3), [normal(2, 3)] * 2, return_dict=True)
        self.assertEqual(sum(name.endswith("mse") for name in logs), 2)
        self.assertEqual(model.optimizer.iterations, 1)

    def test_what_has_no_form_in_keras_is_named(self):
        inputs = self.put("in.npz", [normal(2, 3)])
        self.assert_refused(["native", "bare", inputs, "out.npz", "a.keras"], "Block", "set_config")
        words = ["native", "unsaveable", inputs, "out.npz", "a.keras"]
        self.assert_refused(words, "activation", "two models", "Lambda")
        self.assert_refused(["native", "inner_part", inputs, "out.npz", "a.h5"], '".keras"')
        self.assertEqual({path.suffix for path in self.folder.iterdir()}, {".npz"})


if __name__ == "__main__":
    unittest.main()
