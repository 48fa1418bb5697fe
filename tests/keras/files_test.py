"""Keras's files as people have them, and those that must be refused."""

import json
import random
import shutil
import subprocess
import unittest
import zipfile

import h5py
import numpy as np
import tensorflow as tf
from harness import COMMAND, PeerTest, normal, scramble

import keras
from keras import layers

KERNEL = "layers/dense/vars/0"


def network(units=3):
    x = keras.Input([2], name="x")
    hidden = layers.BatchNormalization()(layers.Dense(units)(x))
    return scramble(keras.Model(x, layers.Dense(2, name="y")(hidden * 2)))


class Files(PeerTest):
    def setUp(self):
        super().setUp()
        self.model, self.x = network(), normal(4, 2)
        self.saved(self.model)
        self.unzipped = self.folder / self.saved(self.model, "unzipped", zipped=False)

    def assert_load_refused(self, name, *parts):
        self.assert_refused(["resave", name, "again.keras"], *parts)

    def tenrill(self, *arguments, status=0):
        result = subprocess.run(
            [COMMAND, *arguments], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout if status == 0 else result.stderr

    def test_every_form(self):
        shutil.make_archive(self.folder / "packed", "zip", self.folder, "unzipped")
        shutil.copy(self.folder / "model.keras", self.folder / "straße [1].bin")
        config = self.unzipped / "config.json"
        config.write_text(
            json.dumps(json.loads(config.read_text()), indent=2), "utf-8-sig", newline="\r\n"
        )
        for name in ("unzipped", "packed.zip", "straße [1].bin", self.saved(self.model, "m.h5")):
            with self.subTest(name):
                self.assert_close(self.predicted(name, [self.x]), self.model(self.x))
                self.ask("serve", name, self.put("in.npz", {"x": self.x}), "out.npz")
                self.assert_close(self.named("out.npz")["y"], self.model(self.x))

    def test_a_folder_without_its_metadata(self):
        (self.unzipped / "metadata.json").unlink()
        self.assert_load_refused("unzipped", "metadata.json")

    def learnt(self, texts):
        layer = layers.TextVectorization(split="character", standardize=None)
        layer.adapt(texts)
        model = keras.Sequential([keras.Input([], dtype="string"), layer])
        self.saved(model, "text", zipped=False)
        return model(tf.constant(texts)), next((self.folder / "text").rglob("vocabulary.txt"))

    def test_a_vocabulary_as_an_editor_saves_it(self):
        texts = np.array(["a cat", "straße\x85"])
        expected, vocabulary = self.learnt(texts)
        clean = vocabulary.read_bytes()
        for end in (b"\r\n", b"\r"):
            vocabulary.write_bytes(b"\xef\xbb\xbf" + clean.replace(b"\n", end) + end * 2)
            self.assert_close(self.predicted("text", [texts]), expected)

    def test_a_vocabulary_with_a_return_as_a_token(self):
        texts = np.array(["a\r\rcat"])
        expected, _ = self.learnt(texts)
        self.assert_close(self.predicted("text", [texts]), expected)

    def test_a_vocabulary_of_another_length(self):
        _, vocabulary = self.learnt(["aaa\n\nb"])
        self.assert_load_refused("text", "has 6 lines; expected 5", "line break")
        vocabulary.write_text("\n[UNK]\na")
        self.assert_load_refused("text", "has 3 lines; expected 5")

    def test_weights_only(self):
        other = network()
        other.save_weights(self.folder / "other.weights.h5")
        self.ask("weights", "model.keras", "other.weights.h5", "out.weights.h5")
        self.model.load_weights(self.folder / "out.weights.h5")
        self.assert_close(self.model.get_weights(), other.get_weights(), 0)
        wider = self.saved(network(5), "wider.keras")
        self.assert_refused(["weights", "model.keras", wider, "a.weights.h5"], "[2,5]", "[2,3]")

    def test_the_command(self):
        self.assertIn("Keras model", self.tenrill("inspect", "model.keras"))
        inspected = json.loads(self.tenrill("inspect", "model.keras", "--json"))
        self.assertEqual((inspected["format"], len(inspected["variables"])), ("keras", 8))
        self.assertGreater(
            json.loads(self.tenrill("bench", "model.keras", "--seconds=0.01", "--json"))[
                "median_us"
            ],
            0,
        )
        self.tenrill("convert", "model.keras", "exported")
        self.tenrill("convert", "exported", "frozen.pb")
        self.tenrill("optimize", "model.keras", "fast")
        self.put("in.npz", {"x": self.x})
        for name in ("model.keras", "exported", "frozen.pb", "fast"):
            self.tenrill("run", name, "--inputs", "in.npz", "--output", "out.npz")
            self.assert_close(self.named("out.npz")["y"], self.model(self.x))
        exported = tf.saved_model.load(str(self.folder / "exported"))
        self.assert_close(exported.serve(self.x), self.model(self.x))
        self.assertIn("no .tflite", self.tenrill("convert", "model.keras", "a.tflite", status=1))
        self.assertIn("SavedModel already", self.tenrill("convert", "exported", "more", status=1))

    def test_frozen_graphs(self):
        stages = [keras.Input([4, 300], name="x"), layers.Dense(1000), layers.LSTM(2)]
        model, x = keras.Sequential(stages), normal(2, 4, 300)
        model.export(self.folder / "exported", verbose=False)
        self.tenrill("convert", "exported", "frozen.pb")
        graph = tf.compat.v1.GraphDef.FromString((self.folder / "frozen.pb").read_bytes())
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(graph, name="")
            frozen = session.run("output_0:0", {"x:0": x})
        self.assert_close(frozen, model(x))
        stateful = keras.Sequential([keras.Input([4, 3], 1), layers.GRU(2, stateful=True)])
        error = self.tenrill("convert", self.saved(stateful), "other.pb", status=1)
        self.assertIn("variables that change", error)

    def test_all_that_is_unknown_is_named_at_once(self):
        x = keras.Input([4, 4, 1])
        y = layers.RandomCrop(3, 3)(layers.Dense(2, dtype="mixed_float16")(x))
        y = layers.Lambda(lambda v: v)(layers.Resizing(2, 2, crop_to_aspect_ratio=True)(y))
        inner = keras.Sequential([layers.Dense(1, "sparsemax", lora_rank=1)])
        model = keras.Model(x, keras.ops.median(inner(y), 1))
        model.compile(keras.optimizers.Lamb(), keras.losses.CTC())
        parts = [
            "mixed_float16",
            "RandomCrop",
            "crop_to_aspect_ratio=true",
            "sparsemax",
            "lora_rank",
        ]
        parts += ["Python code", "export a SavedModel", "Median", "Lamb", "CTC"]
        self.assert_load_refused(self.saved(model), *parts)
        self.model.compile(keras.optimizers.Lamb(), "mse")
        self.assert_load_refused(self.saved(self.model), "Lamb", "compile = false")
        self.assert_close(self.predicted("model.keras", [self.x]), self.model(self.x))

    def test_a_tensorflow_checkpoint_is_told_from_keras_files(self):
        tf.train.Checkpoint(x=tf.Variable(1.0)).write(self.folder / "prefix")
        self.assert_load_refused("prefix", "TensorFlow checkpoint", "restore_by_name")

    def test_nothing_outside_the_file_is_read(self):
        secret = self.folder / "secret.h5"
        with h5py.File(secret, "w") as file:
            file["values"] = normal(2, 3)
        virtual = h5py.VirtualLayout((2, 3), "f")
        virtual[:] = h5py.VirtualSource(secret, "values", (2, 3))
        changes = {
            "link": lambda file: file.update({KERNEL: h5py.ExternalLink(secret, "values")}),
            "outside": lambda file: file.create_dataset(KERNEL, (2, 3), "f", external=str(secret)),
            "are outside": lambda file: file.create_virtual_dataset(KERNEL, virtual),
            "filter": lambda file: file.create_dataset(KERNEL, (2, 3), "f", compression="lzf"),
            "expected [2,3]": lambda file: file.create_dataset(
                KERNEL, (2**20, 2**20), "f", chunks=True
            ),
        }
        for message, change in changes.items():
            with h5py.File(self.unzipped / "model.weights.h5", "r+") as file:
                del file[KERNEL]
                change(file)
            self.assert_load_refused("unzipped", KERNEL, message)
        with zipfile.ZipFile(self.folder / "model.keras", "a") as archive:
            archive.writestr("assets/../../x", "")
        self.assert_load_refused("model.keras", "outside the archive")

    def test_limits(self):
        config = self.unzipped / "config.json"
        text = config.read_text()
        config.write_text(text.replace('"units": 3', f'"units": {10**12}'))
        self.assert_load_refused("unzipped", "more than the file has")
        config.write_text("[" * 100_000)
        self.assert_load_refused("unzipped", "nests more than")
        with config.open("r+b") as file:
            file.truncate(2**27 + 1)
        self.assert_load_refused("unzipped", "the limit is")

    def test_damage(self):
        whole = (self.folder / self.saved(self.model, "m.h5")).read_bytes()
        archive = (self.folder / "model.keras").read_bytes()
        at = archive.index(self.model.get_weights()[0].tobytes())
        flipped = archive[:at] + bytes([archive[at] ^ 1]) + archive[at + 1 :]
        for content in (b"", whole[: len(whole) // 2], archive[: len(archive) // 2], flipped):
            (self.folder / "bad.keras").write_bytes(content)
            self.assertRegex(self.answer("resave", "bad.keras", "a.keras"), "truncated|damaged")

    def test_a_config_with_any_value_changed_loads_or_is_an_error(self):
        self.model.compile("adam", "mse", metrics=[keras.metrics.AUC()])
        shutil.rmtree(self.unzipped)
        self.saved(self.model, "unzipped", zipped=False)
        path = self.unzipped / "config.json"
        text, chance = path.read_text(), random.Random(1)
        for _ in range(1500):
            config = holder = json.loads(text)
            while True:
                key = chance.choice(
                    list(holder) if isinstance(holder, dict) else range(len(holder))
                )
                inner = holder[key]
                if not isinstance(inner, (dict, list)) or not inner or chance.random() < 0.1:
                    break
                holder = inner
            holder[key] = chance.choice(
                [None, -1, 0, 2.5, 2**40, "x", "", [], {}, [[]], True, np.nan]
            )
            path.write_text(json.dumps(config))
            self.assertTrue(self.answer("resave", "unzipped", "again.keras"), config)


if __name__ == "__main__":
    unittest.main()
