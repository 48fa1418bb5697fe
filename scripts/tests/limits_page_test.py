"""docs/limits.md has each limit of the header, with its value."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def in_header():
    text = (ROOT / "include/tenrill/base/limits.h").read_text()
    plain = re.sub(r"std::\w+\{(\d+)\}", r"\1", text).replace("'", "")
    return {name: eval(value) for name, value in re.findall(r" (max_\w+) = (.*);", plain)}


def on_page():
    text = (ROOT / "docs/limits.md").read_text()
    for word, meaning in ((",", ""), ("^", "**"), ("MiB", "<< 20"), ("GiB", "<< 30")):
        text = text.replace(word, meaning)
    return {name: eval(value) for name, value in re.findall(r"\| `(max_\w+)` \| (.*?) \|", text)}


class LimitsPageTest(unittest.TestCase):
    def test_agrees_with_the_header(self):
        self.assertIn("max_rank", in_header())
        self.assertEqual(on_page(), in_header())


if __name__ == "__main__":
    unittest.main()
