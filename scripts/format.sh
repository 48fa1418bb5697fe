#!/usr/bin/env bash
# Formats all C++, Python and C# in place. Run it through `make format`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/sources.sh

cxx_sources | on_lines clang-format-19 -i
python_sources | on_lines .deps/python/bin/ruff check --quiet --select I --fix
python_sources | on_lines .deps/python/bin/ruff format --quiet
with_dotnet format whitespace dotnet --folder
