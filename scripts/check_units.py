"""Checks the sources that cmake/Unity.cmake joins into units.

tidy   runs clang-tidy on the named files. Those of one unit share a run, since most of a run goes
       on the headers. Their text is pasted together, not included as in CMake's unit, because some
       checks and the analyzer look only at the main file.
apart  compiles each joined file alone, for its syntax only, which finds a missing include.

The environment variable JOBS limits the parallel jobs.
"""

import argparse
import bisect
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-fno-caret-diagnostics"]
UNITY_FILE = re.compile(r"/Unity/unity_\w+\.cxx$")
UNITY_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
# At any #undef, readability-duplicate-include forgets the includes that it has seen.
SEPARATOR = b"#undef TENRILL_NEXT_FILE\n"

Result = subprocess.CompletedProcess[str]
Job = Callable[[], Result]


@dataclass(frozen=True)
class Unit:
    directory: str
    compiler: str
    flags: tuple[str, ...]
    sources: tuple[Path, ...]

    def command(self, source: Path) -> list[str]:
        return [self.compiler, *self.flags, str(source)]


def read_units(build: Path) -> Iterator[Unit]:
    for entry in json.loads((build / "compile_commands.json").read_text("utf-8")):
        compiler, *flags = shlex.split(entry["command"])
        for option in ("-o", "-c"):
            place = flags.index(option)
            del flags[place : place + 2]
        names = [entry["file"]]
        if UNITY_FILE.search(entry["file"]):
            names = UNITY_INCLUDE.findall(Path(entry["file"]).read_text("utf-8"))
            if not names:
                sys.exit(f"found no sources in {entry['file']}")
        sources = tuple(Path(name).resolve() for name in names)
        yield Unit(entry["directory"], compiler, tuple(flags), sources)


def run(command: Sequence[str], directory: str | None = None) -> Result:
    return subprocess.run(
        command, cwd=directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )


def paste(sources: Sequence[Path]) -> tuple[bytes, list[int]]:
    """The sources as one text, and how many of its lines come before each."""
    text = b""
    offsets = []
    for source in sources:
        offsets.append(text.count(b"\n"))
        text += source.read_bytes() + b"\n" + SEPARATOR
    return text, offsets


def tidy_unit(unit: Unit) -> Result:
    if len(unit.sources) == 1:
        return run([*TIDY, str(unit.sources[0]), "--", *unit.flags], unit.directory)

    text, offsets = paste(unit.sources)
    # clang-tidy sees the text beside its sources, and so finds their headers and .clang-tidy.
    joined = str(unit.sources[0].with_name("(joined).cpp"))
    with tempfile.TemporaryDirectory(prefix="tenrill-tidy-") as scratch:
        pasted = Path(scratch, "joined.cpp")
        pasted.write_bytes(text)
        root = {"type": "file", "name": joined, "external-contents": str(pasted)}
        overlay = Path(scratch, "overlay.json")
        overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [root]}))
        result = run([*TIDY, f"--vfsoverlay={overlay}", joined, "--", *unit.flags], unit.directory)

    # clang-tidy's reports ignore #line.
    def original(place: re.Match[str]) -> str:
        line = int(place[1])
        index = bisect.bisect_left(offsets, line) - 1
        return f"{unit.sources[index]}:{line - offsets[index]}"

    result.stdout = re.sub(re.escape(joined) + r":(\d+)", original, result.stdout)
    return result


def tidy_jobs(units: Sequence[Unit], files: set[Path], scratch: Path) -> Iterator[Job]:
    parts = [replace(u, sources=tuple(s for s in u.sources if s in files)) for u in units]
    # Largest first, so that no core is left alone with a long unit at the end.
    parts.sort(key=lambda part: -sum(source.stat().st_size for source in part.sources))
    yield from (partial(tidy_unit, part) for part in parts if part.sources)

    # For a header, or a file in no target, clang-tidy borrows the flags of a file near it.
    commands = [
        {"directory": unit.directory, "file": str(source), "arguments": unit.command(source)}
        for unit in units
        for source in unit.sources
    ]
    (scratch / "compile_commands.json").write_text(json.dumps(commands))
    for file in sorted(files.difference(*(unit.sources for unit in units))):
        yield partial(run, [*TIDY, "-p", str(scratch), str(file)])


def apart_jobs(units: Sequence[Unit]) -> Iterator[Job]:
    for unit in units:
        if len(unit.sources) > 1:
            for source in unit.sources:
                yield partial(run, [*unit.command(source), "-fsyntax-only"], unit.directory)


def run_all(jobs: Iterator[Job]) -> bool:
    passed = True
    pool = ThreadPoolExecutor(int(os.environ.get("JOBS") or len(os.sched_getaffinity(0))))
    try:
        for future in as_completed([pool.submit(job) for job in jobs]):
            result = future.result()
            print(result.stdout, end="", flush=True)
            if result.returncode < 0:
                print(f"signal {-result.returncode} ended {shlex.join(result.args)}", flush=True)
            passed &= result.returncode == 0
    finally:
        pool.shutdown(cancel_futures=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    checks = parser.add_subparsers(dest="check", required=True)
    tidy, apart = checks.add_parser("tidy"), checks.add_parser("apart")
    for check in (tidy, apart):
        check.add_argument("--build", type=Path, required=True, help="a configured build folder")
    tidy.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    if not (args.build / "compile_commands.json").is_file():
        parser.error(f"{args.build} has no compile_commands.json; run `cmake --preset lint`")
    units = list(read_units(args.build))
    if args.check == "apart":
        return 0 if run_all(apart_jobs(units)) else 1

    for file in args.files:
        if not file.is_file():
            parser.error(f"there is no file {file}")
    with tempfile.TemporaryDirectory(prefix="tenrill-tidy-") as scratch:
        jobs = tidy_jobs(units, {file.resolve() for file in args.files}, Path(scratch))
        return 0 if run_all(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
