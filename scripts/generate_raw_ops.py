"""Writes the raw ops of C++ and C#, and the calls that test them, from a runtime's op registry.

Run it with .deps/python/bin/python, whose TensorFlow is the newest that tenrill supports.
"""

import argparse
import sys
import sysconfig
from pathlib import Path

from raw_ops.csharp import csharp
from raw_ops.header import header
from raw_ops.probes import probes
from raw_ops.registry import Registry, read_registry
from raw_ops.sources import sources
from raw_ops.spelling import ROOT

PYTHONS_RUNTIME = Path(sysconfig.get_path("platlib")) / "tensorflow/libtensorflow_cc.so.2"


def generate(registry: Registry) -> dict[str, str]:
    """The text of each file, by its path in the checkout."""
    return {
        "include/tenrill/ops/generated/raw.h": header(registry),
        **{f"src/ops/generated/{name}": text for name, text in sources(registry).items()},
        "tests/raw/generated/cases.cpp": probes(registry),
        "dotnet/Tenrill/Ops/Raw.g.cs": csharp(registry),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=PYTHONS_RUNTIME, help="the runtime to read")
    parser.add_argument("--root", type=Path, default=ROOT, help="the checkout to write to")
    parser.add_argument("--check", action="store_true", help="fail if a file would change")
    arguments = parser.parse_args()
    try:
        registry = read_registry(arguments.library)
    except OSError as error:
        parser.error(f"{error}\nRun this with .deps/python/bin/python, or give --library.")

    status = 0
    for name, text in generate(registry).items():
        path = arguments.root / name
        if path.exists() and path.read_text("utf-8") == text:
            continue
        if arguments.check:
            print(f"{name} is out of date: run scripts/generate_raw_ops.py", file=sys.stderr)
            status = 1
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
