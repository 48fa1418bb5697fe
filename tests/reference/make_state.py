"""What Python's variables and generators give for the steps in tests/state."""

import numpy as np
import tensorflow as tf
from output import fresh_folder

arrays = {}
start = np.arange(1.0, 13, dtype=np.float32).reshape(4, 3)
updates = np.float32([[2, -1, 8], [0.5, 3, 4], [9, 1, -2]])
for name in ("add", "sub", "mul", "div", "min", "max", "update"):
    v = tf.Variable(start)
    indices = [3, 0, 1] if name == "update" else [3, 0, 3]
    getattr(v, f"scatter_{name}")(tf.IndexedSlices(updates, indices))
    arrays[name] = v.numpy()
for name in ("add", "sub", "update"):
    v = tf.Variable(start)
    getattr(v, f"scatter_nd_{name}")([[3, 1], [0, 2], [1, 1]], updates[0])
    arrays[f"nd_{name}"] = v.numpy()

generator = tf.random.Generator.from_seed([7], alg="philox")
arrays["normal"] = generator.normal([2, 3], 1, 2).numpy()
arrays["uniform"] = generator.uniform([5], -1, 3, tf.float64).numpy()
arrays["truncated_normal"] = generator.truncated_normal([4]).numpy()
arrays["randint"] = generator.uniform([6], -5, 90, tf.int32).numpy()
arrays["state"] = generator.state.numpy()
arrays["after"] = generator.normal([3]).numpy()

np.savez(fresh_folder() / "answers.npz", **arrays)
