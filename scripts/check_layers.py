"""Checks that the C++ sources keep to the layers.

A layer includes only itself and the layers before it in LAYERS. Public headers include only
public headers and the standard library, and an adapter the library that it adapts. Only src/capi
names anything of TensorFlow's C API.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

LAYERS = [
    "base",
    "proto",
    "capi",
    "core",
    "graph",
    "ops",
    "state",
    "function",
    "autodiff",
    "io",
    "data",
    "distribute",
    "nn",
    "keras",
    "serve",
]
# <tenrill/tenrill.h> includes the layers. The front ends may include it, but not each other.
UMBRELLA = "tenrill.h"
FRONT_ENDS = ["cli", "c", "adapters"]
RANKS = {name: rank for rank, name in enumerate([*LAYERS, UMBRELLA])}
RANKS |= dict.fromkeys(FRONT_ENDS, len(RANKS))
C_HEADER = "c.h"

# C++'s standard headers are the ones with neither folder nor extension; the C ABI needs C's.
STANDARD_HEADER = re.compile(r"[a-z_]+|std(bool|def|int)\.h")
ADAPTED_HEADER = re.compile(r"(opencv2|Eigen)/")
TENSORFLOW_HEADER = re.compile(r"(tensorflow|tsl|xla)/")
TENSORFLOW_NAME = re.compile(r"\bTFE?_\w+")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
COMMENT_OR_LITERAL = re.compile(
    r"""
      //[^\n]*
    | /\*.*?\*/
    | \b(?:u8|[uUL])?R"(?P<delimiter>[^(\s]*)\(.*?\)(?P=delimiter)"
    | "(?:\\.|[^"\\\n])*"
    | \b\d[\w']*            # a number, whose digit separators open no character literal
    | '(?:\\.|[^'\\\n])*'
    """,
    re.DOTALL | re.VERBOSE,
)


def code_only(text: str) -> str:
    """Blanks comments and literals, and keeps the line numbers."""
    return COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


def layer_named(part: str) -> str:
    """The layer of a folder, or of a header that is in none."""
    return "c" if part == C_HEADER else part


def include_problem(layer: str, is_public: bool, header: str, is_quoted: bool) -> str | None:
    """Says why a file of this layer may not include the header, if it may not."""
    parts = PurePosixPath(header).parts
    if ".." in parts:
        return "spell it from its layer down, without .."
    if TENSORFLOW_HEADER.match(header) and layer != "capi":
        return "only src/capi may see TensorFlow's headers"

    if parts[0] == "tenrill" and len(parts) > 1:
        target = layer_named(parts[1])
    elif is_public:
        if not is_quoted and STANDARD_HEADER.fullmatch(header):
            return None
        if layer == "adapters" and ADAPTED_HEADER.match(header):
            return None
        return "a public header includes only <tenrill/...> and the standard library"
    elif is_quoted or (parts[0] in RANKS and len(parts) > 1):
        target = parts[0]
    else:
        return None

    if target not in RANKS:
        return 'it is in no layer; write <tenrill/LAYER/name.h> or "LAYER/name.h"'
    if target != layer and RANKS[target] >= RANKS[layer]:
        return f"{layer} may not include {target}"
    return None


def file_problems(text: str, layer: str, is_public: bool) -> Iterator[tuple[int, str]]:
    lines = zip(text.split("\n"), code_only(text).split("\n"), strict=True)
    for number, (line, code) in enumerate(lines, start=1):
        include = INCLUDE.match(line)
        if include and "include" in code:
            problem = include_problem(layer, is_public, include[2], is_quoted=include[1] == '"')
            if problem:
                yield number, f"includes {include[2]}: {problem}"
        if is_public or layer != "capi":
            for name in TENSORFLOW_NAME.findall(code):
                yield number, f"names {name}: only src/capi may"


def tree_problems(root: Path) -> Iterator[str]:
    for folder, is_public in (("include/tenrill", True), ("src", False)):
        files = [
            path
            for path in sorted((root / folder).rglob("*"))
            if path.suffix in {".h", ".hpp", ".inc", ".def", ".c", ".cc", ".cpp"}
        ]
        if not files:
            yield f"{folder}: no C++ sources here"
        for path in files:
            layer = layer_named(path.relative_to(root / folder).parts[0])
            name = path.relative_to(root)
            if layer not in RANKS:
                yield f"{name}: is in no layer; the layers are listed in scripts/check_layers.py"
                continue
            for number, problem in file_problems(path.read_text("utf-8"), layer, is_public):
                yield f"{name}:{number}: {problem}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks that the sources keep to the layers.")
    parser.add_argument("root", type=Path, help="the folder that holds include/ and src/")
    problems = list(tree_problems(parser.parse_args().root))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
