"""Ten steps of each of Keras's optimisers, and the values of its schedules."""

import numpy as np
import tensorflow as tf
from networks.described import made, normal, of, whole

import keras

KINDS = [
    "SGD",
    "Adam",
    "AdamW",
    "RMSprop",
    "Adagrad",
    "Adadelta",
    "Adamax",
    "Nadam",
    "Ftrl",
    "Lion",
]
FAST = {"learning_rate": 0.1}
DECAY = of("optimizers.schedules.ExponentialDecay", 0.2, 3, 0.5)
OPTIONS = [
    ("SGD", {"momentum": 0.9}),
    ("SGD", {"momentum": 0.8, "nesterov": True, "learning_rate": DECAY}),
    ("SGD", FAST | {"clipvalue": 0.5}),
    ("SGD", FAST | {"clipnorm": 1.0}),
    ("SGD", FAST | {"global_clipnorm": 2.0}),
    ("SGD", FAST | {"weight_decay": 0.3}),
    ("SGD", FAST | {"use_ema": True, "ema_momentum": 0.6, "ema_overwrite_frequency": 4}),
    ("Adam", FAST | {"beta_1": 0.7, "beta_2": 0.6, "epsilon": 0.1, "amsgrad": True}),
    ("Adam", {"learning_rate": DECAY, "global_clipnorm": 1.0}),
    ("Adam", {"learning_rate": DECAY, "gradient_accumulation_steps": 3}),
    ("Adam", FAST | {"use_ema": True, "ema_momentum": 0.6}),
    ("AdamW", FAST | {"weight_decay": 0.2}),
    ("RMSprop", FAST | {"rho": 0.7, "momentum": 0.5, "epsilon": 0.1}),
    ("RMSprop", {"learning_rate": DECAY, "centered": True, "momentum": 0.5}),
    ("Adagrad", FAST | {"initial_accumulator_value": 0.5, "epsilon": 0.3}),
    ("Adadelta", {"learning_rate": 1.0, "rho": 0.7, "epsilon": 0.1}),
    ("Adamax", FAST | {"beta_1": 0.7, "beta_2": 0.6, "epsilon": 0.1}),
    ("Nadam", FAST | {"beta_1": 0.7, "beta_2": 0.6, "epsilon": 0.1}),
    (
        "Ftrl",
        FAST | {"l1_regularization_strength": 0.5, "l2_regularization_strength": 0.3, "beta": 0.2},
    ),
    ("Ftrl", FAST | {"learning_rate_power": -0.3, "l2_shrinkage_regularization_strength": 0.2}),
    ("Lion", FAST | {"beta_1": 0.5, "beta_2": 0.7}),
]


def answer(described):
    """The second weight's gradient is that of some rows, which repeat."""
    first = [normal(3, 2), normal(5, 2)]
    weights = [keras.Variable(value) for value in first]
    optimizer = made(described)
    steps = [(normal(3, 2), whole(5, 4), normal(4, 2)) for _ in range(10)]
    for dense, rows, values in steps:
        summed = np.zeros((5, 2), np.float32)
        np.add.at(summed, rows, values)
        optimizer.apply([tf.constant(dense), tf.constant(summed)], weights)
    optimizer.finalize_variable_values(weights)
    return {
        "optimizer": described,
        "first": first,
        "steps": steps,
        "last": [weight.numpy() for weight in weights],
        "iterations": int(optimizer.iterations),
        "learning_rate": float(optimizer.learning_rate),
    }


def answers():
    every = [(kind, options) for kind in KINDS for options in ({}, FAST)] + OPTIONS
    return [answer(of("optimizers." + kind, **options)) for kind, options in every]


def schedule_answers():
    def schedule(kind, *args, **options):
        return of("optimizers.schedules." + kind, *args, **options)

    schedules = [schedule("PiecewiseConstantDecay", [3, 10], [1.0, 0.5, 0.1])]
    for options in ({}, {"staircase": True}):
        schedules += [
            schedule(kind, 0.8, 4, 0.6, **options)
            for kind in ("ExponentialDecay", "InverseTimeDecay")
        ]
    for kind, options in (
        ("PolynomialDecay", {"end_learning_rate": 0.1, "power": 2.0, "cycle": True}),
        ("CosineDecay", {"alpha": 0.2, "warmup_target": 2.0, "warmup_steps": 4}),
        ("CosineDecayRestarts", {"t_mul": 1.0, "m_mul": 0.5, "alpha": 0.1}),
    ):
        schedules += [schedule(kind, 0.8, 7), schedule(kind, 0.8, 7, **options)]
    return [
        {"schedule": each, "rates": np.array([made(each)(step) for step in range(25)], np.float32)}
        for each in schedules
    ]
