"""The examples give what Python and NumPy do.

usage: examples_test.py FOLDER_OF_PROGRAMS
"""

import gzip
import re
import subprocess
import sys
import tempfile
import unittest
import wave
from pathlib import Path

import numpy as np

PROGRAMS = Path(sys.argv.pop(1))
DEMO = Path(__file__).parents[2] / "examples/demo"
SAMPLES = np.load(DEMO / "samples.npz")


def grey_bmp(pixels):
    rows = np.repeat(pixels[::-1, :, None], 3, axis=2).tobytes()
    height, width = pixels.shape
    header = np.uint32([54 + len(rows), 0, 54, 40, width, height, 1 | 24 << 16, 0, 0, 0, 0, 0, 0])
    return b"BM" + header.tobytes() + rows


class ExamplesTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, program, *arguments, text=""):
        result = subprocess.run(
            [PROGRAMS / program, *arguments],
            cwd=self.folder,
            input=text,
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_classifies_an_image_file(self):
        pixels = np.uint8(np.round(SAMPLES["image"][0] * 255))
        (self.folder / "shoe.bmp").write_bytes(grey_bmp(pixels))
        text = self.output("classify_image", DEMO / "model", "shoe.bmp")
        classes, scores = zip(*re.findall(r"class (\d+): (\S+)", text), strict=True)
        best = np.argsort(-SAMPLES["expected"][0])[:3]
        np.testing.assert_array_equal(np.int64(classes), best)
        np.testing.assert_allclose(np.float64(scores), SAMPLES["expected"][0][best], atol=1e-4)

    def test_streams_audio_with_state(self):
        sound = np.random.default_rng(0).integers(-8000, 8000, (10_000, 2), dtype=np.int16)
        with wave.open(str(self.folder / "in.wav"), "wb") as file:
            file.setparams((2, 2, 16_000, 0, "NONE", ""))
            file.writeframes(sound.tobytes())
        self.output("export_echo", "echo")
        self.output("stream_audio", "echo", "in.wav", "out.wav")
        expected = sound.mean(axis=1)
        for i in range(4096, len(sound)):
            expected[i] += expected[i - 4096] / 2
        with wave.open(str(self.folder / "out.wav")) as file:
            written = np.frombuffer(file.readframes(10**6), np.int16)
        np.testing.assert_allclose(written, expected, atol=0.51)

    def test_serves_many_threads(self):
        text = self.output("serve_threads", DEMO / "model", DEMO / "samples.npz")
        classes = np.int64(re.findall(r"class (\d+)", text))
        np.testing.assert_array_equal(classes, SAMPLES["expected"].argmax(axis=1))
        self.assertIn("800 requests", text)

    def test_classifies_text(self):
        licences = [
            f"/usr/share/common-licenses/{name}" for name in ("GPL-3", "GFDL-1.3", "MPL-2.0")
        ]
        self.output("train_text", "model", *licences)
        lines = "the Invariant Sections of the Document\nCovered Software from a Contributor\n"
        self.assertEqual(
            re.findall(r"(\d)\t", self.output("classify_lines", "model", text=lines)), ["1", "2"]
        )

    def test_fine_tunes(self):
        self.output("fine_tune", DEMO / "model", "tuned")
        data = Path("/usr/share/datasets/fashion-mnist")
        images, labels = (
            np.frombuffer(gzip.decompress((data / name).read_bytes()), np.uint8, offset=offset)
            for name, offset in (
                ("t10k-images-idx3-ubyte.gz", 16),
                ("t10k-labels-idx1-ubyte.gz", 8),
            )
        )
        np.save(self.folder / "unseen.npy", np.float32(images.reshape(-1, 28, 28)[-500:] / 255))
        self.output("tenrill", "run", "tuned", "--input", "unseen.npy", "--output", "out.npz")
        guesses = np.load(self.folder / "out.npz")["footwear"][:, 0] > 0.5
        self.assertGreater(np.mean(guesses == np.isin(labels[-500:], [5, 7, 9])), 0.97)


if __name__ == "__main__":
    unittest.main()
