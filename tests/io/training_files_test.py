"""Checkpoints and event files against Python's TensorFlow and TensorBoard.

usage: training_files_test.py PEER
"""

import pathlib
import random
import signal
import subprocess
import sys
import tempfile
import time
import unittest

import numpy as np
import tensorflow as tf
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

PEER = sys.argv.pop(1)
KILLS = 8
NUMBERS = """float16 bfloat16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64
    complex64 complex128 bool"""


def peer(*arguments):
    subprocess.run([PEER, *arguments], check=True)


def train_until_killed(folder):
    """The steps that a run reported before SIGKILL met it at a random moment."""
    with subprocess.Popen([PEER, "train", folder], stdout=subprocess.PIPE) as run:
        lines = [run.stdout.readline() for _ in range(2)]
        time.sleep(random.uniform(0, 0.05))
        run.kill()
        lines += run.stdout.readlines()
    assert run.returncode == -signal.SIGKILL, "the run ended by itself"
    return [int(line) for line in lines]


def save(prefix, values):
    tensors = [tf.convert_to_tensor(value) for value in values.values()]
    tf.raw_ops.SaveV2(
        prefix=str(prefix),
        tensor_names=list(values),
        shape_and_slices=[""] * len(values),
        tensors=tensors,
    )
    return prefix


def contents(path):
    reader = tf.train.load_checkpoint(str(path))
    return {
        name: (dtype, np.shape(value), np.asarray(value).tolist())
        for name, dtype in reader.get_variable_to_dtype_map().items()
        for value in [reader.get_tensor(name)]
    }


def shown(folder):
    """Each tag's metadata, steps and values, as TensorBoard's plugins get them."""
    run = EventAccumulator(str(folder), size_guidance={"tensors": 0}).Reload()  # 0 keeps all
    return {
        tag: (
            run.SummaryMetadata(tag),
            [event.step for event in run.Tensors(tag)],
            np.stack([tf.make_ndarray(event.tensor_proto) for event in run.Tensors(tag)]),
        )
        for tag in run.Tags()["tensors"]
    }


class TrainingFiles(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_checkpoints_go_both_ways(self):
        values = {name: tf.cast([[0, 1, 2], [3, 4, 100]], name) for name in NUMBERS.split()}
        values |= {
            "größe/text": [b"", b"a\0", b"\xff" * 300],
            "scalar": 2.5,
            "empty": tf.zeros([0, 3]),
            "quantised": tf.constant([1, -2], tf.qint8),
        }
        sources = [save(self.folder / "dtypes", values)]

        weight = tf.Variable([1.0, 2.0])
        manager = tf.train.CheckpointManager(tf.train.Checkpoint(w=weight), self.folder / "py", 2)
        manager.save()
        weight.assign([3.0, 4.0])
        manager.save()
        sources += [self.folder / "py", self.folder / "py/ckpt-1"]

        # One variable, in slices, in two data files.
        shards = [str(self.folder / f"shard{row}") for row in range(2)]
        for row, shard in enumerate(shards):
            tf.raw_ops.SaveV2(
                prefix=shard,
                tensor_names=["table"],
                shape_and_slices=[f"2 2 {row},1:-"],
                tensors=[tf.constant([[row, 7]])],
            )
        sources.append(self.folder / "sharded")
        tf.raw_ops.MergeV2Checkpoints(
            checkpoint_prefixes=shards, destination_prefix=str(sources[-1])
        )

        sources.append(self.folder / "one_file")
        tf.raw_ops.Save(filename=str(sources[-1]), tensor_names=["w"], data=[tf.constant([1.0])])

        pairs = [(source, self.folder / f"copy{i}") for i, source in enumerate(sources)]
        peer("copy", *[path for pair in pairs for path in pair])
        for source, copy in pairs:
            self.assertEqual(contents(copy), contents(source), source)
        restored = tf.train.Checkpoint(w=tf.Variable([0.0, 0.0]))
        restored.restore(tf.train.latest_checkpoint(pairs[1][1])).assert_consumed()
        self.assertEqual(restored.w.numpy().tolist(), [3, 4])

    def test_an_iterator_survives_a_copy(self):
        iterator = iter(tf.data.Dataset.range(9))
        next(iterator)
        checkpoint = tf.train.Checkpoint(iterator=iterator)
        peer("copy", checkpoint.save(self.folder / "py"), self.folder / "copy")
        next(iterator)
        checkpoint.restore(tf.train.latest_checkpoint(self.folder / "copy"))
        self.assertEqual(next(iterator), 1)

    def test_a_killed_run_resumes_and_python_reads_what_it_left(self):
        folder, reported = self.folder / "start", []
        for kill in range(KILLS):
            steps = train_until_killed(folder)
            if reported:
                # The save that was cut short counts if it was whole.
                self.assertIn(steps[0] - 1, (reported[-1], reported[-1] + 1))
            reported += steps
            folder = folder.rename(self.folder / f"moved{kill}")
            run = folder / "run"
            for path in (folder / "best", run, tf.train.latest_checkpoint(run)):
                stored = np.unique(tf.train.load_checkpoint(str(path)).get_tensor("w")).tolist()
                self.assertIn(stored, ([steps[-1]], [steps[-1] + 1]))
            kept = tf.train.get_checkpoint_state(run).all_model_checkpoint_paths
            self.assertEqual([tf.train.list_variables(p) for p in kept], [[("w", [100_000])]] * 2)
            self.assertLessEqual(len(list(run.glob("ckpt-*"))), 3)
        _, logged, values = shown(folder / "logs")["step"]
        self.assertEqual(logged, sorted(set(logged)))
        self.assertLessEqual(set(reported), set(logged))
        self.assertEqual(values.tolist(), logged)

    def test_tensorboard_shows_what_it_does_for_tf_summary(self):
        normal = np.random.default_rng(0).normal(size=(40, 25))
        values = {
            "scalar/loss": np.float64(0.1),
            "scalar zéro": np.float64(0),
            "scalar/nan": np.float64("nan"),
            "scalar/huge": np.float64(1e300),
            "text": "# Größe\n*x*",
            "text/empty": "",
            "histogram/float64": normal,
            "histogram/float32": np.float32(normal),
            "histogram/float16": np.float16(normal),
            "histogram/on_edges": np.arange(-30, 31),
            "histogram/bool": [True, False, True],
            "histogram/equal": [2.5, 2.5],
            "histogram/empty": tf.zeros([0]),
            "histogram/finite": [1.0, 3.0],
        }
        with tf.summary.create_file_writer(str(self.folder / "py")).as_default():
            for tag, value in values.items():
                kind = next(k for k in ("scalar", "histogram", "text") if tag.startswith(k))
                for step in (0, 2**40):
                    getattr(tf.summary, kind)(tag, tf.constant(value), step)
        values["histogram/finite"] += [np.nan, np.inf, -np.inf]
        values["histogram/widest"] = np.float64([-1.7e308, 1.7e308])
        peer("log", self.folder / "ours", save(self.folder / "values", values))

        ours, pythons = shown(self.folder / "ours"), shown(self.folder / "py")
        widest = ours.pop("histogram/widest")[2][0]
        self.assertTrue(np.isfinite(widest).all())
        self.assertEqual(widest[:, 2].tolist(), [1] + [0] * 28 + [1])
        self.assertEqual(ours.keys(), pythons.keys())
        for tag, (metadata, steps, expected) in pythons.items():
            with self.subTest(tag):
                self.assertEqual(ours[tag][:2], (metadata, steps))
                if tag.startswith("text"):
                    np.testing.assert_array_equal(ours[tag][2], expected, strict=True)
                else:
                    np.testing.assert_allclose(ours[tag][2], expected, 0, 1e-14, strict=True)


if __name__ == "__main__":
    unittest.main()
