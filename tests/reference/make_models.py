"""SavedModels and frozen graphs as Python writes them, with Python's answers.

Each model is NAME/model, and each of its cases is NAME/cases/SIGNATURE.in.npz with .out.npz.
"""

import numpy as np
import tensorflow as tf
from output import fresh_folder
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

import keras

tf1 = tf.compat.v1
folder = fresh_folder()
random = np.random.default_rng(0)
keras.utils.set_random_seed(0)


def floats(*shape):
    return random.standard_normal(shape).astype(np.float32)


def path(name):
    return str(folder / name / "model")


def record(name, signature, **inputs):
    """Stores what a freshly loaded model answers."""
    model = tf.saved_model.load(path(name))
    outputs = model.signatures[signature](**{k: tf.constant(v) for k, v in inputs.items()})
    cases = folder / name / "cases"
    cases.mkdir(exist_ok=True)
    np.savez(cases / f"{signature}.in.npz", **inputs)
    arrays = {k: np.asarray(v, "S" if v.dtype == tf.string else None) for k, v in outputs.items()}
    np.savez(cases / f"{signature}.out.npz", **arrays)


def function(*specs, **options):
    return tf.function(input_signature=list(specs), autograph=False, **options)


def vector(dtype=tf.float32):
    return tf.TensorSpec([None], dtype)


def keras_export():
    image = keras.Input((8, 8, 3), name="image")
    tokens = keras.Input((5,), dtype="int32", name="tokens")
    seen = keras.layers.BatchNormalization()(keras.layers.Conv2D(4, 3)(image))
    read = keras.layers.LSTM(4)(keras.layers.Embedding(10, 4)(tokens))
    both = keras.layers.Concatenate()([keras.layers.Flatten()(seen), read])
    outputs = {"scores": keras.layers.Dense(3, "softmax")(both), "state": read}
    model = keras.Model({"image": image, "tokens": tokens}, outputs)
    model.export(path("keras"), verbose=False)
    words = random.integers(0, 10, (2, 5), np.int32)
    record("keras", "serving_default", image=floats(2, 8, 8, 3), tokens=words)
    np.save(folder / "keras/variables.npy", [variable.path for variable in model.variables])
    model.save(folder / "keras/model.keras")
    model.save_weights(folder / "keras/model.weights.h5")


def tables():
    (folder / "words.txt").write_text("apple\nstraße\npear\n", encoding="utf-8")
    module = tf.Module()
    index = tf.lookup.TextFileIndex
    lines = tf.lookup.TextFileInitializer(
        str(folder / "words.txt"), tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER
    )
    module.ids = tf.lookup.StaticHashTable(lines, -1)
    module.prices = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, 0.0)
    module.prices.insert(["pear"], [2.5])

    @function(vector(tf.string))
    def serve(word):
        shout = tf.strings.upper(word, "utf-8")
        return {"id": module.ids.lookup(word), "price": module.prices.lookup(word), "shout": shout}

    tf.saved_model.save(module, path("tables"), signatures=serve)
    (folder / "words.txt").unlink()
    words = np.array([b"pear", "straße".encode(), b"", b"a\0b"])
    record("tables", "serving_default", word=words)


def sharded():
    module = tf.Module()
    module.weights = [tf.Variable(floats(16, 16)) for _ in range(3)]

    @function(tf.TensorSpec([None, 16]))
    def serve(x):
        return {"y": x @ module.weights[0] @ module.weights[1] @ module.weights[2]}

    policy = tf.train.experimental.MaxShardSizePolicy(1500)
    options = tf.saved_model.SaveOptions(experimental_sharding_callback=policy)
    tf.saved_model.save(module, path("sharded"), signatures=serve, options=options)
    assert len(list((folder / "sharded/model/variables").glob("*.data-*"))) > 2
    record("sharded", "serving_default", x=floats(2, 16))
    tflite = tf.lite.TFLiteConverter.from_saved_model(path("sharded")).convert()
    (folder / "sharded/model.tflite").write_bytes(tflite)


def counter():
    """State, several signatures, and none that is the default."""
    module = tf.Module()
    module.total = tf.Variable([1.0, 2.0])
    pair = tf.TensorSpec([2])

    @function()
    def zero():
        module.total.assign([0.0, 0.0])
        return {}

    signatures = {
        "zero": zero,
        "add": function(pair)(lambda x: {"total": module.total.assign_add(x)}),
        "set": function(pair)(lambda x: {"total": module.total.assign(tf.reshape(x * 1, [2]))}),
        "get": function()(lambda: {"total": module.total.read_value()}),
    }
    tf.saved_model.save(module, path("counter"), signatures=signatures)
    record("counter", "add", x=floats(2))
    record("counter", "get")


def assorted():
    three = tf.constant(3.0)

    @function(vector())
    def many(x):
        return {f"y{i}": x + float(i) for i in range(12)}

    @function(tf.TensorSpec([], tf.int64))
    def count(n):
        return {"n": tf.while_loop(lambda i: i < n, lambda i: [i + 1], [np.int64(0)])[0]}

    @function(vector(), tf.TensorSpec([], tf.float32))
    def scale(x, factor=three):
        return {"y": x * factor}

    @function(vector(), vector(tf.int32), jit_compile=True)
    def compiled(x, shape):
        return {"y": tf.reshape(tf.sin(x), shape)}

    @function(vector(), jit_compile=True)
    def ranged(limit):
        return {"y": tf.reduce_sum(tf.ones_like(tf.range(limit[0])))}

    @tf.function(experimental_attributes={"_noinline": True}, autograph=False)
    def apart(x):
        return tf.reduce_sum(x)

    @function(vector(tf.string))
    def parse(examples):
        features = {
            "x": tf.io.FixedLenFeature([2], tf.float32),
            "n": tf.io.FixedLenFeature([], tf.int64),
            "s": tf.io.FixedLenFeature([], tf.string),
        }
        return tf.io.parse_example(examples, features)

    @function(vector(tf.string))
    def split(text):
        return {"words": tf.strings.split(text)}

    @function(tf.SparseTensorSpec([2, 3]))
    def dense(x):
        return {"y": tf.sparse.to_dense(x)}

    @function(vector())
    def positive(x):
        tf.debugging.assert_positive(x, message="x must be positive")
        return {"y": x}

    signatures = {
        "serving_default": many,
        "count": count,
        "scale": scale,
        "compiled": compiled,
        "ranged": ranged,
        "called": function(vector())(lambda x: {"y": apart(x)}),
        "parse": parse,
        "split": split,
        "dense": dense,
        "positive": positive,
    }
    tf.saved_model.save(tf.Module(), path("assorted"), signatures=signatures)
    record("assorted", "serving_default", x=floats(3))
    record("assorted", "scale", x=floats(3), factor=floats())
    record("assorted", "count", n=np.int64(5))


def tagged():
    """TensorFlow 1's layout: two graphs, reference variables, and a table from an asset."""
    (folder / "colours.txt").write_text("red\ngreen\n")
    builder = tf1.saved_model.Builder(path("tagged"))
    for tags, factor in [(["serve"], 2.0), (["serve", "gpu"], 3.0), (["train"], 4.0)]:
        with tf.Graph().as_default(), tf1.Session() as session:
            x = tf1.placeholder(tf.float32, [None], "x")
            bias = tf1.placeholder_with_default(0.5, [], "bias")
            w = tf1.Variable(10.0, name="w", use_resource=False)
            y = tf.identity(x * w * factor + bias, "y")
            index = tf.lookup.TextFileIndex
            lines = tf.lookup.TextFileInitializer(
                str(folder / "colours.txt"),
                tf.int64,
                index.LINE_NUMBER,
                tf.string,
                index.WHOLE_LINE,
            )
            colour = tf1.lookup.StaticHashTable(lines, "?").lookup(tf.cast(x, tf.int64))
            signature = tf1.saved_model.predict_signature_def(
                {"x": x, "bias": bias}, {"y": y, "colour": colour}
            )
            key = tf1.placeholder(tf.string, [], "key")
            keyed = tf1.saved_model.predict_signature_def(
                {"x": x, "key": key}, {"y": y, "key": key}
            )
            halve = tf1.saved_model.build_signature_def(
                {},
                {"op": tf1.TensorInfo(name=tf.group(w.assign(w / 2)).name, dtype="DT_FLOAT")},
                "halve",
            )
            common = {
                "signature_def_map": {
                    "serving_default": signature,
                    "with_key": keyed,
                    "x_halve": halve,
                },
                "assets_collection": tf1.get_collection(tf1.GraphKeys.ASSET_FILEPATHS),
                "main_op": tf1.tables_initializer(),
            }
            if tags == ["serve"]:
                session.run(w.initializer)
                builder.add_meta_graph_and_variables(session, tags, **common)
            else:
                builder.add_meta_graph(tags, **common)
    builder.save()
    (folder / "colours.txt").unlink()


def as_text():
    """The counter again, as a saved_model.pbtxt."""
    message = saved_model_pb2.SavedModel.FromString(
        (folder / "counter/model/saved_model.pb").read_bytes()
    )
    (folder / "counter/saved_model.pbtxt").write_text(str(message))


def frozen():
    layers = [keras.Input((4,)), keras.layers.Dense(3, "tanh"), keras.layers.Dense(2)]
    model = keras.Sequential(layers)
    call = function(tf.TensorSpec([None, 4], name="x"))(lambda x: model(x))
    graph = convert_variables_to_constants_v2(call.get_concrete_function()).graph
    tf.io.write_graph(graph, str(folder / "frozen"), "graph.pb", as_text=False)
    tf.io.write_graph(graph, str(folder / "frozen"), "graph.pbtxt", as_text=True)
    x = floats(3, 4)
    np.savez(folder / "frozen/case.npz", x=x, y=model(x))


def unfrozen():
    """A graph that trains, with the nodes of a Saver."""
    with tf.Graph().as_default() as graph:
        x = tf1.placeholder(tf.float32, [None], "x")
        w = tf1.Variable(0.0, name="w", use_resource=False)
        loss = tf.reduce_mean(tf.square(w * x - 3.0 * x), name="loss")
        tf.split(x, 2, name="halves")
        tf1.train.GradientDescentOptimizer(0.25).minimize(loss, name="train")
        tf1.variables_initializer([w], name="init")
        tf1.train.Saver()
    tf.io.write_graph(graph, str(folder / "frozen"), "training.pb", as_text=False)


def with_table():
    """A graph with no variables that still needs initialising, from an input of its own."""
    with tf.Graph().as_default() as graph:
        price = tf1.placeholder_with_default([2.5], [1], "price")
        pairs = tf.lookup.KeyValueTensorInitializer(tf.constant(["pear"]), price)
        word = tf1.placeholder(tf.string, [None], "word")
        tf.identity(tf1.lookup.StaticHashTable(pairs, 0.0).lookup(word), "y")
        tf1.tables_initializer()
    tf.io.write_graph(graph, str(folder / "frozen"), "table.pb", as_text=False)


def example():
    message = tf.train.Example()
    features = message.features.feature
    features["x"].float_list.value.extend([1.5, -0.0])
    features["n"].int64_list.value.extend([-1, 0, 2**63 - 1])
    features["straße"].bytes_list.value.extend([b"", b"a\0b"])
    features["empty"].float_list.SetInParent()
    (folder / "example.bin").write_bytes(message.SerializeToString(deterministic=True))


for make in [
    keras_export,
    tables,
    sharded,
    counter,
    assorted,
    tagged,
    as_text,
    frozen,
    unfrozen,
    with_table,
    example,
]:
    make()
tf.saved_model.save(tf.Module(), str(folder / "no-signatures"))
tf.train.Checkpoint(w=tf.Variable(1.0)).write(str(folder / "checkpoint/ckpt"))
