"""Writes the cases of every module in gradients/, or of those named after the output folder."""

import importlib
import pathlib
import sys
import zlib

import numpy as np
import op_cases
from tensorflow.python.framework import ops

modules = sorted(path.stem for path in (pathlib.Path(__file__).parent / "gradients").glob("*.py"))
chosen, sys.argv[2:] = sys.argv[2:] or modules, []
for name in chosen:
    # So that a new case in one module changes no numbers in another.
    op_cases.rng = np.random.default_rng(zlib.crc32(name.encode()))
    importlib.import_module(f"gradients.{name}")
op_cases.write()

registry = ops._gradient_registry
for file, has_rule in (("with_rule.txt", True), ("constant.txt", False)):
    names = [op for op in registry.list() if (registry.lookup(op) is not None) == has_rule]
    (pathlib.Path(sys.argv[1]) / file).write_text("\n".join(sorted(names)))
