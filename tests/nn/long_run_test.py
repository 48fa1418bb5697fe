"""`fit` as a process: killed, out of room, on a terminal, and read by Python.

usage: long_run_test.py PROGRAM
"""

import csv
import os
import pathlib
import pty
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest

import numpy as np
import tensorflow as tf
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

PROGRAM = sys.argv.pop(1)
EPOCHS, STEPS = 12, 23


def stored(path):
    reader = tf.train.load_checkpoint(str(path))
    return {name: reader.get_tensor(name) for name in reader.get_variable_to_shape_map()}


def run(folder, **options):
    return subprocess.run([PROGRAM, folder], capture_output=True, text=True, check=False, **options)


def kill_in_training(folder, epochs=2, within=0.03):
    """Whether SIGKILL met the run, a random while after it began so many epochs.

    On a quick machine, all the epochs take 0.2 s.
    """
    with subprocess.Popen([PROGRAM, folder], stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            epochs -= line.startswith("Epoch")
            if epochs == 0:
                break
        time.sleep(random.uniform(0, within))
        process.kill()
    return process.returncode == -signal.SIGKILL


class LongRun(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.alone = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.printed = run(cls.alone).stdout

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_ends_as_if_left_alone(self):
        last = run(self.folder)
        self.assertEqual((last.returncode, last.stderr), (0, ""))
        self.assertIn("Resuming after", last.stdout)
        np.testing.assert_equal(stored(self.folder / "final"), stored(self.alone / "final"))
        self.assertEqual(
            (self.folder / "log.csv").read_text(), (self.alone / "log.csv").read_text()
        )

    def test_survives_kills(self):
        self.assertTrue(kill_in_training(self.folder))
        for _ in range(5):
            kill_in_training(self.folder, epochs=1, within=0.15)
        self.assert_ends_as_if_left_alone()

    def test_survives_a_full_disk(self):
        self.assertTrue(kill_in_training(self.folder))
        # The state file may lag behind the newest checkpoint, until the next run repairs it.
        backups = (self.folder / "backup").glob("ckpt-*")
        before = stored(max(backups, key=lambda path: int(path.name.removeprefix("ckpt-"))))
        full = run(
            self.folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000,) * 2)
        )
        self.assertEqual(full.returncode, 1)
        self.assertIn("too large", full.stderr)
        np.testing.assert_equal(stored(self.folder / "backup"), before)
        self.assert_ends_as_if_left_alone()

    def test_python_reads_the_checkpoint(self):
        values = stored(self.alone / "backup")
        self.assertEqual(values["model/0/kernel"].shape, (8, 300))
        self.assertEqual(values["optimizer/0/velocity"].shape, (8, 300))
        self.assertEqual(values["optimizer/iterations"], EPOCHS * STEPS)
        self.assertEqual(values["random/state"].shape, (3,))
        self.assertEqual(values["fit/epoch"], EPOCHS)

    def test_tensorboard_reads_the_curves(self):
        with (self.alone / "log.csv").open() as file:
            rows = list(csv.DictReader(file))
        for part, prefix in (("validation", "val_"), ("train", "")):
            events = EventAccumulator(str(self.alone / "board" / part))
            events.Reload()
            for name in ("loss", "mae"):
                points = [
                    (e.step, tf.make_ndarray(e.tensor_proto))
                    for e in events.Tensors("epoch_" + name)
                ]
                expected = [(int(row["epoch"]), float(row[prefix + name])) for row in rows]
                np.testing.assert_allclose(points, expected, rtol=1e-6)
        self.assertEqual(len(rows), EPOCHS)
        self.assertEqual(
            [event.step for event in events.Tensors("hidden/kernel/histogram")], [0, 6]
        )

    def test_prints_plain_lines_into_a_pipe(self):
        number = r"\d+\.\d{4}"
        logs = "".join(f" - {name}: {number}" for name in ("loss", "mae", "val_loss", "val_mae"))
        epoch = rf"Epoch \d+/{EPOCHS}\n{STEPS}/{STEPS} - \d+s - \d+.?s/step{logs}\n"
        self.assertRegex(self.printed, rf"\A({epoch}){{{EPOCHS}}}\Z")

    def test_draws_a_bar_on_a_terminal(self):
        ours, theirs = pty.openpty()
        environment = os.environ | {"TERM": "xterm"}
        with subprocess.Popen([PROGRAM, self.folder], stdout=theirs, env=environment) as process:
            os.close(theirs)
            shown = b""
            while b"val_loss" not in shown:
                shown += os.read(ours, 4096)
            process.kill()
        os.close(ours)
        self.assertRegex(shown.decode(), rf"\r 1/{STEPS} \[\.{{20}}\] ETA [\d:s]+ - loss: ")


if __name__ == "__main__":
    unittest.main()
