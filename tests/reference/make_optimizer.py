"""Models for the optimiser, each with a run of calls and what Python answers to it.

Each is NAME/model with NAME/calls/STEP.SIGNATURE.in.npz and .out.npz. State carries over the steps.
"""

import numpy as np
import tensorflow as tf
from output import fresh_folder

folder = fresh_folder()
random = np.random.default_rng(0)


def floats(*shape):
    return random.standard_normal(shape).astype(np.float32)


def weights(*shape):
    return tf.Variable(floats(*shape) / np.float32(np.sqrt(np.prod(shape[:-1]))))


def save(name, module, bodies, calls):
    """`bodies` maps a signature to its function and the shape of its input, x."""
    signatures = {
        key: tf.function(body, input_signature=[tf.TensorSpec(shape, name="x")], autograph=False)
        for key, (body, shape) in bodies.items()
    }
    tf.saved_model.save(module, str(folder / name / "model"), signatures=signatures)
    (folder / name / "calls").mkdir()
    for step, (key, x) in enumerate(calls):
        np.savez(folder / name / f"calls/{step:02}.{key}.in.npz", x=x)
        np.savez(folder / name / f"calls/{step:02}.{key}.out.npz", **signatures[key](x))


def save_stateless(name, module, body, shape, batches=(1, 3, 0)):
    calls = [("serving_default", floats(batch, *shape)) for batch in batches]
    save(name, module, {"serving_default": (body, [None, *shape])}, calls)


class RandomProgram:
    """Steps on a [batch, 4] tensor, drawn once, so that every trace of them is the same."""

    def __init__(self, module, writes):
        self.module = module
        self.writes = writes

    def variable(self):
        return self.module.vectors[random.integers(len(self.module.vectors))]

    def block(self, length, depth):
        steps = [self.step(depth) for _ in range(length)]

        def run(x):
            for step in steps:
                x = step(x)
            return x

        return run

    def step(self, depth):
        kinds = [self.arithmetic, self.arithmetic, self.layout]
        kinds += [self.write] * self.writes + [self.control] * (depth > 0) * 2
        return kinds[random.integers(len(kinds))](depth)

    def arithmetic(self, _):
        v, w, c = self.variable(), self.module.matrix, floats(4)
        return random.choice(
            [
                lambda x: tf.tanh(x @ w * c + v),
                lambda x: tf.nn.relu(tf.nn.bias_add(x @ w, c) - v) / 2.0,
                lambda x: tf.sin(x + v) ** 2.0 * 1.0,
                lambda x: tf.einsum("ab,bc->ac", x, w) + tf.gather(v, [3, 0, 0, 1]),
                lambda x: x - tf.reduce_mean(x, 0) / tf.cast(tf.shape(x)[1], tf.float32),
            ]
        )

    def layout(self, _):
        return random.choice(
            [
                lambda x: tf.reshape(tf.reshape(x, [tf.shape(x)[0], 2, 2])[:, ::-1], [-1, 4]),
                lambda x: tf.transpose(tf.transpose(x[None], [2, 0, 1]), [1, 2, 0])[0],
                lambda x: tf.stack(tf.unstack(x, axis=1)[::-1], 1),
                lambda x: tf.stack([x * 2.0, x, -x])[-1],
                lambda x: tf.concat([x[:, 1:], tf.pad(x, [[0, 0], [0, 0]])[..., :1]], 1),
            ]
        )

    def write(self, _):
        v = self.variable()
        change = random.choice(
            [
                lambda x: v.assign(tf.reduce_mean(tf.tanh(x), 0)),
                lambda x: v.assign_add(tf.tanh(x[0]) / 4.0),
                lambda x: v.scatter_nd_update([[1]], [tf.cos(x[0, 0])]),
            ]
        )

        def run(x):
            before = v.read_value()
            change(x)
            return x + before - v / 2.0

        return run

    def control(self, depth):
        a, b, v = self.block(2, depth - 1), self.block(1, depth - 1), self.variable()
        steps = int(random.integers(4))

        def repeat(x, count):
            body = lambda i, y: (i + 1, tf.tanh(a(y)))  # noqa: E731
            open_rows = (tf.TensorShape([]), tf.TensorShape([None, 4]))
            return tf.while_loop(lambda i, _: i < count, body, (0, x), open_rows)[1]

        def scan(x):
            step = lambda y, each: tf.reshape(tf.tanh(b(y) + each), tf.shape(y))  # noqa: E731
            return tf.reduce_mean(tf.scan(step, tf.stack([x, -x, x * x]), x), 0)

        chosen = random.choice(
            [
                lambda x: tf.cond(x[0, 0] > 0.1, lambda: a(x), lambda: b(x)),
                lambda x: tf.cond(v[0] > 0.1, lambda: a(x), lambda: b(x)),
                lambda x: tf.switch_case(tf.shape(x)[0] - 2, [lambda: a(x), lambda: b(x)]),
                lambda x: repeat(x, steps),
                lambda x: repeat(x, tf.shape(x)[0]),
                lambda x: tf.function(a, autograph=False)(x),
                scan,
            ]
        )
        return lambda x: tf.ensure_shape(chosen(x), [None, 4])


def random_model(index):
    module = tf.Module()
    module.vectors = [weights(4) for _ in range(4)]
    module.matrix = weights(4, 4)
    first = RandomProgram(module, writes=index % 3).block(5, 2)
    second = RandomProgram(module, writes=index % 2).block(3, 1)
    bodies = {
        "first": (lambda x: {"y": first(x)}, [None, 4]),
        "second": (lambda x: {"y": second(x)}, [2, 4] if index % 4 else [None, 4]),
    }
    order = [("first", 2), ("second", 2), ("first", 3), ("first", 1), ("second", 2)]
    save(f"random-{index}", module, bodies, [(key, floats(rows, 4)) for key, rows in order])


def convolutions():
    """Large enough for oneDNN, with everything that can be folded into a convolution."""
    module = tf.Module()
    module.filters = [weights(3, 3, 3, 32), weights(3, 3, 32, 2), weights(1, 1, 64, 24)]
    statistics = [floats(32), floats(32), floats(32), np.abs(floats(32)) + 0.5]
    scale, shift = floats(64), floats(24)

    def body(x):
        x = tf.pad(x, [[0, 0], [0, 1], [0, 1], [0, 0]])
        x = tf.nn.conv2d(x, module.filters[0], 2, "VALID")
        x = tf.compat.v1.nn.fused_batch_norm(x, *statistics, is_training=False)[0]
        x = tf.nn.depthwise_conv2d(tf.nn.relu6(x), module.filters[1], [1, 1, 1, 1], "SAME")
        shared = tf.nn.conv2d(tf.nn.elu(x * scale - 0.5), module.filters[2], 1, "SAME")
        return {"y": tf.nn.relu(shared + shift), "shared": shared}

    # Under oneDNN, Python itself fails on an empty batch.
    save_stateless("convolutions", module, body, [48, 48, 3], batches=(1, 3))


def open_convolutions():
    """Images of any size."""
    module = tf.Module()
    module.filters = [weights(3, 2, 3, 8), weights(2, 3, 8, 4), weights(3, 3, 4, 2)]

    def first(x):
        return {"y": tf.nn.conv2d(x, module.filters[0], 1, "VALID", dilations=[2, 3])}

    def body(x):
        x = tf.nn.relu(tf.nn.conv2d(first(x)["y"], module.filters[1], [2, 3], "VALID") + 0.5)
        return {"y": tf.nn.depthwise_conv2d(x, module.filters[2], [1, 2, 2, 1], "SAME")}

    calls = [("serving_default", floats(2, 20 + i, 30 + i, 3)) for i in range(6)]
    shape = [None, None, None, 3]
    save("open", module, {"serving_default": (body, shape), "first": (first, shape)}, calls)


def narrow_convolutions():
    module = tf.Module()
    shapes = [(1, 64, 1, 1), (5, 5, 8, 1), (3, 7, 2, 2), (2, 9, 8, 2)]
    module.filters = [weights(*shape) for shape in shapes]

    def body(x):
        return {
            f"y{i}_{padding}_{stride}": tf.nn.conv2d(x[..., : w.shape[2]], w, stride, padding)
            for i, w in enumerate(module.filters)
            for padding, stride in [("SAME", [1, 1]), ("VALID", [1, 2]), ("SAME", [2, 3])]
        }

    save_stateless("narrow", module, body, [40, 301, 8], batches=(1, 2))


def thin():
    """Images of few channels, and the search for empty strings that feature columns make."""
    module = tf.Module()
    shift, statistics = floats(3), [floats(1), floats(1), floats(1), np.float32([0.7])]

    def body(x):
        x = tf.compat.v1.nn.fused_batch_norm(x, *statistics, is_training=False)[0]
        moved = [tf.pad(x[:, :, i:], [[0, 0], [0, 0], [0, i], [0, 0]]) for i in range(3)]
        y = tf.nn.bias_add(tf.concat(moved, -1), shift)
        words = tf.where(x[:, 0] > 0.3, "a", "")
        return {
            "framed": tf.pad(y, [[0, 0], [2, 1], [1, 3], [0, 0]]),
            "taller": tf.pad(y, [[0, 0], [0, 2], [0, 0], [0, 0]]),
            "deeper": tf.pad(y, [[0, 0], [0, 0], [0, 0], [1, 0]]),
            "stacked": tf.concat(moved, 1),
            "is_empty": tf.equal(words, ""),
            "is_word": tf.not_equal(words, ""),
        }

    save_stateless("thin", module, body, [100, 110, 1], batches=(1, 2))


def recurrent():
    module = tf.Module()
    module.inner, module.outer, module.heads = weights(5, 6), weights(6, 6), weights(6, 2, 3)

    def body(x):
        start = tf.zeros([tf.shape(x)[0], 6])
        step = lambda h, row: tf.tanh(row @ module.inner + h @ module.outer)  # noqa: E731
        states = tf.transpose(tf.scan(step, tf.transpose(x, [1, 0, 2]), start), [1, 0, 2])
        return {"y": tf.einsum("abc,cde->abde", states, module.heads), "z": states @ module.outer}

    save_stateless("recurrent", module, body, [7, 5])


def dense():
    """Weights too large to be constants, and a batch large enough for every core."""
    module = tf.Module()
    module.weights = [weights(200, 150), weights(150, 3)]

    def body(x):
        return {"y": tf.nn.softmax(tf.nn.relu(x @ module.weights[0] + 0.1) @ module.weights[1])}

    save_stateless("dense", module, body, [200], batches=(1, 2000, 0, 2))


def broadcast_products():
    """One matrix times a batch of several axes, which oneDNN gets wrong."""

    def body(x):
        matrix = tf.reduce_sum(x, [0, 1, 2])
        rows = tf.matmul(x[..., None, :], matrix, transpose_b=True)
        return {"rows": rows, "einsum": tf.einsum("...a,ba->...b", x, matrix)}

    save_stateless("broadcast_products", tf.Module(), body, [3, 2, 5, 4], batches=(2, 3))


def served():
    """Two versions for a service, with signatures that go wrong in each way."""

    def doubling(x):
        return {"y": tf.while_loop(lambda v: tf.reduce_max(v) < 1, lambda v: [v * 2], [x])[0]}

    for version in (1, 2):
        module = tf.Module()
        module.factor = tf.Variable(float(version))

        def scale(x, module=module):
            tf.debugging.assert_non_negative(x, message="x is negative")
            return {"y": x * module.factor}

        bodies = {
            "serving_default": (scale, [None, None]),
            "centre": (lambda x: {"y": x - tf.reduce_mean(x, 0)}, [None, 1]),
            "fixed": (lambda x: {"y": x + 1.0}, [1, 1]),
            "renamed": (lambda x: {"z": x + 1.0}, [None, None]),
            "doubling": (doubling, [None, None]),
            "rows": (lambda x: {"y": tf.reshape(x, [tf.shape(x)[0], 4])}, [None, None]),
            "squeezed": (lambda x: {"y": tf.squeeze(x, 1)}, [None, None]),
            "unstacked": (lambda x: {"y": tf.unstack(x, 1, 1)[0]}, [None, None]),
            "tiny": (lambda x: {"y": x * 1e-20}, [None]),
        }
        save(f"served-{version}", module, bodies, [("tiny", np.float32([1e-20, 1, 1 / 3]))])


def touchy():
    """Answers in the thousands, and a weight too large to keep a transposed copy of."""
    module = tf.Module()
    module.w, bias = weights(256, 64), floats(64)
    save_stateless("loud", module, lambda x: {"y": (x @ module.w + bias) * 3000.0}, [256], (64,))
    tied = tf.Module()
    tied.w = tf.Variable(np.arange(2100 * 2000, dtype=np.float32).reshape(2100, 2000) % 7)
    body = lambda x: {"y": tf.sign(x) @ tf.transpose(tied.w)}  # noqa: E731
    save_stateless("tied", tied, body, [2000], (2,))


def noisy():
    for name, seed in [("seeded", 7), ("unseeded", None)]:

        def body(x, seed=seed):
            return {"y": x + tf.random.uniform([4], seed=seed)}

        save(name, tf.Module(), {"serving_default": (body, [4])}, [])


for number in range(24):
    random_model(number)
for make in [
    convolutions,
    open_convolutions,
    narrow_convolutions,
    thin,
    recurrent,
    dense,
    broadcast_products,
    served,
    touchy,
    noisy,
]:
    make()
