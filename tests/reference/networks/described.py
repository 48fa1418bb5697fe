"""Objects as a class and its arguments, from which both Keras and the tests make them."""

import numpy as np

import keras

RANDOM = np.random.default_rng(6)


def of(kind, *args, **options):
    return {"kind": kind, "args": list(args), "options": options}


def made(value):
    """The Keras object for a description whose kind is such as "layers.Dense"."""
    if isinstance(value, list):
        return [made(each) for each in value]
    if not isinstance(value, dict):
        return value
    maker = keras
    for part in value["kind"].split("."):
        maker = getattr(maker, part)
    options = {name: made(each) for name, each in value["options"].items()}
    return maker(*made(value["args"]), **options)


def normal(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def coarse(*shape):
    """Eighths, whose products add up exactly in any order."""
    return np.round(normal(*shape) * 8) / 8


def uniform(*shape):
    return RANDOM.uniform(0.05, 0.95, size=shape).astype(np.float32)


def whole(count, *shape):
    return RANDOM.integers(count, size=shape).astype(np.int32)


def pick(*choices):
    return choices[RANDOM.integers(len(choices))]
