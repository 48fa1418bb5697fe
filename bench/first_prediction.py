"""Keras's side of `benchmarks keras-files`: reads a model's folder, and predicts once.

It answers with the largest output and its peak memory in MB.
"""

import resource
from pathlib import Path

import numpy as np

import keras

folder = Path(input())
model = keras.saving.load_model(folder / "model.keras", compile=False)
# A call gives the first answer sooner than `predict`, which traces.
y = model(np.load(folder / "cases/serving_default.in.npz")["x"], training=False)
print(np.max(y), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6, flush=True)
