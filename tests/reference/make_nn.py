"""Keras's answers for layers, losses, metrics, optimisers and whole runs of `fit`."""

import json

import numpy as np
import output
from networks import layers, objectives, optimizers, runs

import keras


def main():
    folder = output.fresh_folder()
    keras.utils.set_random_seed(0)
    arrays = {}

    def keep(array):
        key = str(len(arrays))
        arrays[key] = np.asarray(array)
        return {"tensor": key}

    suites = {
        "layers": layers.answers(),
        "initializers": layers.initializer_answers(),
        "weight_functions": layers.weight_function_answers(),
        "losses": objectives.loss_answers(),
        "metrics": objectives.metric_answers(),
        "optimizers": optimizers.answers(),
        "schedules": optimizers.schedule_answers(),
        "runs": runs.answers(),
    }
    (folder / "cases.json").write_text(json.dumps(suites, default=keep))
    np.savez(folder / "arrays.npz", **arrays)


if __name__ == "__main__":
    main()
