"""Writes the cases of every module in gradients/, or of those named after the output folder."""

import importlib
import pathlib
import sys
import zlib

import numpy as np
import op_cases
import tensorflow as tf
from tensorflow.core.framework import op_def_pb2
from tensorflow.python.client import pywrap_tf_session
from tensorflow.python.framework import ops

tf.get_logger().setLevel("ERROR")
modules = sorted(path.stem for path in (pathlib.Path(__file__).parent / "gradients").glob("*.py"))
chosen, sys.argv[2:] = sys.argv[2:] or modules, []
for name in chosen:
    # So that a new case in one module changes no numbers in another.
    op_cases.rng = np.random.default_rng(zlib.crc32(name.encode()))
    importlib.import_module(f"gradients.{name}")
op_cases.write()


def can_be_float(definition, arguments):
    def dtypes(argument):
        name = argument.type_attr or argument.type_list_attr
        if not name:
            return [argument.type]
        allowed = next(attr for attr in definition.attr if attr.name == name).allowed_values
        return allowed.list.type or [tf.float32]

    return any(
        tf.as_dtype(t).is_floating or tf.as_dtype(t).is_complex
        for each in arguments
        for t in dtypes(each)
    )


registry = ops._gradient_registry
definitions = op_def_pb2.OpList.FromString(
    pywrap_tf_session.TF_GetBuffer(pywrap_tf_session.TF_GetAllOpList())
).op
lists = {
    "with_rule": [op for op in registry.list() if registry.lookup(op) is not None],
    "constant": [op for op in registry.list() if registry.lookup(op) is None],
    "on_floats": [
        op.name
        for op in definitions
        if hasattr(tf.raw_ops, op.name)
        and can_be_float(op, op.input_arg)
        and can_be_float(op, op.output_arg)
    ],
}
for name, names in lists.items():
    (pathlib.Path(sys.argv[1]) / f"{name}.txt").write_text("\n".join(sorted(names)))
