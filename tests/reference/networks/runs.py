"""Whole runs of Keras's `fit`, which tests/nn/fit_test.cpp repeats line by line."""

import numpy as np
from networks.described import normal, uniform, whole

import keras
from keras import callbacks, layers

SAMPLES = 23  # no batch size divides it


def record(model, x, y, fit, optimizer, loss, **options):
    first = model.get_weights()
    model.compile(optimizer, loss, run_eagerly=True, **options)
    history = model.fit(x, y, batch_size=5, shuffle=False, verbose=0, **fit)
    return {
        "x": keras.tree.flatten(x),
        "y": keras.tree.flatten(y),
        "sample_weight": fit.get("sample_weight"),
        "first": first,
        "history": history.history,
        "last": model.get_weights(),
        "evaluation": model.evaluate(x, y, batch_size=7, verbose=0, return_dict=True),
        "predictions": keras.tree.flatten(model.predict(x, verbose=0)),
    }


def small(outputs, activation=None):
    hidden = layers.Dense(6, activation="tanh")
    return keras.Sequential(
        [keras.Input([4]), hidden, layers.Dense(outputs, activation=activation)]
    )


def classifier():
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    fit = {"epochs": 3, "validation_split": 0.3}
    return record(
        small(3),
        normal(SAMPLES, 4),
        whole(3, SAMPLES),
        fit,
        keras.optimizers.Adam(0.05),
        loss,
        metrics=["accuracy"],
    )


def weighted():
    fit = {"epochs": 2, "sample_weight": uniform(SAMPLES), "validation_split": 0.2}
    metrics = {
        "metrics": ["accuracy", keras.metrics.AUC(name="auc")],
        "weighted_metrics": ["accuracy", "mae"],
    }
    return record(
        small(1, "sigmoid"),
        normal(SAMPLES, 4),
        whole(2, SAMPLES),
        fit,
        "rmsprop",
        "binary_crossentropy",
        **metrics,
    )


def class_weights():
    y = np.eye(3, dtype=np.float32)[whole(3, SAMPLES)]
    fit = {"epochs": 2, "class_weight": {0: 3.0, 2: 0.25}}
    return record(
        small(3, "softmax"),
        normal(SAMPLES, 4),
        y,
        fit,
        "sgd",
        "categorical_crossentropy",
        metrics=["accuracy"],
    )


def regularized():
    dense = layers.Dense(
        5,
        kernel_regularizer=keras.regularizers.L2(0.1),
        activity_regularizer=keras.regularizers.L1(0.05),
        kernel_constraint=keras.constraints.MaxNorm(0.8),
        bias_constraint="non_neg",
    )
    frozen = [
        layers.Dense(4, kernel_regularizer="l2", trainable=False),
        layers.BatchNormalization(trainable=False),
    ]
    model = keras.Sequential(
        [
            keras.Input([4]),
            dense,
            layers.BatchNormalization(momentum=0.8),
            layers.Dropout(0.3, seed=1),
            *frozen,
            layers.Dense(1),
        ]
    )
    return record(
        model,
        normal(SAMPLES, 4),
        normal(SAMPLES),
        {"epochs": 2},
        keras.optimizers.SGD(0.05, momentum=0.5),
        "mse",
    )


def two_towers():
    left, right = keras.Input([4], name="left"), keras.Input([4], name="right")
    shared = layers.Dense(3, activation="tanh")
    a, b = shared(left), shared(layers.Dense(4)(right))
    both = layers.Concatenate()([a * 2.0 + b, a])
    outputs = [
        layers.Dense(1, name="price")(both),
        layers.Dense(3, activation="softmax", name="kind")(both),
    ]
    x, y = [normal(SAMPLES, 4), normal(SAMPLES, 4)], [normal(SAMPLES, 1), whole(3, SAMPLES)]
    options = {"loss_weights": [0.5, 2.0], "metrics": [["mae"], ["accuracy"]]}
    model = keras.Model([left, right], outputs)
    return record(
        model,
        x,
        y,
        {"epochs": 2},
        keras.optimizers.Adam(0.005),
        ["mse", "sparse_categorical_crossentropy"],
        **options,
    )


def tagger():
    model = keras.Sequential(
        [
            keras.Input([6], dtype="int32"),
            layers.Embedding(5, 3, mask_zero=True),
            layers.Bidirectional(layers.LSTM(2, return_sequences=True)),
            layers.Dense(3, activation="softmax"),
        ]
    )
    x = (whole(4, SAMPLES, 6) + 1) * (np.arange(6) <= whole(6, SAMPLES, 1))
    optimizer = keras.optimizers.SGD(0.5)
    return record(
        model,
        x,
        whole(3, SAMPLES, 6),
        {},
        optimizer,
        "sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )


def convolutional():
    model = keras.Sequential(
        [
            keras.Input([11, 12, 1]),
            layers.Conv2D(3, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(4, 2, activation="relu"),
            layers.MaxPooling2D(),
            layers.Flatten(),
            layers.Dense(3),
        ]
    )
    x = normal(SAMPLES, 11, 12, 1)
    x[:, :5] = 0  # as in a photograph's background, so that a window's values are equal
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    return record(model, x, whole(3, SAMPLES), {"epochs": 2}, keras.optimizers.SGD(0.1), loss)


def large_convolutional():
    """Large enough for oneDNN's kernels."""
    model = keras.Sequential(
        [
            keras.Input([32, 32, 3]),
            layers.Conv2D(8, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(12, 3, padding="same", groups=2),
            layers.Conv2D(6, 3, strides=2, activation="tanh"),
            layers.GlobalAveragePooling2D(),
        ]
    )
    x = normal(SAMPLES, 32, 32, 3)
    return record(model, x, normal(SAMPLES, 6), {}, keras.optimizers.SGD(0.02), "mse")


def scheduled():
    fit = {
        "epochs": 3,
        "callbacks": [callbacks.LearningRateScheduler(lambda e, rate: rate / (e + 1))],
    }
    return record(
        small(1), normal(SAMPLES, 4), normal(SAMPLES, 1), fit, keras.optimizers.SGD(0.1), "mae"
    )


def patience():
    """When the callbacks act, on seeded scores. The one weight is the number of the epoch."""
    model = keras.Sequential([keras.Input([1]), layers.Dense(1, use_bias=False)])
    model.compile(keras.optimizers.SGD(1.0), "mse")
    results = []
    for _ in range(40):
        scores = (whole(8, 12) / 4).tolist()
        shared = {
            "monitor": "score",
            "mode": ["min", "max"][whole(2)],
            "patience": int(whole(4)),
            "min_delta": float(whole(2)) * 0.3,
        }
        stopping = shared | {
            "start_from_epoch": int(whole(3)),
            "restore_best_weights": bool(whole(2)),
        }
        if whole(2):
            stopping["baseline"] = 0.9
        plateau = shared | {"factor": 0.5, "cooldown": int(whole(3)), "min_lr": 0.1}
        model.optimizer.learning_rate = 1.0
        model.stop_training = False
        both = callbacks.CallbackList(
            [callbacks.EarlyStopping(**stopping), callbacks.ReduceLROnPlateau(**plateau)],
            model=model,
        )
        both.on_train_begin()
        rates = []
        while len(rates) < len(scores) and not model.stop_training:
            model.set_weights([np.full((1, 1), len(rates))])
            both.on_epoch_end(len(rates), {"score": scores[len(rates)]})
            rates.append(float(model.optimizer.learning_rate))
        both.on_train_end()
        weight = model.get_weights()[0].item()
        results.append(
            {
                "scores": scores,
                "stopping": stopping,
                "plateau": plateau,
                "rates": rates,
                "weight": weight,
            }
        )
    return results


def texts():
    corpus = [
        "The cat sat; the CAT ran!",
        "a dog,  a cat\tand Straße",
        "",
        "dog dog dog bird",
        "it's the end",
    ]
    queries = ["the dog sat on the mat", "", "Cat?  Straße cat"]
    results = []
    for options in (
        {},
        {"max_tokens": 6, "output_sequence_length": 4},
        {"standardize": "lower", "output_sequence_length": 8},
        {"standardize": None, "split": None},
        {"split": "character"},
        {"ngrams": (1, 2)},
        {"output_mode": "multi_hot", "max_tokens": 20, "pad_to_max_tokens": True},
        {"output_mode": "count"},
        {"output_mode": "tf_idf", "max_tokens": 7},
    ):
        layer = layers.TextVectorization(**options)
        layer.adapt(corpus)
        given = {"options": options, "corpus": corpus, "queries": queries}
        results.append(given | {"vocabulary": layer.get_vocabulary(), "output": layer(queries)})
    return results


def answers():
    runs = (classifier, weighted, class_weights, regularized, two_towers, tagger, convolutional)
    return {run.__name__: run() for run in (*runs, scheduled, patience, texts, large_convolutional)}
