"""Graphs, functions and a TensorFlow 1 checkpoint as Python writes them, with its answers."""

import numpy as np
import tensorflow as tf
from google.protobuf import text_format
from output import fresh_folder
from tensorflow.core.framework import function_pb2

tf1 = tf.compat.v1
folder = fresh_folder()

with tf.Graph().as_default(), tf1.Session() as session:
    with tf.device("/job:localhost/cpu:0"):
        x = tf1.placeholder(tf.float32, [None], "x")
    old = tf1.Variable(1.0, name="old", use_resource=False)
    new = tf1.Variable([2.0], name="new", use_resource=True)
    y = tf.add(x * old, new, "y")
    tf1.add_to_collection("outputs", y)
    tf1.add_to_collection("note", "text")
    tf1.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(y * y), name="train")
    saver = tf1.train.Saver()
    session.run(tf1.global_variables_initializer())
    answers = {}
    for step in (1, 2):
        session.run("train", {x: [1.0]})
        saver.save(session, str(folder / "trained/modèle"), global_step=step)
        answers[f"y{step}"] = session.run(y, {x: [1.0, 5.0]})
    saver.export_meta_graph(str(folder / "text.meta"), as_text=True)
    np.savez(folder / "answers.npz", **answers)


@tf.function(autograph=False)
def collatz_steps(n):
    def step(n, count):
        return tf.cond(tf.equal(n % 2, 0), lambda: n // 2, lambda: 3 * n + 1), count + 1

    return tf.while_loop(lambda n, count: n > 1, step, [n, 0])[1]


with tf.Graph().as_default() as graph:
    tf.identity(collatz_steps(tf1.placeholder(tf.int32, [], "n")), "steps")
(folder / "collatz.pb").write_bytes(graph.as_graph_def().SerializeToString())

with tf.Graph().as_default() as graph:
    with tf.name_scope("layer"):
        a = tf1.placeholder(tf.float32, name="a")
        tf.raw_ops.Neg(x=a)
        tf.raw_ops.Neg(x=a, name="Neg_2")
        tf.raw_ops.Neg(x=a)
        tf.raw_ops.Neg(x=a)
    with tf.name_scope("layer"), tf.name_scope("inner"):
        tf.raw_ops.Neg(x=a)
    with tf.name_scope("layer/"):
        tf.raw_ops.Neg(x=a)
    tf.raw_ops.Neg(x=a, name="layer")
np.save(folder / "names.npy", [op.name for op in graph.get_operations()])

with tf.Graph().as_default() as part:
    handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[], shared_name="v")
    x = tf1.placeholder(tf.float32, [], "x")
    tf.raw_ops.AssignVariableOp(resource=handle, value=x, name="set")
    tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32, name="get")
(folder / "variable.pb").write_bytes(part.as_graph_def().SerializeToString())
with tf.Graph().as_default(), tf1.Session() as session:
    for prefix, value in (("a", 1.0), ("b", 2.0)):
        tf.import_graph_def(part.as_graph_def(), name=prefix)
        session.run(f"{prefix}/set", {f"{prefix}/x:0": value})
    np.save(folder / "shared.npy", session.run("a/get:0"))

POLYMORPHIC = """
signature {
  name: "negate" attr { name: "T" type: "type" }
  input_arg { name: "x" type_attr: "T" } output_arg { name: "y" type_attr: "T" }
}
node_def { name: "n" op: "Neg" input: "x" attr { key: "T" value { placeholder: "T" } } }
ret { key: "y" value: "n:y:0" }
"""
function = text_format.Parse(POLYMORPHIC, function_pb2.FunctionDef())
(folder / "polymorphic.pb").write_bytes(function.SerializeToString())

draws = [tf.raw_ops.RandomUniform(shape=[4], dtype=tf.float32, seed=5, seed2=6) for _ in range(2)]
np.save(folder / "draws.npy", draws)
