"""`tenrill inspect`: its text, its JSON, and the program that it prints."""

import os
import re
import shutil
import unittest

from harness import MODELS, CommandTest


def described(tensors):
    return [(tensor["name"], tensor["dtype"], tensor["shape"]) for tensor in tensors]


class DescriptionTest(CommandTest):
    def test_text_of_a_saved_model(self):
        text = self.tenrill("inspect", MODELS / "affine").stdout
        self.assertRegex(text, r"^SavedModel: .*affine, \d+\.\d kB\n")
        self.assertIn('Tags: "serve"\n', text)
        self.assertIn(
            'Signature "serving_default":\n'
            "  input   shift  int32[]\n"
            "  input   x      float32[?,2]\n"
            "  output  y2     int64[?]\n"
            "  output  y10    float32[?,3]\n",
            text,
        )
        self.assertRegex(text, r"Variables: 1 \(6 values in all\)\n  weights\S*  float32\[2,3]\n")

    def test_text_of_frozen_graphs(self):
        self.assertIn(
            "  input   bias  float32[]  optional\n"
            "  input   x     float32[?]\n"
            "  output  y     float32[?]\n",
            self.tenrill("inspect", MODELS / "chain.pbtxt").stdout,
        )
        self.assertIn("  target  init\n", self.tenrill("inspect", MODELS / "counter.pb").stdout)

    def test_json_of_a_saved_model(self):
        model = self.json("inspect", MODELS / "affine")
        files = [path for path in (MODELS / "affine").rglob("*") if path.is_file()]
        self.assertEqual(model["format"], "saved_model")
        self.assertEqual(model["size_bytes"], sum(path.stat().st_size for path in files))
        self.assertEqual([variable["shape"] for variable in model["variables"]], [[2, 3]])
        self.assertIn("int main()", model["snippet"])
        (graph,) = model["graphs"]
        self.assertEqual(graph["tags"], ["serve"])
        (signature,) = graph["signatures"]
        self.assertEqual(signature["name"], "serving_default")
        self.assertEqual(
            described(signature["inputs"]), [("shift", "int32", []), ("x", "float32", [-1, 2])]
        )
        self.assertEqual(
            described(signature["outputs"]), [("y2", "int64", [-1]), ("y10", "float32", [-1, 3])]
        )

    def test_json_of_frozen_graphs(self):
        counter = self.json("inspect", MODELS / "counter.pb")
        self.assertEqual(counter["format"], "frozen_graph")
        self.assertEqual(counter["graphs"][0]["tags"], [])
        self.assertCountEqual(counter["graphs"][0]["targets"], ["add", "double", "init"])
        self.assertEqual(described(counter["variables"]), [("total", "float32", [])])
        echo = self.json("inspect", MODELS / "echo.pb")
        self.assertIn(
            ("bool", "bool", None), described(echo["graphs"][0]["signatures"][0]["inputs"])
        )

    def test_odd_names_are_escaped(self):
        graphs = self.json("inspect", MODELS / "tagged")["graphs"]
        self.assertEqual([graph["tags"] for graph in graphs], [["eval", "cpu"], ["train"]])
        self.assertEqual(graphs[0]["signatures"][0]["inputs"][0]["name"], 'a "b"\\\n1')
        text = self.tenrill("inspect", MODELS / "tagged").stdout
        self.assertIn(r"  input   a \"b\"\\\0121  float32[]", text)

    def test_json_is_valid_when_names_are_not_utf8(self):
        model = self.folder / os.fsdecode(b"caf\xe9")
        shutil.copytree(MODELS / "assorted", model)
        proto = model / "saved_model.pb"
        proto.write_bytes(proto.read_bytes().replace(b"talk", b"tal\xff"))
        found = self.json("inspect", model)
        self.assertTrue(found["path"].endswith("caf\ufffd"))
        self.assertEqual(found["graphs"][0]["signatures"][-1]["name"], "tal\ufffd")


class IoOpsTest(CommandTest):
    READS = MODELS.parent / "io_ops/reads"

    def test_are_listed(self):
        self.assertRegex(self.tenrill("inspect", self.READS).stdout, r"ReadFile +reads files")
        (found,) = self.json("inspect", self.READS)["graphs"][0]["io_ops"]
        self.assertEqual(
            (found["op"], found["kind"], found["count"]), ("ReadFile", "reads_files", 1)
        )
        self.assertIn("the network: none\n", self.tenrill("inspect", MODELS / "affine").stdout)

    def test_are_refused_by_each_command_that_loads(self):
        for name, *rest in ["run"], ["bench"], ["optimize", "out"], ["convert", "out.pb"]:
            with self.subTest(name):
                self.assert_fails([name, self.READS, *rest, "--refuse-io"], "ReadFile")
        self.assertEqual(list(self.folder.iterdir()), [])


class SnippetTest(CommandTest):
    def test_saved_model_at_an_awkward_path(self):
        shutil.copytree(MODELS / "affine", self.folder / 'modèle "a"\\b')
        self.assertEqual(self.snippet_output('modèle "a"\\b'), "[0]\n[[0. 0. 0.]]\n")

    def test_string_input(self):
        self.assertEqual(self.snippet_output(MODELS / "text"), "['some text']\n")

    def test_no_default_signature(self):
        self.assertEqual(self.snippet_output(MODELS / "assorted"), "[[2.]]\n")

    def test_tags_and_odd_names(self):
        self.assertEqual(self.snippet_output(MODELS / "tagged"), "1.0\n")

    def test_frozen_graph_with_every_dtype(self):
        self.assertCountEqual(
            self.snippet_output(MODELS / "echo.pb").splitlines(),
            ["[False]", "['some text']", *["[0]"] * 9, *["[0.]"] * 4, *["[0.+0.j]"] * 2],
        )

    def test_dot(self):
        dot = self.tenrill("inspect", MODELS / "chain.pbtxt", "--graph").stdout
        ids = {name: node for node, name in re.findall(r'(n\d+) \[label="([^\\]+)', dot)}
        self.assertIn(f"{ids['doubled']} -> {ids['y']};", dot)
        self.assert_fails(["inspect", MODELS / "chain.pbtxt", "--graph", "--tags=a"], "no tags")

    def test_graph_with_variables(self):
        self.assertEqual(self.snippet_output(MODELS / "counter.pb"), "-5.0\n")


if __name__ == "__main__":
    unittest.main()
