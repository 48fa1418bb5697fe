"""Compiles and runs the examples in the checkout's *.md and docs/*.md.

A ```cpp block with `int main` is a whole program. Any other is the body of a function, which sees
<tenrill/tenrill.h>, common standard headers and `namespace tr = tenrill;`. A ```c block is a whole
program. In a ```console block, every `$ tenrill ...` line is run. All must exit with 0.

A page's examples run in order, each in its own process, in one scratch folder in which `examples`
is the checkout's. So an example can read the file that an earlier one wrote.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^ *```(\S*)[^\n]*\n(.*?)^ *``` *$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^ *#include.*$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:\w+=\S+ )*(?:build/bin/)?tenrill\b(?:.*\\\n)*.*)", re.MULTILINE)
HEADERS = """tenrill/tenrill.h algorithm array cassert cmath complex cstddef cstdint cstdio cstdlib
    cstring filesystem fstream iostream memory numeric optional span string string_view thread
    utility vector"""


class ExampleError(Exception):
    """An example did not compile, or did not exit with 0."""


@dataclass(frozen=True)
class Block:
    language: str
    line: int
    text: str

    @property
    def is_program(self) -> bool:
        has_main = re.search(r"\bint main\b", self.text) is not None
        return self.language == "c" or (self.language == "cpp" and has_main)

    @property
    def is_fragment(self) -> bool:
        return self.language == "cpp" and not self.is_program


@dataclass(frozen=True)
class Toolchain:
    compiler: Sequence[str]
    libraries: Sequence[str]
    bin_folder: Path


def read_blocks(page: Path) -> list[Block]:
    text = page.read_text("utf-8")
    return [
        Block(fence[1], text.count("\n", 0, fence.start(2)) + 1, textwrap.dedent(fence[2]))
        for fence in FENCE.finditer(text)
    ]


def fragments_source(page: Path, fragments: Sequence[Block]) -> str:
    """One program for all of a page's fragments; its argument is the line of the one to run."""
    lines = [f"#include <{header}>" for header in HEADERS.split()]
    lines += [include for block in fragments for include in INCLUDE.findall(block.text)]
    lines.append("namespace tr = tenrill;")
    for block in fragments:
        lines.append(f'void line_{block.line}() {{\n#line {block.line} "{page}"')
        lines.append(INCLUDE.sub("", block.text) + "}")
    lines.append("int main(int, char** argv) {")
    lines += [f"if (std::atoi(argv[1]) == {b.line}) line_{b.line}();" for b in fragments]
    return "\n".join([*lines, "}\n"])


class PageRunner:
    """Runs one page's examples in a scratch folder."""

    def __init__(self, page: Path, folder: Path, toolchain: Toolchain) -> None:
        self.page = page
        self.folder = folder
        self.toolchain = toolchain

    def run(self, what: str, command: Sequence[str]) -> None:
        path = f"{self.toolchain.bin_folder}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        if result.returncode != 0:
            raise ExampleError(f"{what} ended with status {result.returncode}:\n{result.stdout}")

    def compile(self, name: str, source: str, language: str = "cpp") -> str:
        program = str(self.folder / name)
        file = f"{program}.{language}"
        Path(file).write_text(source, "utf-8")
        command = [*self.toolchain.compiler, file, "-o", program]
        if language == "c":
            command = [word for word in self.toolchain.compiler if not word.startswith("-std=")]
            command += ["-std=c99", "-pedantic-errors", "-xc", file, "-xnone", "-o", program]
        self.run(f"{self.page}: the compiler", [*command, *self.toolchain.libraries])
        return program

    def examples(self) -> Iterator[tuple[int, list[str]]]:
        """Yields the line and the command of each example, once it is compiled."""
        blocks = read_blocks(self.page)
        fragments = [block for block in blocks if block.is_fragment]
        runner = fragments and self.compile(".fragments", fragments_source(self.page, fragments))
        for block in blocks:
            if block.is_fragment:
                yield block.line, [str(runner), str(block.line)]
            elif block.is_program:
                source = f'#line {block.line} "{self.page}"\n{block.text}'
                yield block.line, [self.compile(f".program_{block.line}", source, block.language)]
            elif block.language == "console":
                for command in COMMAND.finditer(block.text):
                    line = block.line + block.text.count("\n", 0, command.start())
                    yield line, ["bash", "-o", "pipefail", "-c", command[1]]


def check_page(page: Path, root: Path, toolchain: Toolchain) -> int:
    """Returns how many examples the page has."""
    with tempfile.TemporaryDirectory(prefix="tenrill-docs-") as name:
        folder = Path(name)
        (folder / "examples").symlink_to(root / "examples")
        (folder / "build").mkdir()
        (folder / "build/bin").symlink_to(toolchain.bin_folder)
        runner = PageRunner(page, folder, toolchain)
        examples = list(runner.examples())
        for line, command in examples:
            runner.run(f"{page}:{line}: the example", command)
        return len(examples)


def main() -> int:
    parser = argparse.ArgumentParser(description="Compiles and runs the examples in the docs.")
    parser.add_argument("--root", type=Path, required=True, help="the checkout")
    parser.add_argument("--bin", type=Path, required=True, help="the folder of the command")
    parser.add_argument("--library", action="append", default=[], help="an argument to link with")
    parser.add_argument("compiler", nargs="+", help="the compiler and its flags, after --")
    args = parser.parse_args()
    root = args.root.resolve()
    toolchain = Toolchain(args.compiler, args.library, args.bin.resolve())

    pages = [*sorted(root.glob("*.md")), *sorted(root.glob("docs/**/*.md"))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = [pool.submit(check_page, page, root, toolchain) for page in pages]
    passed = failed = 0
    for check in checks:
        try:
            passed += check.result()
        except ExampleError as error:
            print(error, file=sys.stderr)
            failed += 1
    print(f"{passed} examples ran; {failed} of {len(pages)} pages failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
