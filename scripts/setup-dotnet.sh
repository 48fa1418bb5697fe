#!/usr/bin/env bash
# Sets up the .NET SDK in DEPS/dotnet, for a machine that has none.
#
# usage: setup-dotnet.sh DEPS
set -euo pipefail
scripts=$(dirname "${BASH_SOURCE[0]}")
source "$scripts/lib/common.sh"
source "$scripts/lib/conda.sh"

(($# == 1)) || die "usage: setup-dotnet.sh DEPS"
mkdir -p "$1"
prefix=$(realpath "$1")/dotnet
lock_folder "$1"
if [[ -f $prefix/tenrill-dotnet.txt ]]; then exit 0; fi

find_conda_tool >/dev/null || die "install the .NET 10 SDK, or micromamba to fetch it"
say "installing the .NET SDK from conda-forge into $prefix"
conda_create "$prefix.partial" "$prefix" dotnet=10.0
touch "$prefix/tenrill-dotnet.txt"
rm -rf "$prefix.partial"
