#!/usr/bin/env bash
# Installs those Debian packages of the given groups that are missing.
#
# usage: install-packages.sh (build | demo | test | lint | clang | package | docs)...
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/lib/common.sh"

declare -A groups=(
  [build]="g++ make cmake ninja-build patchelf curl ca-certificates
    libfmt-dev libprotozero-dev libzip-dev libhdf5-dev
    libdlpack-dev nlohmann-json3-dev libcli11-dev"
  [demo]="dataset-fashion-mnist"
  # GoogleTest, the examples' data, and what the outside projects of tests/package need.
  [test]="libgtest-dev libgmock-dev dataset-fashion-mnist
    git pkg-config libjemalloc-dev libprotobuf-dev libcurl4-openssl-dev
    libopencv-core-dev libopencv-imgproc-dev libopencv-imgcodecs-dev libopencv-dnn-dev
    libeigen3-dev zsh fish"
  [clang]="clang-19 libclang-rt-19-dev llvm-19"
  [package]="dpkg-dev file"
  [docs]="doxygen"
  [lint]="git clang-format-19 clang-tidy-19 shellcheck"
)

(($#)) || die "usage: install-packages.sh (build | demo | test | lint | clang | package | docs)..."
wanted=()
for group; do
  [[ -v groups[$group] ]] || die "no package group \"$group\"; there are: ${!groups[*]}"
  read -ra packages <<<"${groups[$group]//$'\n'/ }"
  wanted+=("${packages[@]}")
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  say "this is not Debian or Ubuntu, so nothing is installed. If the build stops, install your" \
    "system's equivalents of: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  if [[ $(dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null) != *" ok installed"* ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
  command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
  as_root=(sudo "${as_root[@]}")
fi
say "installing Debian packages system-wide: ${missing[*]}"
# One unreachable third-party source fails the update, though Debian's own lists are fine.
"${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying with the lists it has"
"${as_root[@]}" apt-get install -qq --no-install-recommends --no-remove \
  -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "${missing[@]}"
