#!/usr/bin/env bash
# Runs the named checks, or all of them, and fails if any does. `make lint` sets up the tools.
#
# usage: lint.sh [clang-format | layers | ruff | mypy | shellcheck | dotnet | clang-tidy]...
#        lint.sh clang-tidy FILE...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/common.sh
source scripts/lib/sources.sh
python=.deps/python/bin/python
ruff=.deps/python/bin/ruff
tidy=("$python" scripts/check_units.py tidy --build build/lint)

run_check() {
  case $1 in
    clang-format) cxx_sources | on_lines clang-format-19 --dry-run --Werror ;;
    layers) "$python" scripts/check_layers.py . ;;
    ruff) python_sources | on_lines "$ruff" check && python_sources | on_lines "$ruff" format --diff ;;
    mypy) python_sources | grep -Ev '(^|/)tests/' | on_lines "$python" -m mypy ;;
    shellcheck) shell_sources | on_lines shellcheck --external-sources --source-path=SCRIPTDIR:scripts ;;
    dotnet) with_dotnet format dotnet/Tenrill.slnx --verify-no-changes ;;
    clang-tidy) cxx_sources | grep -v '\.h$' | on_lines "${tidy[@]}" ;;
    *) die "there is no check \"$1\"" ;;
  esac
}

if [[ ${1-} == clang-tidy && ${2-} == *.* ]]; then
  exec "${tidy[@]}" "${@:2}"
fi

(($#)) || set -- clang-format layers ruff mypy shellcheck dotnet clang-tidy
failed=()
for check; do
  say "checking: $check"
  run_check "$check" || failed+=("$check")
done
((${#failed[@]} == 0)) || die "these checks failed: ${failed[*]}"
