"""SavedModels that reach outside their process, openly or on the sly, and one that does not."""

import shutil
from pathlib import Path

import tensorflow as tf
from output import fresh_folder
from tensorflow.core.protobuf import saved_model_pb2

OUT = fresh_folder()
TEXT = tf.TensorSpec([], tf.string, name="text")


def save(name, body, **members):
    module = tf.Module()
    module.weight = tf.Variable(1.0)
    for key, value in members.items():
        setattr(module, key, value)
    module.serve = tf.function(lambda text: body(module, text), input_signature=[TEXT])
    tf.saved_model.save(module, str(OUT / name), signatures=module.serve)


def tamper(name, change):
    """A copy of the harmless model, with its graph changed."""
    shutil.copytree(OUT / "harmless", OUT / name)
    file = OUT / name / "saved_model.pb"
    model = saved_model_pb2.SavedModel.FromString(file.read_bytes())
    change(model.meta_graphs[0])
    file.write_bytes(model.SerializeToString())


def node_named(graph, name):
    return next(node for node in graph.graph_def.node if node.name == name)


def function_with(graph, op):
    functions = graph.graph_def.library.function
    return next((f, node) for f in functions for node in f.node_def if node.op == op)


def add_text(nodes, name, text):
    node = nodes.add(name=name, op="Const")
    node.attr["dtype"].type = tf.string.as_datatype_enum
    node.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(text))


def harmless(module, text):
    tf.print(text)
    return tf.cast(module.table.lookup(text), tf.float32) * module.weight


def writes_in_a_branch(_, text):
    if tf.strings.length(text) > 1000:
        tf.io.write_file(text, text)
        tf.io.write_file(text + "2", text)
    return text


def prints_to_a_file(_, text):
    tf.print(text, output_stream="file://printed.txt")
    return text


def table_from_elsewhere(graph):
    add_text(graph.graph_def.node, "elsewhere", str(OUT / "words.txt"))
    node_named(graph, "Variable/Assign").input[1] = "elsewhere"


def restores_from_elsewhere(graph):
    function, restore = function_with(graph, "RestoreV2")
    add_text(function.node_def, "elsewhere", "elsewhere")
    restore.input[0] = "elsewhere:output:0"


def saves_as_it_loads(graph):
    node_named(graph, "NoOp").input.append("^" + graph.saver_def.save_tensor_name.split(":")[0])


def saves_when_called(graph):
    outputs = graph.signature_def["serving_default"].outputs
    outputs["more"].name = graph.saver_def.save_tensor_name
    outputs["more"].dtype = tf.string.as_datatype_enum


def asset_outside(graph):
    graph.asset_file_def[0].filename = "../../words.txt"


Path(OUT / "words.txt").write_text("a\nb\n")
WORDS = tf.lookup.TextFileInitializer(str(OUT / "words.txt"), tf.string, -2, tf.int64, -1)
save("harmless", harmless, table=tf.lookup.StaticHashTable(WORDS, -1))
tf.saved_model.save(tf.saved_model.load(str(OUT / "harmless")), str(OUT / "saved_again"))
save("reads", lambda _, text: tf.io.read_file(text))
save("writes", writes_in_a_branch)
save("prints", prints_to_a_file)
save("python", lambda _, text: tf.py_function(lambda x: x, [text], tf.string))
for CHANGE in (
    table_from_elsewhere,
    restores_from_elsewhere,
    saves_as_it_loads,
    saves_when_called,
    asset_outside,
):
    tamper(CHANGE.__name__, CHANGE)
