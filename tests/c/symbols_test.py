"""The library exports what the committed list has, and the header declares."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY = sys.argv.pop()
HERE = Path(__file__).parent
LISTED = (HERE / "symbols.txt").read_text().split()


class Symbols(unittest.TestCase):
    def test_the_library_exports_the_list_and_no_more(self):
        table = subprocess.check_output(["nm", "--dynamic", "--defined-only", LIBRARY], text=True)
        exported = [line.split()[2] for line in table.splitlines() if line.split()[1] != "A"]
        self.assertCountEqual(exported, LISTED)

    def test_the_header_declares_the_list(self):
        header = (HERE.parents[1] / "include/tenrill/c.h").read_text()
        declared = re.findall(r"^(?!typedef|static)\w[^(\n]*\b(tenrill_\w+)\(", header, re.M)
        self.assertCountEqual(declared, [symbol.split("@")[0] for symbol in LISTED])


if __name__ == "__main__":
    unittest.main()
