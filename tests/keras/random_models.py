"""Seeded functional models, for Keras 3 and for Keras 2."""

import numpy as np

STEPS, WIDTH = 5, 4


class Builder:
    """Every tensor is [batch, STEPS, WIDTH], so that any can go into any layer."""

    def __init__(self, keras, seed):
        self.keras, self.layers = keras, keras.layers
        self.random = np.random.default_rng(seed)
        self.shared = []

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def new_layer(self):
        layers, activation = self.layers, self.pick("relu", "tanh", "sigmoid", None)
        return self.pick(
            lambda: layers.Dense(WIDTH, activation, trainable=self.pick(True, True, False)),
            lambda: layers.Dense(WIDTH, activation, use_bias=False),
            lambda: layers.Conv1D(WIDTH, 2, padding=self.pick("same", "causal")),
            lambda: layers.SeparableConv1D(WIDTH, 3, padding="same"),
            lambda: layers.TimeDistributed(layers.Dense(WIDTH)),
            lambda: layers.LSTM(WIDTH, return_sequences=True),
            lambda: layers.GRU(WIDTH, return_sequences=True, go_backwards=True),
            lambda: layers.Bidirectional(layers.SimpleRNN(WIDTH // 2, return_sequences=True)),
            layers.BatchNormalization,
            layers.LayerNormalization,
            lambda: layers.Dropout(0.5),
            layers.PReLU,
            layers.LeakyReLU,
        )()

    def step(self, a, b, depth):
        layers = self.layers
        kind = self.pick(
            *["layer"] * 4, "shared", "merge", "merge", "op", "attend", "state", "nest"
        )
        if kind == "shared" and depth == 0 and self.shared:
            return self.pick(*self.shared)(a)
        if kind == "merge":
            merge = self.pick(layers.Add, layers.Multiply, layers.Average, layers.Maximum, None)
            return merge()([a, b]) if merge else layers.Dense(WIDTH)(layers.Concatenate()([a, b]))
        if kind == "op":
            return self.pick(lambda: a + b, lambda: 1 - a * 0.5, lambda: a[:, ::-1] * b)()
        if kind == "attend":
            return layers.Add()([a, layers.MultiHeadAttention(2, 2)(a, self.pick(a, b))])
        if kind == "state":
            state = layers.GRU(WIDTH, return_state=True)(b)[1]
            return layers.GRU(WIDTH, return_sequences=True)(a, initial_state=state)
        if kind == "nest" and depth == 0:
            x = self.keras.Input([STEPS, WIDTH])
            layer = self.pick(
                lambda: self.keras.Model(x, self.grow([x], 2, 1)[-1]),
                lambda: self.keras.Sequential([self.new_layer(), self.new_layer()]),
            )()
        else:
            layer = self.new_layer()
        if depth == 0:
            self.shared.append(layer)
        return layer(a)

    def grow(self, tensors, count, depth):
        for _ in range(count):
            tensors.append(self.step(self.pick(*tensors[-2:]), self.pick(*tensors), depth))
        return tensors

    def source(self):
        """An input, what comes first after it, and a batch for it."""
        kind = self.pick("plain", "plain", "words", "padded")
        values = self.random.normal(size=(3, STEPS, WIDTH)).astype(np.float32)
        if kind == "words":
            x = self.keras.Input([STEPS], dtype="int32")
            words = np.array([[3, 1, 2, 0, 0], [0, 4, 4, 1, 2], [1, 2, 3, 4, 5]], np.int32)
            return x, self.layers.Embedding(6, WIDTH, mask_zero=True)(x), words
        x = self.keras.Input([STEPS, WIDTH])
        if kind == "plain":
            return x, x, values
        values[0, 3:] = 0
        return x, self.layers.Masking()(x), values


def random_model(keras, seed):
    """The model, and a list of inputs for it."""
    builder = Builder(keras, seed)
    inputs, firsts, arrays = zip(
        *(builder.source() for _ in range(builder.pick(1, 1, 2))), strict=True
    )
    tensors = builder.grow(list(firsts), builder.pick(3, 5, 8), 0)
    outputs = [tensors[-1], keras.layers.GlobalAveragePooling1D()(builder.pick(*tensors[-3:]))]
    if len(firsts) > 1:
        outputs.append(keras.layers.Subtract()(list(firsts)))
    return keras.Model(list(inputs) if len(inputs) > 1 else inputs[0], outputs), list(arrays)
