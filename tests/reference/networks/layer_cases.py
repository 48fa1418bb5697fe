"""Calls of layers, with their defaults and with their options."""

import numpy as np
from networks.described import coarse, normal, of, pick, whole

ACTIVATIONS = [
    "celu",
    "elu",
    "exponential",
    "gelu",
    "hard_shrink",
    "hard_sigmoid",
    "hard_silu",
    "hard_swish",
    "hard_tanh",
    "leaky_relu",
    "linear",
    "log_sigmoid",
    "log_softmax",
    "mish",
    "relu",
    "relu6",
    "selu",
    "sigmoid",
    "silu",
    "soft_shrink",
    "softmax",
    "softplus",
    "softsign",
    "squareplus",
    "swish",
    "tanh",
    "tanh_shrink",
    "glu",
    "sparse_plus",
    "sparse_sigmoid",
]
FORMATS = ("channels_last", "channels_first")
# Padding at the end, at the start, in the middle, and none.
MASK = np.array([[1, 1, 1, 0, 0], [0, 0, 1, 1, 1], [1, 0, 1, 1, 0], [1, 1, 1, 1, 1]], bool)


def layer(kind, *args, **options):
    return of("layers." + kind, *args, **options)


def case(described, *inputs, masks=(), calls=1, **options):
    """An input is an array or a shape. The layer is called `calls` times."""
    arrays = [normal(*x) if isinstance(x, tuple) else x for x in inputs]
    return {"layer": described, "inputs": arrays, "masks": masks, "calls": calls, "call": options}


def penalties(*weights):
    """A different regulariser for each weight, so that none can stand in for another."""
    return {
        f"{name}_regularizer": of("regularizers.L1L2", 0.01 * (i + 1), 0.2 / (i + 1))
        for i, name in enumerate(weights)
    }


def seeded(*weights):
    return {
        f"{name}_initializer": of("initializers.GlorotUniform", seed=i + 1)
        for i, name in enumerate(weights)
    }


def core():
    yield case(layer("Dense", 3), (4, 5))
    yield case(layer("Dense", 3, activation="relu", **seeded("kernel", "bias")), (4, 2, 5))
    yield case(layer("Dense", 3, use_bias=False), (4, 5, 3, 2))
    yield case(
        layer("Dense", 3, **penalties("kernel", "bias", "activity")), (4, 5, 2), masks=[MASK]
    )
    yield case(layer("Dense", 2), whole(5, 4, 3))
    for equation, shape, axes, given in (
        ("ab,bc->ac", [4], "c", (3, 5)),
        ("abc,cd->abd", [2, 4], "bd", (3, 2, 5)),
        ("abc,cde->abde", [None, 2, 3], "de", (3, 2, 5)),
        ("abcd,cde->abe", [None, 3], "e", (3, 2, 5, 4)),
        ("...x,xy->...y", [4], "y", (3, 2, 5)),
        ("ab...,bc->ac...", [4], "c", (3, 2, 5)),
    ):
        options = {"bias_axes": axes, "activation": "tanh", **penalties("kernel", "bias")}
        yield case(layer("EinsumDense", equation, shape, **options), given)
    yield case(layer("EinsumDense", "...a,ab->...b", [6]), (2, 3, 5, 4))
    yield case(layer("Embedding", 4, 3), whole(4, 4, 5))
    yield case(layer("Embedding", 6, 3, mask_zero=True), whole(3, 4, 5))
    yield case(layer("Embedding", 6, 3, **penalties("embeddings")), whole(6, 9).astype(np.float32))
    yield case(layer("Masking"), normal(4, 5, 2) * MASK[..., None])
    yield case(layer("Masking", mask_value=1.0), whole(2, 4, 5, 2).astype(np.float32))
    yield case(layer("Identity"), (4, 5, 2), masks=[MASK])


def activations():
    for name in ACTIVATIONS:
        yield case(layer("Activation", name), normal(5, 8) * 3)
    yield case(layer("ReLU"), (4, 5, 2), masks=[MASK])
    yield case(layer("ReLU", max_value=6.0), normal(5, 8) * 5)
    yield case(layer("ReLU", max_value=1.0, negative_slope=0.2, threshold=0.3), (5, 8))
    yield case(layer("ReLU", negative_slope=0.2), (5, 8))
    yield case(layer("LeakyReLU"), (5, 8))
    yield case(layer("LeakyReLU", negative_slope=1.5), (5, 8))
    yield case(layer("PReLU"), (3, 4, 2))
    yield case(layer("PReLU", shared_axes=[1, 2], **penalties("alpha")), (3, 4, 5, 2))
    yield case(layer("ELU"), (5, 8))
    yield case(layer("ELU", alpha=0.4), (5, 8))
    yield case(layer("Softmax"), (4, 5), masks=[MASK])
    for axis in (-1, 1, [1, 2]):
        yield case(layer("Softmax", axis=axis), (3, 4, 2))


def image(rank, data_format, channels):
    sizes = [pick(5, 6) if rank == 3 else pick(6, 7, 8) for _ in range(rank)]
    return (2, channels, *sizes) if data_format == "channels_first" else (2, *sizes, channels)


def window(rank, same_strides=False):
    """Seeded options. Keras takes strides or dilation, not both."""
    steps = [pick(1, 2, 3) for _ in range(rank)]
    return {
        "padding": pick("valid", "same"),
        "data_format": pick(*FORMATS),
        "activation": pick("linear", "tanh"),
        "use_bias": pick(True, False),
    } | pick(
        {"strides": [steps[0]] * rank if same_strides else steps},
        {"strides": 2},
        {"dilation_rate": [min(step, 2) for step in steps]},
    )


def convolutions():
    for rank in (1, 2, 3):
        kinds = {f"Conv{rank}D": [4], f"Conv{rank}DTranspose": [3]}
        if rank < 3:
            kinds |= {f"DepthwiseConv{rank}D": [], f"SeparableConv{rank}D": [3]}
        for kind, filters in kinds.items():
            is_depthwise = not kind.startswith("Conv")
            weights = ["depthwise", "pointwise"][: len(filters) + 1] if is_depthwise else ["kernel"]
            options = penalties(*weights, "bias", "activity") | seeded(*weights)
            yield case(layer(kind, *filters, 3, **options), coarse(*image(rank, FORMATS[0], 2)))
            for _ in range(6):
                options = window(rank, is_depthwise)
                if is_depthwise:
                    options["depth_multiplier"] = pick(1, 2)
                if rank == 3 or "Transpose" in kind:  # TensorFlow has no such kernel for a CPU
                    options.pop("dilation_rate", None)
                kernel = [pick(1, 2, 3) for _ in range(rank)]
                given = coarse(*image(rank, options["data_format"], 2))
                yield case(layer(kind, *filters, kernel, **options), given)
    yield case(layer("Conv1D", 3, 3, padding="causal", dilation_rate=2), (2, 7, 2))
    yield case(layer("Conv1D", 3, 2, padding="causal", strides=2), (2, 7, 2))
    yield case(layer("Conv1D", 6, 2, groups=2), (2, 7, 4))
    yield case(layer("Conv2D", 6, 2, groups=3, padding="same"), (2, 4, 5, 6))
    for padding in ("valid", "same"):
        options = {"strides": 3, "padding": padding, "output_padding": 1}
        yield case(layer("Conv2DTranspose", 2, 3, **options), (2, 3, 4, 2))


def pooling():
    for rank in (1, 2, 3):
        for kind in ("MaxPooling", "AveragePooling"):
            yield case(layer(f"{kind}{rank}D", 2), image(rank, FORMATS[0], 2))
            for data_format in FORMATS:
                size, strides = ([pick(1, 2, 3) for _ in range(rank)] for _ in range(2))
                options = {"strides": strides, "padding": "same", "data_format": data_format}
                yield case(layer(f"{kind}{rank}D", size, **options), image(rank, data_format, 3))
                options = {"data_format": data_format, "keepdims": pick(False, True)}
                yield case(layer(f"Global{kind}{rank}D", **options), image(rank, data_format, 3))
    yield case(layer("GlobalAveragePooling1D"), (4, 5, 3), masks=[MASK])


def normalization():
    both = penalties("beta", "gamma")
    for training in (False, True):
        for options, given in (
            ({}, (6, 3)),
            (both, (4, 3, 5, 2)),
            ({"axis": 1, "momentum": 0.7, "epsilon": 0.1}, (4, 3, 5, 2)),
            ({"center": False, "axis": 2}, (4, 3, 5, 2)),
            ({"scale": False}, (3, 2, 3, 2, 4)),
        ):
            yield case(layer("BatchNormalization", **options), given, calls=2, training=training)
        yield case(layer("BatchNormalization"), (4, 5, 3), masks=[MASK], training=training)
    for options in ({}, {"axis": 1, "scale": False}, {"axis": [1, 3], "center": False}, both):
        yield case(layer("LayerNormalization", **options), (2, 3, 5, 4))
    yield case(layer("GroupNormalization"), (2, 3, 64))
    for options in ({"groups": 2, **both}, {"groups": -1}, {"groups": 3, "axis": 1}, {"groups": 1}):
        yield case(layer("GroupNormalization", **options), (2, 6, 3, 4))
    for options in ({}, {"axis": [1, 2]}):
        yield case(layer("RMSNormalization", **options), (2, 3, 4))
        yield case(layer("UnitNormalization", **options), (2, 3, 4))
    yield case(layer("UnitNormalization", axis=1), (2, 3, 4))


def regularization():
    for training in (False, True):
        for kind in ("Dropout", "AlphaDropout", "GaussianNoise", "GaussianDropout"):
            yield case(
                layer(kind, 0.3, seed=5), (4, 5, 3), masks=[MASK], calls=2, training=training
            )
    yield case(layer("Dropout", 0.5, noise_shape=[None, 1, 3], seed=1), (4, 5, 3), training=True)
    yield case(layer("SpatialDropout1D", 0.4, seed=2), (4, 5, 3), training=True)
    for rank in (2, 3):
        for data_format in FORMATS:
            described = layer(f"SpatialDropout{rank}D", 0.4, data_format=data_format, seed=2)
            yield case(described, image(rank, data_format, 5), training=True)
    yield case(layer("ActivityRegularization", l1=0.1, l2=0.3), (4, 3))


def recurrent():
    x = (4, 5, 3)
    all_outputs = {"return_sequences": True, "return_state": True}
    for kind in ("SimpleRNN", "LSTM", "GRU"):
        states = [normal(4, 2) for _ in range(2 if kind == "LSTM" else 1)]
        yield case(
            layer(kind, 2, **penalties("kernel", "recurrent", "bias"), **seeded("kernel")), x
        )
        yield case(layer(kind, 2, **all_outputs), x, initial_state=states)
        yield case(layer(kind, 2), x, masks=[MASK])
        yield case(layer(kind, 2, **all_outputs), x, masks=[MASK], initial_state=states)
        yield case(layer(kind, 2, **all_outputs), x, masks=[MASK], mask=MASK, initial_state=states)
        yield case(layer(kind, 2, go_backwards=True, **all_outputs), x, masks=[MASK])
        yield case(layer(kind, 2, zero_output_for_mask=True, **all_outputs), x, masks=[MASK])
        yield case(layer(kind, 2, unroll=True, use_bias=False, activation="softsign"), x)
        yield case(layer(kind, 2, stateful=True, return_sequences=True), x, calls=3)
        yield case(layer(kind, 2, dropout=0.5, recurrent_dropout=0.5), x, training=False)
        yield case(layer("Bidirectional", layer(kind, 2)), x, masks=[MASK])
        both_ways = layer("Bidirectional", layer(kind, 2, **all_outputs))
        yield case(both_ways, x, masks=[MASK], initial_state=states + [-s for s in states])
        yield case(both_ways, x, masks=[MASK], mask=MASK, initial_state=states + states)
    yield case(layer("LSTM", 2, unit_forget_bias=False, recurrent_activation="hard_sigmoid"), x)
    yield case(layer("GRU", 2, reset_after=False), x, masks=[MASK])
    for mode in ("sum", "mul", "ave", None):
        yield case(
            layer("Bidirectional", layer("GRU", 2, return_sequences=True), merge_mode=mode), x
        )
    backward = layer("LSTM", 3, go_backwards=True)
    yield case(layer("Bidirectional", layer("GRU", 2), backward_layer=backward), x)
    yield case(layer("TimeDistributed", layer("Dense", 2)), x, masks=[MASK])
    yield case(layer("TimeDistributed", layer("Conv1D", 2, 2)), (2, 3, 4, 2))


def attention():
    query, value = (4, 5, 6), (4, 3, 2)
    seen = whole(2, 4, 5, 3).astype(bool) | np.eye(5, 3, dtype=bool) | np.eye(5, 3, -3, dtype=bool)
    plain = layer("MultiHeadAttention", 2, 3)
    yield case(layer("MultiHeadAttention", 2, 3, **penalties("kernel", "bias")), query, query)
    yield case(plain, query, value, (4, 3, 4), return_attention_scores=True)
    yield case(plain, query, query, use_causal_mask=True)
    yield case(plain, query, value, attention_mask=seen)
    yield case(plain, query, query, masks=[MASK, MASK[::-1]])
    options = {"value_dim": 4, "use_bias": False, "output_shape": [2, 3]}
    yield case(layer("MultiHeadAttention", 2, 3, **options), query, value)
    yield case(plain, (2, 3, 2, 4), (2, 2, 3, 4))
    yield case(layer("MultiHeadAttention", 2, 3, attention_axes=[2]), (2, 3, 2, 4), (2, 3, 5, 4))
    for kind in ("Attention", "AdditiveAttention"):
        yield case(layer(kind), query, (4, 3, 6))
        yield case(
            layer(kind, use_scale=True), query, value, (4, 3, 6), return_attention_scores=True
        )
        yield case(layer(kind, use_scale=False), query, query, use_causal_mask=True)
        yield case(layer(kind), query, query, masks=[MASK, MASK[::-1]])
    yield case(layer("Attention", score_mode="concat", use_scale=True), query, (4, 3, 6))


def merging():
    x = (4, 5, 3)
    for kind in ("Add", "Subtract", "Multiply", "Average", "Maximum", "Minimum"):
        yield case(layer(kind), *[x] * (2 if kind == "Subtract" else 3))
        yield case(layer(kind), x, (4, 1, 3))
        yield case(layer(kind), x, (4, 3))
        yield case(layer(kind), x, x, masks=[MASK, MASK[::-1]])
    yield case(layer("Concatenate"), x, (4, 5, 1), x, masks=[MASK, None, MASK[::-1]])
    yield case(layer("Concatenate", axis=1), x, (4, 2, 3), masks=[MASK])
    yield case(layer("Dot", 1), (4, 3), (4, 3))
    yield case(layer("Dot", [1, 2]), x, (4, 2, 5))
    yield case(layer("Dot", -1, normalize=True), x, (4, 2, 3))
    yield case(layer("Dot", [2, 1]), (4, 2, 3, 5), (4, 3))


def reshaping():
    for data_format in FORMATS:
        yield case(layer("Flatten", data_format=data_format), (2, 3, 4, 5))
    yield case(layer("Flatten"), (3,))
    yield case(layer("Reshape", [-1, 2, 3]), (2, 3, 4))
    yield case(layer("Permute", [3, 1, 2]), (2, 3, 4, 5))
    yield case(layer("RepeatVector", 3), (2, 4))
    for rank in (1, 2, 3):
        for kind in ("ZeroPadding", "Cropping", "UpSampling"):
            yield case(layer(f"{kind}{rank}D"), image(rank, FORMATS[0], 2))
        for data_format in FORMATS[: 1 if rank == 1 else 2]:
            options = {} if rank == 1 else {"data_format": data_format}
            given = image(rank, data_format, 2)
            ends = [[2, 0], [1, 3], [0, 1]][:rank]
            for kind in ("ZeroPadding", "Cropping"):
                yield case(
                    layer(f"{kind}{rank}D", ends[0] if rank == 1 else ends, **options), given
                )
            sizes = 3 if rank == 1 else [3, 1, 2][:rank]
            yield case(layer(f"UpSampling{rank}D", sizes, **options), given)
    yield case(layer("ZeroPadding2D", [1, 2]), (2, 3, 4, 2))
    for method in ("bilinear", "bicubic", "lanczos3"):
        yield case(layer("UpSampling2D", [2, 3], interpolation=method), (2, 3, 4, 2))


def preprocessing():
    yield case(layer("Rescaling", 1 / 255), whole(256, 2, 3).astype(np.uint8))
    yield case(layer("Rescaling", [1.0, 2.0, 3.0], offset=-1.0), (2, 4, 3))
    for invert in (False, True):
        options = {"mean": [1.0, 2.0], "variance": [4.0, 0.25], "invert": invert}
        yield case(layer("Normalization", **options), (3, 4, 2))
    for axis in (-1, 1, [1, 2], None):
        yield case(layer("Normalization", axis=axis), (3, 4, 2)) | {
            "adapt": normal(70, 4, 2) * 3 + 5
        }
    for options in (
        {},
        {"interpolation": "nearest"},
        {"antialias": True},
        {"data_format": FORMATS[1]},
    ):
        yield case(layer("Resizing", 3, 7, **options), (2, 5, 4, 3))
    for size in ((2, 3), (5, 4), (8, 3), (3, 9), (7, 7)):
        yield case(layer("CenterCrop", *size), (2, 5, 4, 3))
    yield case(layer("CenterCrop", 3, 2, data_format=FORMATS[1]), (2, 3, 6, 5))
    for mode in ("one_hot", "multi_hot", "count"):
        yield case(layer("CategoryEncoding", 4, output_mode=mode), whole(4, 3, 5))
        yield case(layer("CategoryEncoding", 4, output_mode=mode), whole(4, 3, 1))


def augmentation():
    tones = {"value_range": [-1, 1]}
    for kind, arguments, options in (
        ("RandomFlip", ["horizontal_and_vertical"], {}),
        ("RandomFlip", ["horizontal"], {"data_format": FORMATS[1]}),
        ("RandomFlip", ["vertical"], {}),
        ("RandomRotation", [0.2], {}),
        ("RandomRotation", [[0.3, 0.1]], {"fill_mode": "constant", "fill_value": 2.0}),
        ("RandomTranslation", [0.3, [0.1, 0.4]], {"fill_mode": "wrap"}),
        ("RandomTranslation", [0.3, 0.2], {"data_format": FORMATS[1], "interpolation": "nearest"}),
        ("RandomZoom", [0.4, None], {}),
        ("RandomZoom", [[-0.3, -0.1], 0.5], {"fill_mode": "nearest"}),
        ("RandomBrightness", [0.002], {}),
        ("RandomBrightness", [[-0.2, 0.1]], tones),
        ("RandomContrast", [0.5], tones),
        ("RandomContrast", [[0.4, 0.6]], tones | {"data_format": FORMATS[1]}),
    ):
        described = layer(kind, *arguments, seed=3, **options)
        yield case(
            described,
            (6, 3, 4, 2) if kind == "RandomFlip" else (2, 3, 4, 2),
            calls=2,
            training=True,
        )
    yield case(layer("RandomZoom", 0.4, None, seed=3), (2, 5, 4, 3), training=False)
    yield case(layer("RandomRotation", 0.4, seed=3), (5, 4, 3), training=True)


def cases():
    families = (core, activations, convolutions, pooling, normalization, regularization)
    for family in (*families, recurrent, attention, merging, reshaping, preprocessing):
        yield from family()
    yield from augmentation()
