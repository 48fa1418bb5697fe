"""Declares the cases that tests/autodiff/rules_test.cpp runs.

A case is a small graph, the values to differentiate it at, and what Python's GradientTape gives
there for the first and second derivatives.
"""

import dataclasses
import inspect

import numpy as np
import op_cases
import tensorflow as tf
from op_cases import sample
from tensorflow.python.framework import meta_graph, op_def_registry

raw = tf.raw_ops


@dataclasses.dataclass
class Marked:
    value: np.ndarray
    kind: str


def constant(value):
    """Floats that are part of the graph, and get no gradient."""
    return Marked(np.asarray(value), "constant")


def fed(value):
    """Integers that a trace gets as an argument, and so cannot read."""
    return Marked(np.asarray(value), "argument")


def variable(value):
    """The resource of a variable with this value."""
    return Marked(np.asarray(value), "variable")


def real(*shape, low=-2.0, high=2.0, dtype=np.float64):
    return sample(shape, dtype, low, high)


def complex_(*shape, low=-2.0, high=2.0):
    return sample(shape, np.complex128, low, high)


def op(name, /, *inputs, checks=None, **attributes):
    """A case of one op. Arrays of floats are differentiated; a tuple is a list of inputs."""
    count = len(op_def_registry.get(name).input_arg)
    names = list(inspect.signature(getattr(raw, name)).parameters)[:count]
    if len(names) != len(inputs):
        raise ValueError(f"{name} takes {names}")

    def function(*values):
        return getattr(raw, name)(**dict(zip(names, values, strict=True)), **attributes)

    case(name, function, *inputs, **(checks or {}))


def case(names, function, /, *inputs, python=True, differences=True, tolerance=None):
    """A case of any function. `names` are the ops whose rules it must reach, apart by spaces.

    `python` is True, or the reason why Python is no reference: it has no rule, or a wrong one. If
    that starts with "second", it still is one for the first derivative.
    `differences` is True, or the reason why finite differences are none, as at a tie.
    `tolerance` replaces the one that the dtype sets, for an ill-conditioned function.
    """
    has_python = python is True or python.startswith("second")
    if not has_python and differences is not True:
        raise ValueError(f"{names}: nothing is left to check against")
    leaves = [_marked(leaf) for leaf in _flatten(inputs)]
    given = [leaf for leaf in leaves if leaf.kind != "constant"]

    def call(*arguments):
        rest = iter(arguments)
        values = (leaf.value if leaf.kind == "constant" else next(rest) for leaf in leaves)
        results = tf.nest.flatten(function(*_unflatten(inputs, values)))
        return [each for each in results if _has_gradient(each.dtype.as_numpy_dtype)]

    holders = [
        tf.Variable(x.value) if x.kind == "variable" else tf.constant(x.value) for x in given
    ]
    arguments = [x.handle if isinstance(x, tf.Variable) else x for x in holders]
    sources = [x for x in holders if _has_gradient(x.dtype.as_numpy_dtype)]
    seeds = [tf.constant(_like(y)) for y in call(*arguments)]
    weights = [tf.constant(_like(x)) for x in sources]
    first, second = [], []
    if has_python:
        first, second = _derivatives(
            lambda: call(*arguments), sources, seeds, weights, python is True
        )

    traced = tf.function(call, autograph=False).get_concrete_function(*map(_spec, given))
    op_cases.case(
        names,
        [x.value for x in given],
        [x.numpy() for x in seeds + weights] + [_dense(x) for x in first + second],
        tolerance=tolerance,
        graph=_without_defaults(traced.graph.as_graph_def()),
        inputs=" ".join(x.name for x in traced.inputs),
        outputs=" ".join(y.name for y in traced.outputs),
        variables=[i for i, x in enumerate(given) if x.kind == "variable"],
        unconnected=[i for i, x in enumerate(first) if x is None],
        orders=bool(first) + bool(second),
        differences=differences is True,
    )


def _derivatives(function, sources, seeds, weights, wants_second):
    """The gradient, and that of its weighted sum by the sources and the seeds if there is one."""
    with tf.GradientTape() as outer:
        outer.watch(sources + seeds)
        with tf.GradientTape() as inner:
            inner.watch(sources)
            outputs = function()
        first = inner.gradient(outputs, sources, seeds)
        pairs = [
            (tf.convert_to_tensor(g), w)
            for g, w in zip(first, weights, strict=True)
            if g is not None
        ]
    if not wants_second or not pairs:
        return first, []
    try:
        targets, scales = map(list, zip(*pairs, strict=True))
        return first, outer.gradient(targets, sources + seeds, scales, unconnected_gradients="zero")
    except (LookupError, NotImplementedError):
        return first, []


def _has_gradient(dtype):
    return tf.as_dtype(dtype).is_floating or tf.as_dtype(dtype).is_complex


def _marked(leaf):
    if isinstance(leaf, Marked):
        return leaf
    if isinstance(leaf, np.ndarray | np.generic) and _has_gradient(leaf.dtype):
        return Marked(np.asarray(leaf), "argument")
    return Marked(leaf, "constant")


def _flatten(inputs):
    return [leaf for each in inputs for leaf in (each if isinstance(each, tuple) else [each])]


def _unflatten(inputs, values):
    return [
        [next(values) for _ in each] if isinstance(each, tuple) else next(values) for each in inputs
    ]


def _without_defaults(graph):
    """As in a SavedModel, so that a runtime that lacks a newer attribute can read it."""
    holder = tf.compat.v1.MetaGraphDef(graph_def=graph)
    meta_graph.strip_graph_default_valued_attrs(holder)
    return holder.graph_def.SerializeToString()


def _spec(leaf):
    if leaf.kind == "variable":
        return tf.TensorSpec([], tf.resource)
    return tf.TensorSpec([None] * leaf.value.ndim, leaf.value.dtype)


def _like(tensor):
    return sample(tuple(tensor.shape), tensor.dtype.as_numpy_dtype, -1, 1)


def _dense(gradient):
    return np.zeros(0) if gradient is None else tf.convert_to_tensor(gradient).numpy()
