"""What Keras's layers, initialisers, regularisers and constraints give."""

import numpy as np
import tensorflow as tf
from networks import layer_cases
from networks.described import coarse, made, normal, of, uniform

import keras


def call(layer, inputs, masks, options):
    inputs = [tf.identity(x) for x in inputs]
    for x, mask in zip(inputs, masks, strict=False):
        if mask is not None:
            keras.src.backend.set_keras_mask(x, tf.constant(mask))
    options = keras.tree.map_structure(
        lambda x: tf.constant(x) if isinstance(x, np.ndarray) else x, options
    )
    if isinstance(layer, keras.layers.MultiHeadAttention):
        return keras.tree.flatten(layer(*inputs, **options))
    return keras.tree.flatten(layer(inputs if len(inputs) > 1 else inputs[0], **options))


def made_for_cpu(described, rank):
    """With channels first, TensorFlow's windows need a GPU."""
    options, kind = described["options"], described["kind"]
    has_window = "Conv" in kind or ("Pooling" in kind and "Global" not in kind)
    if not has_window or options.get("data_format") != "channels_first":
        return made(described)
    twin = made(described | {"options": options | {"data_format": "channels_last"}})
    there, back = [*range(2, rank), 1], [rank - 1, *range(1, rank - 1)]
    return keras.Sequential([keras.layers.Permute(there), twin, keras.layers.Permute(back)])


def built(case):
    layer = made_for_cpu(case["layer"], case["inputs"][0].ndim)
    shapes = [keras.KerasTensor(x.shape, str(x.dtype)) for x in case["inputs"]]
    if isinstance(layer, keras.layers.MultiHeadAttention):
        layer(*shapes)
    else:
        layer(shapes if len(shapes) > 1 else shapes[0])
    return layer


def probed_gradient(case, factor):
    """TensorFlow's gradient of a warp is another warp, which is only near the truth. The layer is
    linear, so its answer to each single pixel gives the true one."""
    layer, (like,) = built(case), case["inputs"]
    for _ in range(case["calls"] - 1):
        call(layer, [like], [], case["call"])
    seed = layer.generator.state.numpy()

    def total(x):
        layer.generator.state.assign(seed)
        return np.sum(call(layer, [x], [], case["call"])[0].numpy().astype(np.float64) * factor)

    base = total(np.zeros_like(like))
    pixels = np.eye(like.size, dtype=np.float32).reshape(-1, *like.shape)
    return np.float32([total(pixel) - base for pixel in pixels]).reshape(like.shape)


def answer(case):
    layer = built(case)
    # The first values that are not left to chance.
    first = [
        a if np.array_equal(a, b) else None
        for a, b in zip(layer.get_weights(), built(case).get_weights(), strict=True)
    ]
    weights = None
    if "adapt" in case:
        layer.adapt(case["adapt"])
    elif layer.weights:
        weights = [
            (uniform if "variance" in w.name else normal)(*w.shape) * np.float32(0.5)
            for w in layer.weights
        ]
        layer.set_weights(weights)
    inputs = [tf.constant(x) for x in case["inputs"]]
    for _ in range(case["calls"] - 1):
        call(layer, inputs, case["masks"], case["call"])
    sources = [x for x in inputs if x.dtype.is_floating] + layer.trainable_weights
    with tf.GradientTape() as tape:
        tape.watch([x for x in inputs if x.dtype.is_floating])
        outputs = call(layer, inputs, case["masks"], case["call"])
        factors = [coarse(*y.shape) for y in outputs]
        penalty = tf.add_n([tf.zeros([]), *layer.losses])
        total = penalty + sum(tf.reduce_sum(y * f) for y, f in zip(outputs, factors, strict=True))
    gradients = tape.gradient(total, sources, unconnected_gradients="zero") if sources else []
    if hasattr(layer, "fill_mode") and case["call"].get("training"):
        gradients = [probed_gradient(case, factors[0])]
    return case | {
        "first_weights": first,
        "weights": weights,
        "outputs": outputs,
        "output_masks": [keras.src.backend.get_keras_mask(y) for y in outputs],
        "factors": factors,
        "penalty": penalty,
        "gradients": [tf.convert_to_tensor(g) for g in gradients],
        "last_weights": layer.get_weights() if weights else None,
    }


def answers():
    return [answer(case) for case in layer_cases.cases()]


def initializer_answers():
    random = [
        of(f"initializers.{family}{spread}", seed=3)
        for family in ("Glorot", "He", "Lecun", "Random")
        for spread in ("Uniform", "Normal")
    ]
    random += [
        of("initializers.TruncatedNormal", mean=1.0, stddev=2.0, seed=-7),
        of("initializers.RandomUniform", minval=2.0, maxval=3.0, seed=2**40),
        of("initializers.VarianceScaling", seed=1),
        of(
            "initializers.VarianceScaling",
            mode="fan_out",
            distribution="untruncated_normal",
            seed=1,
        ),
    ]
    pairs = [(each, shape) for each in random for shape in ([5], [3, 4], [2, 3, 4, 5])]
    orthogonal = of("initializers.Orthogonal", gain=2.0, seed=4)
    pairs += [(orthogonal, shape) for shape in ([3, 5], [5, 3], [2, 2, 3])]
    pairs += [
        (of("initializers.Identity", 2.0), [3, 4]),
        (of("initializers.Constant", 0.5), [2, 3]),
    ]
    return [
        {"initializer": each, "shape": shape, "value": made(each)(shape)} for each, shape in pairs
    ]


def weight_function_answers():
    functions = [
        of("regularizers.L1", 0.3),
        of("regularizers.L2", 0.3),
        of("regularizers.L1L2", 0.1, 0.2),
        of("regularizers.OrthogonalRegularizer"),
        of("regularizers.OrthogonalRegularizer", factor=0.5, mode="columns"),
        of("constraints.MaxNorm", 1.5),
        of("constraints.MaxNorm", 1.5, axis=1),
        of("constraints.MinMaxNorm"),
        of("constraints.MinMaxNorm", min_value=1.8, max_value=2.0, rate=0.5, axis=[0, 1]),
        of("constraints.UnitNorm"),
        of("constraints.NonNeg"),
    ]
    weight = normal(3, 5)
    return [
        {"function": each, "weight": weight, "value": made(each)(tf.constant(weight))}
        for each in functions
    ]
