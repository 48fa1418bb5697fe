"""Help, the version, and which failures give which exit status."""

import os
import unittest
from pathlib import Path

from harness import COMMAND, DEMO, CommandTest

MODEL = DEMO / "model"
NO_RUNTIME = os.environ | {"TENRILL_LIBTENSORFLOW": "/no/such/libtensorflow.so"}


class UsageTest(CommandTest):
    def test_help_needs_no_runtime(self):
        topics = {
            (): ["inspect", "run", "bench", "--version"],
            ("inspect",): ["MODEL", "--json"],
            ("run",): ["--signature", "--tags", "--inputs", "--output", "--fetch", "--target"],
            ("bench",): ["--signature", "--inputs", "--json"],
        }
        for command, words in topics.items():
            result = self.tenrill(*command, "--help", env=NO_RUNTIME)
            self.assertEqual(result.stderr, "")
            for word in words:
                self.assertIn(word, result.stdout)

    def test_version_names_the_runtime_and_its_place(self):
        own, runtime = self.tenrill("--version").stdout.splitlines()
        self.assertRegex(own, r"^tenrill \d+\.\d+\.\d+$")
        self.assertRegex(runtime, r"^TensorFlow 2\.\d+\.\d+ at .+ \(.+\)$")
        self.assertTrue(Path(runtime.split(" at ", 1)[1].rsplit(" (", 1)[0]).is_file())

    def test_version_without_a_runtime_says_where_it_looked(self):
        result = self.tenrill("--version", env=NO_RUNTIME, status=1)
        self.assertRegex(result.stdout, r"^tenrill \S+\n$")
        self.assertIn("/no/such/libtensorflow.so", result.stderr)

    def test_usage_errors_exit_with_2(self):
        cases = {
            "": "name a command",
            "walk": "walk",
            "inspect": "MODEL is required",
            "inspect m extra": "extra",
            "run": "See `tenrill run --help`",
            "run m --colour": "--colour",
            "run m --input": "--input",
            "run m --inputs a.npz --inputs b.npz": "--inputs",
            "run m --output out.npy": "it writes an .npz file",
            "run m --signature s --fetch y": "excludes",
            "run m --threads 0": '--threads: "0" is not a whole number from 1 to 1024',
            "run m --timeout nan": '--timeout: "nan" is not a number of seconds',
            "bench m --seconds -1": '--seconds: "-1" is not a number of seconds',
            "bench m --target init": "--target requires --fetch",
        }
        for line, message in cases.items():
            with self.subTest(line):
                self.assert_fails(line.split(), message, status=2, env=NO_RUNTIME)

    def test_a_missing_model_exits_with_1(self):
        for command in ("inspect", "run", "bench"):
            self.assert_fails([command, "no-such-model"], "no-such-model")

    def test_a_full_disk_is_an_error(self):
        lines = [["--help"], ["inspect", MODEL], ["run", MODEL, "--inputs", DEMO / "samples.npz"]]
        with Path("/dev/full").open("w") as full:
            for line in lines:
                self.assert_fails(line, "cannot write to stdout: No space left", stdout=full)

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assert_fails(["--help"], "cannot write to stdout: Broken pipe", stdout=writer)

    def test_a_closed_stdout_is_an_error(self):
        line = [COMMAND, "run", MODEL, "--inputs", DEMO / "samples.npz"]
        result = self.execute(["sh", "-c", '"$@" >&-', "sh", *line], status=1)
        self.assertIn("cannot write to stdout", result.stderr)


if __name__ == "__main__":
    unittest.main()
