#!/usr/bin/env bash
# Sets up the tests' reference, Python TensorFlow, and the Python linters in DEPS/python.
#
# usage: setup-python.sh DEPS
set -euo pipefail
scripts=$(dirname "${BASH_SOURCE[0]}")
source "$scripts/lib/common.sh"
source "$scripts/lib/conda.sh"

# Build 55 of this TensorFlow crashes when it exports a SavedModel. The linters are pinned so
# that a new rule does not fail an old commit.
packages=(tensorflow=2.19.1=cpu_py312h69ecde4_54 keras=3.15 tf-keras=2.19 ruff=0.16 mypy=1.20)

(($# == 1)) || die "usage: setup-python.sh DEPS"
mkdir -p "$1"
deps=$(realpath "$1")
prefix=$deps/python
scratch=$prefix.partial
stamp=$prefix/tenrill-python.txt

# An environment cannot be moved, so it is built in place and stamped last. The stamp names the
# packages and the place: a change of either sets it up again.
wanted="${packages[*]} in $prefix"
is_ready() { [[ -f $stamp && $(<"$stamp") == "$wanted" ]]; }

if is_ready; then exit 0; fi
lock_folder "$deps"
if is_ready; then exit 0; fi

find_conda_tool >/dev/null ||
  die "the tests take Python TensorFlow from conda-forge: install micromamba, mamba or conda," \
    "or use plain CMake with -DTENRILL_PYTHON=<a python that has TensorFlow 2.19>"
say "installing ${packages[*]} from conda-forge into $prefix (about 2 GB)"
rm -f "$stamp"
conda_create "$scratch" "$prefix" "${packages[@]}"

# Otherwise Keras writes ~/.keras, and takes its backend and float type from the user's settings.
echo 'import os, sys; os.environ.setdefault("KERAS_HOME", os.path.join(sys.prefix, "keras"))' \
  >"$prefix/lib/python3.12/site-packages/tenrill-keras-home.pth"
echo "$wanted" >"$stamp"
rm -rf "$scratch"
