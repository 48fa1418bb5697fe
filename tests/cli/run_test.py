"""`tenrill run`: choosing what to call, matching inputs to it, and giving the results."""

import unittest

import numpy as np
from harness import DEMO, MODELS, CommandTest, arrays_in

AFFINE = MODELS / "affine"
CHAIN = MODELS / "chain.pbtxt"
COUNTER = MODELS / "counter.pb"
INPUTS = arrays_in(MODELS / "affine.in.npz")
EXPECTED = arrays_in(MODELS / "affine.out.npz")
ARCHIVE = ["--inputs", MODELS / "affine.in.npz"]


class InputsTest(CommandTest):
    def test_demo_gives_pythons_answer_and_names_the_extra_arrays(self):
        samples = DEMO / "samples.npz"
        note = 'not inputs: "class_names", "expected", "label"'
        results = self.results(DEMO / "model", "--inputs", samples, note=note)
        self.assert_same(results, {"probabilities": arrays_in(samples)["expected"]}, 1e-5)

    def test_files_and_literals_mix_and_can_precede_the_model(self):
        np.save(self.folder / "x.npy", INPUTS["x"])
        results = self.results("--input", "x=x.npy", "--input=shift=7", AFFINE)
        self.assert_same(results, EXPECTED)

    def test_input_overrides_the_archive(self):
        np.savez(self.folder / "in.npz", x=INPUTS["x"], shift="never converted")
        self.assert_same(self.results(AFFINE, "--inputs", "in.npz", "--input", "shift=7"), EXPECTED)

    def test_the_one_required_input_needs_no_name(self):
        x = np.float32([1, 2])
        for name in ("x.npy", "rate=0.1.npy", "no-ending"):
            with (self.folder / name).open("wb") as file:
                np.save(file, x)
        np.savez(self.folder / "unnamed.npz", x)
        expected = {"y": 2 * x + 1}
        for value in ("[1,2]", "x.npy", "./rate=0.1.npy", "no-ending"):
            self.assert_same(self.results(CHAIN, "--input", value), expected)
        self.assert_same(self.results(CHAIN, "--inputs", "unnamed.npz"), expected)
        self.assert_same(self.results(CHAIN, "--input", "-1.5"), {"y": np.float32([-2])})

    def test_mistakes_name_the_input(self):
        cases = [
            ([AFFINE, "--input", "x=[[1,2]]"], 'input "shift" is missing; expected int32[]'),
            (
                [AFFINE, "--input", "[[1,2]]"],
                'needs a NAME= in front. The inputs are: "shift", "x"',
            ),
            ([AFFINE, "--input", "z=1"], 'no input "z". The inputs are: "shift", "x"'),
            ([AFFINE, *ARCHIVE, "--input", "x=[1,2]"], "is float32[2]; expected float32[?,2]"),
            ([AFFINE, *ARCHIVE, "--input", "x=1"], "is float32[]; expected float32[?,2]"),
            ([AFFINE, "--input", "x=gone.npy"], 'input "x": load_npy("gone.npy")'),
            ([AFFINE, "--inputs", "gone.npz"], "gone.npz"),
            ([AFFINE, "--inputs", "x.npy"], "pass it with --input."),
            ([AFFINE, "--input", "x=all.npz"], "pass it with --inputs."),
            ([CHAIN, "--input", "z=[1]"], 'no input "z"'),
            ([CHAIN, "--input", "x=1", "--input", "x:0=2"], 'input "x" is given twice'),
        ]
        for arguments, message in cases:
            with self.subTest(message):
                self.assert_fails(["run", *arguments], message)


class ResultsTest(CommandTest):
    def test_printed_in_natural_order(self):
        self.assertEqual(
            self.tenrill("run", AFFINE, *ARCHIVE).stdout,
            f"y2: int64[2]\n{EXPECTED['y2']}\ny10: float32[2,3]\n{EXPECTED['y10']}\n",
        )

    def test_what_the_model_prints_goes_to_stderr(self):
        result = self.tenrill("run", MODELS / "assorted", "--signature", "talk", "--input", "1")
        self.assertEqual(result.stdout, "y: float32[]\n2.0\n")
        self.assertIn("the model speaks", result.stderr)

    def test_output_can_be_stdout(self):
        with (self.folder / "piped.npz").open("wb") as file:
            self.tenrill("run", AFFINE, *ARCHIVE, "--output", "/dev/stdout", stdout=file)
        self.assert_same(arrays_in(self.folder / "piped.npz"), EXPECTED)

    def test_a_failed_save_leaves_the_old_file(self):
        old = self.folder / "out.npz"
        old.write_text("old")
        line = ["run", MODELS / "text", "--input", r'["a\x00"]', "--output", old]
        self.assert_fails(line, "ends in a NUL byte")
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(list(self.folder.iterdir()), [old])


class SelectionTest(CommandTest):
    def test_signatures(self):
        line = [MODELS / "assorted", "--input", "3"]
        self.assert_same(self.results(*line, "--signature", "add"), {"y": np.float32([[5]])})
        self.assert_fails(["run", *line], 'It has: "add", "convolve"')
        self.assert_fails(["run", *line, "--signature", "sum"], 'no signature "sum"')

    def test_tags(self):
        line = [MODELS / "tagged", "--input", "10"]
        cases = {"--tags cpu,eval": 21, "--tags eval --tags cpu": 21, "--tags train": 31}
        for tags, value in cases.items():
            self.assert_same(self.results(*tags.split(), *line), {"größe/y": np.float32(value)})
        self.assert_fails(["run", *line], 'It has: {"eval", "cpu"}, {"train"}')

    def test_session_options(self):
        results = self.results(AFFINE, *ARCHIVE, "--threads", "1", "--device", "cpu")
        self.assert_same(results, EXPECTED)
        self.assert_fails(["run", AFFINE, *ARCHIVE, "--device", "cpu:9"], 'no device "cpu:9"')

    def test_timeout_ends_an_endless_loop(self):
        line = ["run", MODELS / "endless.pb", "--input", "1", "--timeout", "0.05"]
        self.assert_fails(line, "its timeout of 50 ms")


class GraphTest(CommandTest):
    def test_fetches_print_in_the_order_given(self):
        line = [CHAIN, "--input", "x:0=[1]", "--input", "bias=5", "--fetch", "y:0"]
        self.assertEqual(
            self.tenrill("run", *line, "--fetch", "doubled").stdout,
            "y:0: float32[1]\n[7.]\ndoubled: float32[1]\n[2.]\n",
        )

    def test_any_tensor_can_be_fed(self):
        self.assert_same(self.results(CHAIN, "--input", "doubled=[4]"), {"y": np.float32([5])})

    def test_expected_values_in_an_archive_are_not_fed(self):
        np.savez(self.folder / "in.npz", x=[1], doubled=[0], y=[0], step=1, negated=0)
        results = self.results(CHAIN, "--inputs", "in.npz", note='"doubled"')
        self.assert_same(results, {"y": np.float32([3])})
        line = ["--target", "init", "--target", "add", "--fetch", "negated:0"]
        results = self.results(COUNTER, "--inputs", "in.npz", *line, note='"negated"')
        self.assert_same(results, {"negated:0": np.float32(-6)})

    def test_targets_run_in_order_with_the_inputs(self):
        cases = {"init add double": 16, "init double add": 13, "init add add": 11}
        for names, total in cases.items():
            targets = [f"--target={name}" for name in names.split()]
            results = self.results(COUNTER, *targets, "--input", "step=3", "--fetch", "total")
            self.assert_same(results, {"total": np.float32(total)})

    def test_targets_alone_give_no_results(self):
        self.assertEqual(self.results(COUNTER, "--target", "init", note="without --fetch"), {})

    def test_fetch_reaches_into_a_saved_model(self):
        line = [MODELS / "tagged", "--tags", "train", "--input", "2", "--fetch", "mul"]
        self.assert_same(self.results(*line), {"mul": np.float32(6)})

    def test_mistakes(self):
        self.assert_fails(["run", COUNTER], 'with --target. Its targets are: "add"')
        self.assert_fails(["run", COUNTER, "--target", "start"], 'no operation "start"')
        self.assert_fails(["run", CHAIN, "--fetch", "double"], 'Similar names: "doubled"')
        self.assert_fails(["run", CHAIN, "--fetch", "y"], 'input "x" is missing')


if __name__ == "__main__":
    unittest.main()
