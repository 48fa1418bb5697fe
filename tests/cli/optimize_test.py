"""`tenrill optimize`, and what `tenrill bench` says of the optimiser."""

import json
import unittest

import numpy as np
import tensorflow as tf
from harness import DEMO, MODELS, CommandTest, arrays_in

BRIEFLY = ["--seconds", "0.01"]
OPTIMIZER = MODELS.parent / "optimizer"


def python_answer(model, signature, inputs):
    outputs = model.signatures[signature](**{k: tf.constant(v) for k, v in inputs.items()})
    return {name: value.numpy() for name, value in outputs.items()}


class OptimizeTest(CommandTest):
    def test_output_gives_pythons_answers_in_python_and_in_tenrill(self):
        samples = DEMO / "samples.npz"
        report = self.tenrill("optimize", DEMO / "model", "--inputs", samples, "out").stdout
        self.assertRegex(report, r"^optimised +[\d.]+x  kept\n(.|\n)*XLA(.|\n)*Wrote out")
        self.assertEqual(json.loads((self.folder / "out/tenrill.json").read_text())["version"], 1)
        inputs = {"image": arrays_in(samples)["image"]}
        np.savez(self.folder / "in.npz", **inputs)
        expected = python_answer(tf.saved_model.load(DEMO / "model"), "serving_default", inputs)
        written = tf.saved_model.load(self.folder / "out")
        self.assert_same(python_answer(written, "serving_default", inputs), expected, 1e-4)
        self.assert_same(self.results("out", "--inputs", "in.npz"), expected, 1e-4)

    def test_python_runs_a_stateful_output(self):
        self.tenrill("optimize", OPTIMIZER / "random-1/model", "out")
        written = tf.saved_model.load(self.folder / "out")
        calls = sorted((OPTIMIZER / "random-1/calls").glob("*.in.npz"))
        self.assertTrue(calls)
        for call in calls:
            answer = python_answer(written, call.name.split(".")[1], arrays_in(call))
            self.assert_same(answer, arrays_in(str(call).replace(".in.npz", ".out.npz")), 1e-4)

    def test_writes_nothing_that_it_could_not_check(self):
        self.assert_fails(["optimize", OPTIMIZER / "seeded/model", "out"], "seeded random")
        self.assert_fails(["optimize", OPTIMIZER / "unseeded/model", "out"], "other answers")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bench_explains(self):
        line = ["bench", DEMO / "model", "--explain", *BRIEFLY]
        self.assertIn("variables frozen", self.tenrill(*line).stdout)
        self.assertIn("optimize is off", self.tenrill(*line, "--no-optimize").stdout)

    def test_bench_profiles_and_writes_a_trace(self):
        line = ["bench", DEMO / "model", "--profile", "--trace", "trace.json", *BRIEFLY]
        self.assertRegex(self.tenrill(*line).stdout, r"Softmax +1 +[\d.]+ +[\d.]+%")
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        self.assertTrue(any("Softmax" in event["name"] for event in events))
        self.assertTrue(all(event["ph"] == "X" and event["dur"] >= 0 for event in events))


if __name__ == "__main__":
    unittest.main()
