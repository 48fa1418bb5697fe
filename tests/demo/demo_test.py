"""The demo prints what Python makes of its samples.

usage: demo_test.py CLASSIFY TRAIN
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

DEMO = Path(__file__).parents[2] / "examples/demo"
CLASSIFY, TRAIN = sys.argv.pop(1), sys.argv.pop(1)


def classify(*arguments):
    return subprocess.run([CLASSIFY, *arguments], capture_output=True, text=True)


class DemoTest(unittest.TestCase):
    def test_classifies_the_samples_as_python_does(self):
        samples = np.load(DEMO / "samples.npz")
        names, labels, expected = samples["class_names"], samples["label"], samples["expected"]
        best = expected.argmax(axis=1)

        result = classify(DEMO / "model", DEMO / "samples.npz")
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = re.findall(r"^(.+?) +([\d.]+)% +(.+)$", result.stdout, re.MULTILINE)
        guesses, confidences, truths = zip(*rows, strict=True)
        self.assertEqual(list(guesses), list(names[best]))
        self.assertEqual(list(truths), list(names[labels]))
        # They are printed to one decimal.
        np.testing.assert_allclose(np.float64(confidences), 100 * expected.max(axis=1), atol=0.06)
        self.assertIn(f"\n{(best == labels).sum()} of {len(labels)} right", result.stdout)

    def test_serves_what_it_trains(self):
        with tempfile.TemporaryDirectory() as folder:
            log = subprocess.run([TRAIN, folder], capture_output=True, text=True, check=True)
            result = classify(folder, DEMO / "samples.npz")
        accuracy = re.findall(r"val_accuracy: ([\d.]+)", log.stdout + log.stderr)[-1]
        self.assertGreater(float(accuracy), 0.85)
        self.assertRegex(result.stdout, r"\n[678] of 8 right")

    def test_reports_a_missing_model(self):
        result = classify(DEMO / "no such model", DEMO / "samples.npz")
        self.assertEqual(result.returncode, 1)
        self.assertIn("no such model", result.stderr)

    def test_the_model_is_under_a_megabyte(self):
        sizes = [path.stat().st_size for path in (DEMO / "model").rglob("*") if path.is_file()]
        self.assertTrue(0 < sum(sizes) < 1_000_000, sizes)


if __name__ == "__main__":
    unittest.main()
